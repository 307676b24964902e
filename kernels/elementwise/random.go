package elementwise

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func drawShape(d *random.Drawer) []int {
	s := d.Sizes(random.SmallElements, random.LargeElements, 5, 40, 300, 4200)
	d.SometimesEmpty(&s[0], &s[3])
	if d.Large {
		return s
	}
	return s[random.Pick(d, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4):]
}

// drawShapes draws the shapes of some inputs, which often broadcast.
func drawShapes(d *random.Drawer, inputs int) [][]int {
	shape := drawShape(d)
	shapes := make([][]int, inputs)
	for i := range shapes {
		shapes[i] = slices.Clone(shape)
	}
	if inputs == 1 {
		return shapes
	}
	if !d.OneIn(3) {
		for axis := range shape {
			if i := d.IntN(inputs + 1); i < inputs {
				shapes[i][axis] = 1
			}
		}
	}
	for i := range shapes {
		for len(shapes[i]) > 0 && shapes[i][0] == 1 && !d.OneIn(3) {
			shapes[i] = shapes[i][1:]
		}
	}
	return shapes
}

// drawnAsFloats are the operators for which people write kernels of floats, and seldom think of integers.
var drawnAsFloats = []string{"Add", "Sub", "Mul", "Div", "Cast"}

func (r row) drawType(d *random.Drawer) tensor.DType {
	types := r.inputTypes()
	others := lists.Except(types, tensor.DType.IsFloat)
	takesFloats := len(others) < len(types) && r.name != "Mod"
	if takesFloats && (len(others) == 0 || slices.Contains(drawnAsFloats, r.name) || d.OneIn(2)) {
		return d.FloatType()
	}
	return random.Pick(d, others...)
}

func (r row) draw(d *random.Drawer) {
	shapes := drawShapes(d, len(r.tensors.inputs))
	dtype := r.drawType(d)
	for i, p := range r.tensors.inputs {
		_, narrowed := r.valid[p.Name]
		switch {
		case p.Optional && d.OneIn(4):
		case p.Optional:
			d.Input(p.Name, dtype)
		case p.Name == condition:
			d.Input(p.Name, tensor.Bool, shapes[i]...)
		case i == 0 && dtype.IsFloat() && !narrowed:
			d.Activations(p.Name, dtype, shapes[i]...)
		default:
			d.Input(p.Name, dtype, shapes[i]...)
		}
	}
	r.drawValues(d, dtype)
	r.drawAttrs(d)
}

// drawValues gives some cases the values on which this kind of operator goes wrong.
func (r row) drawValues(d *random.Drawer, dtype tensor.DType) {
	change := func(name string, to func(in *random.Input)) {
		if in, ok := d.Inputs[name]; ok && in.DType != tensor.Bool {
			to(&in)
			d.Inputs[name] = in
		}
	}
	whole := func(least, most int) func(*random.Input) {
		return func(in *random.Input) { in.Dist, in.Scale, in.Min, in.Max = "randint", 0, &least, &most }
	}
	switch {
	case r.name == "Pow" && (!dtype.IsFloat() || d.OneIn(2)):
		change("a", whole(-6, 6))
		change("b", whole(0, 5))
	case !dtype.IsFloat() && d.OneIn(2):
		for _, p := range r.tensors.inputs {
			change(p.Name, func(in *random.Input) { in.Dist = "edges" })
		}
	case r.float == nil && d.OneIn(2): // ties
		for _, p := range r.tensors.inputs {
			change(p.Name, whole(-2, 2))
		}
	case dtype.IsFloat() && r.name != "Pow" && len(r.tensors.inputs) == 2 && d.OneIn(4):
		change("b", func(in *random.Input) { in.Min, in.Max = new(-9), new(-1) })
	}
}

func (r row) drawAttrs(d *random.Drawer) {
	for _, a := range r.attrs {
		switch {
		case a.Name == "to":
			d.Attrs[a.Name] = formula.Num(d.FloatType().ONNX())
		case a.Optional || d.OneIn(4):
		case a.Type == op.String:
			d.Attrs[a.Name] = formula.Str(random.Pick(d, "none", "tanh", "tanh"))
		case a.Type == op.Float:
			d.Attrs[a.Name] = formula.Num(random.Pick(d, 0.1, 0.5, 1.25, -0.3))
		default:
			d.Attrs[a.Name] = formula.Num(d.IntN(2))
		}
	}
}
