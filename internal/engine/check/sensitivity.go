package check

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// InputSensitivity gives what element i may err by beyond its bound, because the reference itself moves that far on
// inputs which a right kernel need not tell from the real ones. It is infinite if any value is right.
// It can be costly, so it is asked only about an element that is outside its bound, and is told by how much that is off.
type InputSensitivity func(i int, miss float64) float64

func changed(t *casefile.Tensor, change gen.Change) *gen.Spec {
	data := *t.Data
	data.Change = change
	return &data
}

// withoutSubnormals lists the call once for each float16 input, with that input's subnormals changed.
// WGSL lets any operation flush them, so each input may or may not lose its own.
func withoutSubnormals(call *op.Call, how gen.ChangeKind) (calls []*op.Call) {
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

// nudgeTries makes it very rare for an element to move little on all of them.
const nudgeTries = 8

// longestAxis stands for the length of a call's sums, which only a contract would know.
func longestAxis(call *op.Call) int {
	longest := 1
	for _, t := range call.Case.Inputs {
		if t.DType.IsFloat() && len(t.Shape) > 0 {
			longest = max(longest, slices.Max(t.Shape))
		}
	}
	return longest
}

// sumRounding is the share of its terms that a sum of n may round away.
func sumRounding(n int) float64 { return (&op.Sum{Magnitude: 1}).Element(n).Slack }

// Nudged lists the call on float inputs that are each off by what a sum along the longest axis may round away.
// A right kernel gives the exact result for some such inputs.
func Nudged(call *op.Call) []*op.Call {
	return nudged(call, gen.Change{Kind: gen.Nudge, Share: sumRounding(longestAxis(call))})
}

func nudged(call *op.Call, nudge gen.Change) (calls []*op.Call) {
	for try := range uint64(nudgeTries) {
		other := withInputs(call, func(t *casefile.Tensor) *gen.Spec {
			if !t.DType.IsFloat() {
				return nil
			}
			nudge.Seed = try<<32 | gen.SeedFor(t.Name)
			return changed(t, nudge)
		})
		if other != nil {
			calls = append(calls, other)
		}
	}
	return calls
}

// SumOrder estimates what another order of its sums may do to each element of an output, from the reference alone.
//
// A quarter of the inputs are nudged at a time. An element then moves in proportion to the root of its terms' squares, and so do its
// rounding errors. One that moves nearly every time has many terms; the others are taken to have few. The nudge is far larger than a
// rounding, and what it does is scaled down. So it shows in float16 too, and a step, as in Round, excuses nothing.
type SumOrder struct {
	Calls   []*op.Call
	longest int
	squares []float64
	moves   []uint8
}

const probeShare, probeOneIn = 0x1p-7, 4

// NewSumOrder begins on an output with count elements. The reference must be run on each of its Calls.
func NewSumOrder(call *op.Call, count int) *SumOrder {
	return &SumOrder{
		Calls:   nudged(call, gen.Change{Kind: gen.Nudge, Share: probeShare, OneIn: probeOneIn}),
		longest: longestAxis(call), squares: make([]float64, count), moves: make([]uint8, count),
	}
}

// Add takes the reference's element i on the real inputs, and on those of one of the Calls.
func (s *SumOrder) Add(i int, own, other float64) {
	if moved := Distance(own, other); moved > 0 && !math.IsInf(moved, 1) {
		s.squares[i] += moved * moved
		s.moves[i]++
	}
}

// Slack is the allowance for element i. One running sum of n random terms errs by about 0.3*sqrt(n)*2^-24 of their root.
func (s *SumOrder) Slack(i int) float64 {
	const margin = 2 // for an estimate from so few tries
	terms := 1
	if s.moves[i] >= nudgeTries-1 {
		terms = s.longest
	}
	meanSquareNudge := probeShare * probeShare / 3 / probeOneIn
	return margin * sumRounding(terms) * math.Sqrt(s.squares[i]/nudgeTries/meanSquareNudge)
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

// FlushReruns lists the calls on which plain shows what float16 subnormals count for. Plain may
// flush them itself, and then only lifting them does.
func FlushReruns(call *op.Call) []*op.Call {
	return slices.Concat(withoutSubnormals(call, gen.FlushSubnormals), withoutSubnormals(call, gen.LiftSubnormals))
}

// NudgeReruns lists the calls on which plain shows how much extreme data magnifies rounding. On ordinary
// values a manifest's tolerance is taken at its word, and so it is on all if neither it nor a bound allows an error.
func NudgeReruns(call *op.Call, hasBounds bool) []*op.Call {
	if !call.Case.Extreme || call.Tolerance == (casefile.Tolerance{}) && !hasBounds {
		return nil
	}
	return Nudged(call)
}

// OfFloat64 is an output's sensitivity by its float64 reference, which is truth. It adds up what flushing each input's subnormals does.
// With overflowsOpen, any value is right for an element that may overflow within its bound. That goes
// for both halves of a word, since SwiftShader's pack2x16float spoils one with the other.
func OfFloat64(call *op.Call, output *casefile.Tensor, truth func(int) op.Element, overflowsOpen bool, read gen.ReadFile) InputSensitivity {
	flushed := lists.Map(withoutSubnormals(call, gen.FlushSubnormals), func(other *op.Call) func(int) op.Element {
		return other.Reference(other.Readers(read), output.Name)
	})
	_, greatest := output.DType.Range()
	overflows := func(i int) bool {
		e := truth(min(i, output.Count()-1))
		return !(math.Abs(e.Value)+e.Slack <= greatest)
	}
	return func(i int, _ float64) float64 {
		if overflowsOpen && (overflows(i) || output.DType == tensor.Float16 && overflows(i^1)) {
			return math.Inf(1)
		}
		return lists.Sum(flushed, func(other func(int) op.Element) float64 { return Distance(other(i).Value, truth(i).Value) })
	}
}
