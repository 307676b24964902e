package engine

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// againstPlain holds every element to the reference variant's, on the GPU.
func (v *verifier) againstPlain(s *slot, rule check.Rule) error {
	want := v.plain[s.Name]
	if want == nil && v.truth == nil && s.DType.IsFloat() {
		want = s // with no reference at all, the comparison still finds poison
	}
	if want == nil || s.Count() == 0 {
		return nil
	}
	fault := "are wrong"
	if v.truth == nil && want != s {
		fault += ", going by " + v.referenceName
	}
	failure, c, err := v.differences(s, want, v.plain[plan.BoundName(s.Name)], rule.Twice(), fault)
	if err != nil {
		return err
	}
	if failure != nil {
		return v.blame(s, rule, c.first, failure)
	}
	if want != s {
		v.evidence.PlainElements += s.Count()
		v.evidence.WorstShare = max(v.evidence.WorstShare, c.worst)
	}
	return nil
}

// blame lets float64 decide which of two kernels is wrong at an element where they disagree.
func (v *verifier) blame(s *slot, rule check.Rule, index int, disagreement *result.Failure) error {
	truth, ok := v.truth[s.Name]
	if !ok {
		return v.blameWithoutFloat64(s, rule, disagreement)
	}
	got, errGot := v.elements(s, []int{index})
	plain, errPlain := v.elements(v.plain[s.Name], []int{index})
	if err := cmp.Or(errGot, errPlain); err != nil {
		return err
	}
	want := truth.element(index)
	tally := check.NewTally(s.Tensor, check.RuleFor(v.call, s.DType, nil), check.Poison, "looked at are wrong")
	tally.Add(index, plain[0], want)
	if tally.Failure() == nil {
		return disagreement
	}
	// From now on the element is among the sampled, or plain itself would pass by agreeing with itself.
	truth.indices, truth.elements = append(truth.indices, index), append(truth.elements, want)
	v.truth[s.Name], v.plainFault = truth, v.plainIsWrong(tally.Failure())
	if rule.Share(got[0], want) <= 1 {
		return v.plainFault
	}
	return disagreement
}

// blameWithoutFloat64 spares a kernel if plain is wrong by itself, and the kernel is not.
func (v *verifier) blameWithoutFloat64(s *slot, rule check.Rule, disagreement *result.Failure) error {
	if plain := v.plain[s.Name]; plain != nil && v.byItself(s, rule) == nil {
		if failure, ok := errors.AsType[*result.Failure](v.byItself(plain, check.RuleFor(v.call, s.DType, nil))); ok {
			return v.plainIsWrong(failure)
		}
	}
	return disagreement
}

// byItself finds what needs no other kernel to show: a float that is still poison, or a break with the expected data.
func (v *verifier) byItself(s *slot, rule check.Rule) error {
	if s.DType.IsFloat() {
		if failure, _, err := v.differences(s, s, nil, rule, "are wrong"); failure != nil {
			return failure
		} else if err != nil {
			return err
		}
	}
	return v.againstExpected(s, rule)
}

// differences compares every element on the GPU, and describes the first that differ.
func (v *verifier) differences(got, want, bounds *slot, rule check.Rule, fault string) (*result.Failure, comparison, error) {
	const window = 4096
	c, err := v.compare(got, want, bounds, rule)
	if err != nil || c.wrong == 0 {
		return nil, c, err
	}
	indices := check.All(min(window, got.Count()-c.first))
	for i := range indices {
		indices[i] += c.first
	}
	gotBits, errGot := v.elements(got, indices)
	wantBits, errWant := v.elements(want, indices)
	slack, errSlack := v.slack(bounds, indices)
	if err := cmp.Or(errGot, errWant, errSlack); err != nil {
		return nil, c, err
	}
	tally := v.tally(got, rule, fault)
	for i, index := range indices {
		tally.AddBits(index, gotBits[i], wantBits[i], slack[i])
		if i == 0 && tally.Failure() == nil { // the GPU's rounding put it just over the bound
			value := got.DType.Decode(wantBits[0])
			tally.Reject(index, gotBits[0], check.Spell(got.DType, wantBits[0]), rule.Bound(op.Element{Value: value, Slack: slack[0]}))
		}
	}
	failure := tally.Failure()
	failure.Wrong, failure.Compared, failure.Map = c.wrong, got.Count(), c.cells
	return failure, c, nil
}

// slack reads plain's bounds for some elements. A negative one marks an exact element, as all are without bounds.
func (v *verifier) slack(bounds *slot, indices []int) ([]float64, error) {
	slack := slices.Repeat([]float64{-1}, len(indices))
	if bounds == nil {
		return slack, nil
	}
	bits, err := v.elements(bounds, indices)
	for i := range bits {
		if s := bounds.DType.Decode(bits[i]); !math.IsNaN(s) {
			slack[i] = s
		}
	}
	return slack, err
}
