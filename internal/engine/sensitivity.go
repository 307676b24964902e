package engine

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// sensitivity finds how far the references move on inputs that a right kernel need not tell from the real ones.
type sensitivity struct {
	refs     *references
	byOutput map[string]check.InputSensitivity
	// err is the first failure to work one out.
	err error
}

// of gives an output's sensitivity, which is worked out when it is first asked.
func (n *sensitivity) of(s *slot) check.InputSensitivity {
	return func(i int, miss float64) float64 {
		if n.byOutput[s.Name] == nil {
			if n.refs.truth != nil {
				n.byOutput[s.Name] = check.OfFloat64(n.refs.call, s.Tensor, n.refs.truth[s.Name].element, n.overflowsAreOpen(s), n.refs.stored.Read)
			} else {
				n.byOutput[s.Name] = n.ofPlain(s)
			}
		}
		return n.byOutput[s.Name](i, miss)
	}
}

// overflowsAreOpen says that any value is right where the reference is not finite. WGSL does not say what an overflow gives,
// so a kernel is held to one only if the case seems to ask for it: not on the harness's own data, nor where random data mostly
// overflows.
func (n *sensitivity) overflowsAreOpen(s *slot) bool {
	if n.refs.madeUp || n.refs.call.Case.Extreme {
		return true
	}
	written := func(in casefile.Tensor) bool { return in.Data.Kind != gen.Uniform && in.Data.Kind != gen.Normal }
	if s.Data != nil || slices.ContainsFunc(n.refs.call.Case.Inputs, written) {
		return false
	}
	survey, err := n.refs.surveyReference(s, nil)
	n.err = cmp.Or(n.err, err)
	return survey.Weakness() == result.NotFinite
}

// ofPlain runs the reference again on changed inputs.
func (n *sensitivity) ofPlain(s *slot) check.InputSensitivity {
	if n.refs.plain == nil {
		return func(int, float64) float64 { return 0 }
	}
	// Rule.Twice doubles this again, so a kernel may differ by four times the most that a nudge did.
	// Any sensitivity at all brings two ulps with it.
	const nudgeMargin, leastNormal = 2, 0x1p-126
	flushes, nudges := make([]float32, s.Count()), make([]float32, s.Count())
	for _, call := range check.FlushReruns(n.refs.call) {
		n.compareRerun(call, s, func(i int, own, other float64) { flushes[i] += float32(check.Distance(own, other) / 2) })
	}
	for _, call := range check.NudgeReruns(n.refs.call, n.refs.plain[plan.BoundName(s.Name)] != nil) {
		n.compareRerun(call, s, func(i int, own, other float64) {
			nudges[i] = max(nudges[i], float32(nudgeMargin*check.Distance(own, other)), leastNormal)
		})
	}
	if n.overflowsAreOpen(s) {
		n.err = cmp.Or(n.err, n.leaveOverflowsOpen(s, nudges))
	}
	sumOrder := n.toSumOrder(s)
	return func(i int, miss float64) float64 { return float64(flushes[i]+nudges[i]) + sumOrder(i, miss) }
}

// toSumOrder allows for sums in another order than the reference's, if the manifest gives no tolerance in numbers.
func (n *sensitivity) toSumOrder(s *slot) check.InputSensitivity {
	if !n.refs.call.DefaultTolerance {
		return func(int, float64) float64 { return 0 }
	}
	sample, err := n.refs.wantedSample(s)
	n.err = cmp.Or(n.err, err)
	var wanted check.Squares
	for _, e := range sample.elements {
		wanted.Add(e.Value, e.Value)
	}
	order := sync.OnceValue(func() *check.SumOrder {
		order := check.NewSumOrder(n.refs.call, s.Count())
		for _, call := range order.Calls {
			n.compareRerun(call, s, order.Add)
		}
		return order
	})
	return func(i int, miss float64) float64 {
		if miss > wanted.Typical()/4 { // plainly wrong, and the reruns may take long
			return 0
		}
		return order().Slack(i)
	}
}

// leaveOverflowsOpen gives infinite sensitivity where plain's result is not finite.
func (n *sensitivity) leaveOverflowsOpen(s *slot, sensitivity []float32) error {
	plain := n.refs.plain[s.Name].cursor()
	for i := range s.Count() {
		if value := plain.value(i); math.IsNaN(value) || math.IsInf(value, 0) {
			sensitivity[i] = float32(math.Inf(1))
			if s.DType == tensor.Float16 && i^1 < s.Count() {
				sensitivity[i^1] = sensitivity[i]
			}
		}
	}
	return plain.err
}

// compareRerun visits each element of an output with plain's values for it on the present data and on a call's.
func (n *sensitivity) compareRerun(call *op.Call, s *slot, visit func(i int, own, other float64)) {
	o := n.refs.newOperands(call, n.refs.stored, n.refs.plainKernel)
	defer o.held.free()
	rerun := newReferences(o, n.refs.referenceSources)
	defer rerun.plainHeld.free()
	err := rerun.compute(o.inputs, false)
	if err == nil {
		err = visitPairs(n.refs.plain[s.Name], rerun.plain[s.Name].cursor(), visit)
	}
	n.err = cmp.Or(n.err, err)
}
