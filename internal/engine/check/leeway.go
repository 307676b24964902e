package check

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// Leeway gives what element i may err by beyond its bound, because the reference itself moves that far on
// inputs which a right kernel need not tell from the real ones. It is infinite if any value is right.
// It can be costly, so it is asked only about an element that is outside its bound.
type Leeway func(i int) float64

func changed(t *casefile.Tensor, change gen.Change) *gen.Spec {
	data := *t.Data
	data.Change = change
	return &data
}

// WithoutSubnormals lists the call once for each float16 input, with that input's subnormals changed.
// WGSL lets any operation flush them, so each input may or may not lose its own.
func WithoutSubnormals(call *op.Call, how gen.ChangeKind) (calls []*op.Call) {
	for _, input := range call.Case.Inputs {
		other := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
			if t.Name != input.Name || t.DType != tensor.Float16 || t.Data.Change.Kind != "" {
				return nil
			}
			return changed(t, gen.Change{Kind: how})
		})
		if other != nil {
			calls = append(calls, other)
		}
	}
	return calls
}

// Nudged lists the call on float inputs that are each off by what a sum along the longest axis may round away.
// A right kernel gives the exact result for some such inputs.
func Nudged(call *op.Call) (calls []*op.Call) {
	const tries = 8 // so that it is very rare for an element to move little on all of them
	longest := 1
	for _, t := range call.Case.Inputs {
		if t.DType.IsFloat() && len(t.Shape) > 0 {
			longest = max(longest, slices.Max(t.Shape))
		}
	}
	share := (&op.Sum{Magnitude: 1}).Element(longest).Slack
	for try := range uint64(tries) {
		other := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
			if !t.DType.IsFloat() {
				return nil
			}
			return changed(t, gen.Change{Kind: gen.Nudge, Share: share, Seed: try<<32 | gen.SeedFor(t.Name)})
		})
		if other != nil {
			calls = append(calls, other)
		}
	}
	return calls
}

// Distance is how far apart two values of a reference are. It is infinite if only one is finite.
func Distance(a, b float64) float64 {
	if a == b || math.IsNaN(a) && math.IsNaN(b) {
		return 0
	}
	if d := math.Abs(a - b); !math.IsNaN(d) {
		return d
	}
	return math.Inf(1)
}
