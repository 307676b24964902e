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
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// inputSensitivity gives an output's check.InputSensitivity, which is worked out when it is first asked. A failure to do so is kept in sensitivityErr.
func (t *trial) inputSensitivity(s *slot) check.InputSensitivity {
	return func(i int, miss float64) float64 {
		if t.sensitivities[s.Name] == nil {
			if t.truth != nil {
				t.sensitivities[s.Name] = t.float64Sensitivity(s)
			} else {
				t.sensitivities[s.Name] = t.plainSensitivity(s)
			}
		}
		return t.sensitivities[s.Name](i, miss)
	}
}

// overflowsAreOpen says that any value is right where the reference is not finite. WGSL does not say what an overflow gives,
// so a kernel is held to one only if the case seems to ask for it: not on the harness's own data, nor where random data mostly
// overflows. It goes for both halves of a word, since SwiftShader's pack2x16float spoils one with the other.
func (t *trial) overflowsAreOpen(s *slot) bool {
	if t.switched || t.call.Case.Extreme {
		return true
	}
	written := func(in casefile.Tensor) bool { return in.Data.Kind != gen.Uniform && in.Data.Kind != gen.Normal }
	if s.Data != nil || slices.ContainsFunc(t.call.Case.Inputs, written) {
		return false
	}
	survey, err := t.surveyReference(s, nil)
	t.sensitivityErr = cmp.Or(t.sensitivityErr, err)
	return survey.Weakness() == check.NotFinite
}

// float64Sensitivity adds up what flushing each input's subnormals does to an element.
func (t *trial) float64Sensitivity(s *slot) check.InputSensitivity {
	var flushed []func(int) op.Element
	for _, call := range check.WithoutSubnormals(t.call, gen.FlushSubnormals) {
		flushed = append(flushed, call.Reference(call.Readers(t.files.read), s.Name))
	}
	element, open := t.truth[s.Name].element, t.overflowsAreOpen(s)
	_, greatest := s.DType.Range()
	overflows := func(i int) bool {
		e := element(min(i, s.Count()-1))
		return !(math.Abs(e.Value)+e.Slack <= greatest)
	}
	return func(i int, _ float64) (sensitivity float64) {
		if open && (overflows(i) || s.DType == tensor.Float16 && overflows(i^1)) {
			return math.Inf(1)
		}
		for _, other := range flushed {
			sensitivity += check.Distance(other(i).Value, element(i).Value)
		}
		return sensitivity
	}
}

// plainSensitivity runs the reference again on changed inputs. Plain may flush subnormals itself,
// and then only lifting them shows how much they count.
func (t *trial) plainSensitivity(s *slot) check.InputSensitivity {
	if t.plain == nil {
		return func(int, float64) float64 { return 0 }
	}
	// Rule.Twice doubles this again, so a kernel may differ by four times the most that a nudge did.
	// Any sensitivity at all brings two ulps with it.
	const nudgeMargin, leastNormal = 2, 0x1p-126
	flushes, nudges := make([]float32, s.Count()), make([]float32, s.Count())
	for _, how := range []gen.ChangeKind{gen.FlushSubnormals, gen.LiftSubnormals} {
		for _, call := range check.WithoutSubnormals(t.call, how) {
			t.compareRerun(call, s, func(i int, own, other float64) { flushes[i] += float32(check.Distance(own, other) / 2) })
		}
	}
	// On ordinary values a manifest's tolerance is taken at its word, and so it is on all if it allows no error.
	var nudged []*op.Call
	if exact := t.call.Tolerance == (casefile.Tolerance{}) && t.plain[plan.BoundName(s.Name)] == nil; t.call.Case.Extreme && !exact {
		nudged = check.Nudged(t.call)
	}
	for _, call := range nudged {
		t.compareRerun(call, s, func(i int, own, other float64) {
			nudges[i] = max(nudges[i], float32(nudgeMargin*check.Distance(own, other)), leastNormal)
		})
	}
	if t.overflowsAreOpen(s) {
		t.sensitivityErr = cmp.Or(t.sensitivityErr, t.leaveOverflowsOpen(s, nudges))
	}
	sumOrder := t.sumOrderSensitivity(s)
	return func(i int, miss float64) float64 { return float64(flushes[i]+nudges[i]) + sumOrder(i, miss) }
}

// sumOrderSensitivity allows for sums in another order than an ONNX reference's, if the manifest gives no tolerance.
func (t *trial) sumOrderSensitivity(s *slot) check.InputSensitivity {
	if !t.call.DefaultTolerance {
		return func(int, float64) float64 { return 0 }
	}
	sample, err := t.wantedSample(s)
	t.sensitivityErr = cmp.Or(t.sensitivityErr, err)
	var wanted check.Squares
	for _, e := range sample.elements {
		wanted.Add(e.Value, e.Value)
	}
	order := sync.OnceValue(func() *check.SumOrder {
		order := check.NewSumOrder(t.call, s.Count())
		for _, call := range order.Calls {
			t.compareRerun(call, s, order.Add)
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
func (t *trial) leaveOverflowsOpen(s *slot, sensitivity []float32) error {
	return chunks(s.Tensor, func(first, end int) error {
		data, err := readChunk(t.plain[s.Name], first, end)
		for i := first; i < end && err == nil; i++ {
			if value := s.DType.Decode(s.DType.Get(data, i-first)); math.IsNaN(value) || math.IsInf(value, 0) {
				sensitivity[i] = float32(math.Inf(1))
				if s.DType == tensor.Float16 && i^1 < s.Count() {
					sensitivity[i^1] = sensitivity[i]
				}
			}
		}
		return err
	})
}

// compareRerun visits each element of an output with the reference's values for it on the trial's data and on a call's.
func (t *trial) compareRerun(call *op.Call, s *slot, visit func(i int, own, other float64)) {
	rerun := &trial{harness: t.harness, call: call, files: t.files, reference: t.reference}
	defer rerun.free()
	err := rerun.setUp(nil)
	if err == nil && rerun.plain != nil {
		err = visitPairs(t.plain[s.Name], func(first, end int) ([]byte, error) { return readChunk(rerun.plain[s.Name], first, end) }, visit)
	}
	t.sensitivityErr = cmp.Or(t.sensitivityErr, err)
}
