package random

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
)

// Values is a kind of contents on which some kernels go wrong.
type Values string

// The kinds of values, as a manifest spells them.
const (
	Ordinary  Values = "ordinary"
	Large     Values = "large"
	Small     Values = "small"
	LargeMean Values = "largeMean"
	Positive  Values = "positive"
	Negative  Values = "negative"
	Ties      Values = "ties"
	Equal     Values = "equal"
	Huge      Values = "huge"
	ZeroRows  Values = "zeroRows"
	SmallRows Values = "smallRows"
)

// AllValues lists the kinds.
var AllValues = []Values{Ordinary, Large, Small, LargeMean, Positive, Negative, Ties, Equal, Huge, ZeroRows, SmallRows}

// valuesInTurn gives cases their kinds by number, so that a short run has every one.
var valuesInTurn = []Values{
	Ordinary, Large, LargeMean, Ties, Ordinary, Negative, ZeroRows, Small, Huge, Large, Ordinary, LargeMean, Positive, Equal, SmallRows, Huge, Ordinary,
}

// VaryValues gives the named inputs, which may hold any value, the kind of values whose turn it is.
// Only the activations among them get special rows. If allowed is not empty, only those kinds take turns.
func (d *Drawer) VaryValues(names, activations []string, allowed []Values) {
	turns := lists.Except(valuesInTurn, func(v Values) bool { return len(allowed) > 0 && !slices.Contains(allowed, v) })
	kind := turns[d.Number%len(turns)]
	hasRows := kind == ZeroRows || kind == SmallRows
	if hasRows && len(activations) > 0 {
		d.scaleRows(activations, kind)
		return
	}
	if kind == Ordinary || hasRows || len(names) == 0 {
		return
	}
	d.Extreme = true
	sign := Pick(d, 1.0, -1)
	d.Trait(string(kind))
	if kind == Huge || kind == LargeMean {
		d.Trait(fmt.Sprint(kind, sign))
	}
	seed := d.Inputs[names[0]].Seed
	// Weights mostly stay as they are when activations grow.
	if kind != Equal && kind != Ties && d.OneIn(3) {
		names = []string{Pick(d, names...)}
	}
	for _, name := range names {
		in := d.Inputs[name]
		switch {
		case kind == Equal:
			in.Seed = seed
		case in.DType.IsFloat():
			d.varyFloats(&in, kind, sign)
		default:
			varyIntegers(&in, kind)
		}
		d.Inputs[name] = in
	}
}

func (d *Drawer) varyFloats(in *Input, kind Values, sign float64) {
	large, mean, small, huge := Pick(d, 20.0, 100, 100, 3000), 1000.0, Pick(d, 1e-2, 1e-4, 1e-8), 1e10
	if in.DType == tensor.Float16 {
		large, mean, small, huge = Pick(d, 20.0, 40, 300), 100, Pick(d, 1e-2, 1e-3), 60000
	}
	switch kind {
	case Large:
		in.Dist, in.Scale = "normal", large
	case Small:
		in.Dist, in.Scale = "normal", small
	case LargeMean:
		in.Dist, in.Offset = "normal", sign*mean
	case Huge:
		*in = in.Sized(huge, sign)
	case Positive:
		in.Min, in.Max = new(0), new(Pick(d, 2, 100))
	case Negative:
		in.Min, in.Max = new(Pick(d, -2, -100)), new(0)
	case Ties:
		in.Dist, in.Min, in.Max = "randint", new(-2), new(2)
	}
}

// varyIntegers leaves the other kinds over the type's whole range, which is what an integer has by default.
func varyIntegers(in *Input, kind Values) {
	switch {
	case in.DType == tensor.Bool:
	case kind == Large, kind == Huge:
		in.Dist = "edges"
	case kind == Small:
		in.Min, in.Max = new(-100), new(100)
	case kind == Ties:
		in.Min, in.Max = new(-1), new(2)
	case kind == Positive:
		in.Min = new(0)
	case kind == Negative && in.DType.IsSigned():
		in.Max = new(-1)
	}
}
