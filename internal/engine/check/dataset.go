package check

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// DataSet is a case with other contents in its inputs.
type DataSet struct {
	*op.Call
	// Name says what is special about the contents, such as "large values".
	Name string
	// Sampled says that the fault which the data is made for touches most elements, so a few are enough to look at.
	Sampled bool
}

// withInputs copies a call, and gives its inputs the contents that choose returns, or leaves them if that is nil.
// The copy has no expected data. It is nil if no input changed.
func withInputs(call *op.Call, choose func(t *casefile.Tensor) *gen.Spec) *op.Call {
	other, c := *call, *call.Case
	other.Case, c.Inputs, c.Outputs = &c, slices.Clone(c.Inputs), slices.Clone(c.Outputs)
	changed := false
	for i := range c.Inputs {
		t := &c.Inputs[i]
		if t.Count() == 0 || slices.Contains(call.Unread, t.Name) {
			continue
		}
		if data := choose(t); data != nil {
			t.Data, changed = data, true
		}
	}
	if !changed {
		return nil
	}
	for i := range c.Outputs {
		c.Outputs[i].Data, c.Outputs[i].Tolerance = nil, nil
	}
	return &other
}

func seeded(spec gen.Spec, t *casefile.Tensor) *gen.Spec {
	return new(spec.Seeded(gen.SeedFor(t.Name), t.DType, t.Count()))
}

// OnRandomData returns the call on data that hides less, or nil if its own will do. Patterned or flat inputs,
// in which the wrong element can have the right value, become random. Those that the file left open
// get all the values that the operator takes.
func OnRandomData(call *op.Call) *op.Call {
	return withInputs(call, func(t *casefile.Tensor) *gen.Spec {
		if wider, ok := widest(call, t); ok && t.Open {
			t.Open = false
			return seeded(wider, t)
		}
		if !patterned(*t) {
			return nil
		}
		// Where only one value is valid, a flat input is as random as it can be.
		if random := randomLike(call, t); t.Data.Patterned() || !random.Flat() {
			return seeded(random, t)
		}
		return nil
	})
}

// UnusedAsNaN gives the call with NaN wherever its contract says that an input is unused, as memory that was never written may be.
// It shows a kernel that multiplies such values by zero. It is nil if there is no such part, or the inputs would take long to load.
func UnusedAsNaN(call *op.Call) *DataSet {
	const mostElements = 1 << 19
	other := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
		if call.Unused[t.Name] == nil || t.Data.Kind == gen.File || t.Count() > mostElements {
			return nil
		}
		data := *t.Data
		data.NaNTails = call.Unused[t.Name]
		return &data
	})
	if other == nil {
		return nil
	}
	return &DataSet{Call: other, Name: "inputs whose unused parts hold NaN, as the free rows of a cache may", Sampled: true}
}

func patterned(t casefile.Tensor) bool { return (t.Data.Patterned() || t.Data.Flat()) && t.Count() > 1 }

// Patterned reports whether an input of the call is patterned or flat.
func Patterned(call *op.Call) bool { return slices.ContainsFunc(call.Case.Inputs, patterned) }

// widest gives the contents of an input that can take values which the usual random ones lack.
func widest(call *op.Call, t *casefile.Tensor) (gen.Spec, bool) {
	if spec, ok := call.Widest[t.Name]; ok {
		return spec, spec.Min >= 0 || t.DType.IsSigned() || t.DType.IsFloat()
	}
	// A contract's reference reads float64, which cannot hold 64 bits.
	_, narrowed := call.Valid[t.Name]
	return gen.Spec{Kind: gen.Edges}, !narrowed && call.Origin == op.InData && t.DType.Bits() == 64 && !t.DType.IsFloat()
}

// randomLike keeps to the pattern's own range where the operator's valid values are not known.
func randomLike(call *op.Call, t *casefile.Tensor) gen.Spec {
	if _, known := call.Valid[t.Name]; known || call.Origin == op.InGo {
		return call.Random(t)
	}
	element := t.Data.Elements(t.DType, t.Count(), nil)
	spec := gen.Spec{Kind: gen.Uniform, Min: t.DType.Decode(element(0)), Max: t.DType.Decode(element(0))}
	for i := range min(t.Count(), smallElements) {
		value := t.DType.Decode(element(i))
		spec.Min, spec.Max = min(spec.Min, value), max(spec.Max, value)
	}
	if width := spec.Max - spec.Min; t.DType.IsFloat() && (width == 0 || width-width != 0) {
		return gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 1.5} // a constant or a non-finite pattern has no range
	}
	return spec
}

// Decoy gives other valid contents for an input, on which a kernel that remembers its results learns the wrong ones.
// There are none for an integer of an operator that is defined in data, since it may be an index.
func Decoy(call *op.Call, t *casefile.Tensor) (gen.Recipe, bool) {
	if !t.DType.IsFloat() && call.Origin == op.InData {
		return gen.Recipe{}, false
	}
	decoy := call.Random(t)
	decoy.Seed = ^gen.SeedFor(t.Name)
	return decoy.Recipe(t.DType)
}
