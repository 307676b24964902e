package random

import "example.com/wgslbench/internal/lists"

// RowScales for the kinds of values that set some rows apart. The first row is one, since there may be no other.
var (
	zeroRows  = []float64{0, 1, 1}
	smallRows = []float64{1e-3, 1, 1e-2}
)

// Reach asks for inputs at one end of their type's range. How far they can go is for the operator's reference to say.
type Reach struct {
	Inputs []string
	Tiny   bool
	// Signs has 1 or -1 for an input of one sign, and 0 for one of both.
	Signs []float64
}

// VaryActivations now and then gives the Unbounded floats of a drawn case values on which kernels go wrong.
// A Reach that it returns is left to the caller.
func (d *Drawer) VaryActivations() *Reach {
	names := lists.Filter(d.Unbounded, func(name string) bool { return d.Inputs[name].DType.IsFloat() })
	if len(names) == 0 || d.Large || d.Extreme {
		return nil
	}
	switch d.IntN(16) {
	case 0:
		d.scaleRows(names, ZeroRows)
	case 1:
		d.scaleRows(names, SmallRows)
	case 2:
		d.Trait("one tiny input")
		return &Reach{Inputs: []string{Pick(d, names...)}, Tiny: true, Signs: []float64{0}}
	case 3:
		d.Trait("one huge input")
		return &Reach{Inputs: []string{Pick(d, names...)}, Signs: []float64{0}}
	case 4:
		return d.oneSign(names, 1, "huge positive values")
	case 5:
		return d.oneSign(names, -1, "huge negative values")
	}
	return nil
}

// oneSign gives the first input the sign, and the others one sign each.
func (d *Drawer) oneSign(names []string, sign float64, trait string) *Reach {
	d.Trait(trait)
	reach := &Reach{Inputs: names, Signs: []float64{sign}}
	for range names[1:] {
		reach.Signs = append(reach.Signs, Pick(d, 1.0, 1, sign))
	}
	return reach
}

// scaleRows treats the same rows of all the inputs, so that their sum has such rows too.
func (d *Drawer) scaleRows(names []string, kind Values) {
	d.Trait(string(kind))
	d.Extreme = true
	for _, name := range names {
		in := d.Inputs[name].Sized(1, 0)
		in.Dist, in.RowScales = "normal", smallRows
		if kind == ZeroRows {
			in.RowScales = zeroRows
		}
		d.Inputs[name] = in
	}
}

// Sized gives a float input uniform values up to a size. With a sign of 1 or -1 they all have it, and are at least half as large.
func (in Input) Sized(size, sign float64) Input {
	sized := Input{DType: in.DType, Shape: in.Shape, Seed: in.Seed, Dist: "uniform", Scale: size}
	if sign != 0 {
		sized.Offset, sized.Scale = sign*size*0.75, size/4
	}
	return sized
}
