package engine

import (
	"cmp"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// leeway gives an output's check.Leeway, which is worked out when it is first asked. A failure to do so is kept in leewayErr.
func (t *trial) leeway(s *slot) check.Leeway {
	return func(i int) float64 {
		if t.leeways[s.Name] == nil {
			if t.truth != nil {
				t.leeways[s.Name] = t.float64Leeway(s)
			} else {
				t.leeways[s.Name] = t.plainLeeway(s)
			}
		}
		return t.leeways[s.Name](i)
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
	t.leewayErr = cmp.Or(t.leewayErr, err)
	return survey.Weakness() == check.NotFinite
}

// float64Leeway adds up what flushing each input's subnormals does to an element.
func (t *trial) float64Leeway(s *slot) check.Leeway {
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
	return func(i int) (leeway float64) {
		if open && (overflows(i) || s.DType == tensor.Float16 && overflows(i^1)) {
			return math.Inf(1)
		}
		for _, other := range flushed {
			leeway += check.Distance(other(i).Value, element(i).Value)
		}
		return leeway
	}
}

// plainLeeway runs the reference again on changed inputs. Plain may flush subnormals itself,
// and then only lifting them shows how much they count.
func (t *trial) plainLeeway(s *slot) check.Leeway {
	if t.plain == nil {
		return func(int) float64 { return 0 }
	}
	// Rule.Twice doubles the leeway again, so a kernel may differ by four times the most that a nudge did.
	// Any leeway at all brings two ulps with it.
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
		t.leewayErr = cmp.Or(t.leewayErr, t.leaveOverflowsOpen(s, nudges))
	}
	return func(i int) float64 { return float64(flushes[i] + nudges[i]) }
}

// leaveOverflowsOpen gives infinite leeway where plain's result is not finite.
func (t *trial) leaveOverflowsOpen(s *slot, leeway []float32) error {
	return chunks(s.Tensor, func(first, end int) error {
		data, err := readChunk(t.plain[s.Name], first, end)
		for i := first; i < end && err == nil; i++ {
			if value := s.DType.Decode(s.DType.Get(data, i-first)); math.IsNaN(value) || math.IsInf(value, 0) {
				leeway[i] = float32(math.Inf(1))
				if s.DType == tensor.Float16 && i^1 < s.Count() {
					leeway[i^1] = leeway[i]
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
		err = chunks(s.Tensor, func(first, end int) error {
			own, errOwn := readChunk(t.plain[s.Name], first, end)
			other, errOther := readChunk(rerun.plain[s.Name], first, end)
			if err := cmp.Or(errOwn, errOther); err != nil {
				return err
			}
			for i := range end - first {
				visit(first+i, s.DType.Decode(s.DType.Get(own, i)), s.DType.Decode(s.DType.Get(other, i)))
			}
			return nil
		})
	}
	t.leewayErr = cmp.Or(t.leewayErr, err)
}
