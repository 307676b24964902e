package engine

import (
	"cmp"
	"errors"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

// againstPlain holds every element to the reference variant's, on the GPU.
func (v *verifier) againstPlain(s *slot, rule check.Rule) error {
	want, bounds := v.plain[s.Name], v.plain[plan.BoundName(s.Name)]
	switch {
	case s.Count() == 0 || want == nil && v.truth != nil:
		return nil
	case want == nil:
		return v.findPoison(s, rule)
	}
	c, err := v.compare(s, want, bounds, rule.Twice())
	if err == nil && c.wrong > 0 {
		c.first, err = v.firstWrong(s, rule, c.first)
	}
	if err != nil {
		return err
	}
	if c.wrong == 0 || c.first == s.Count() {
		v.evidence.PlainElements += s.Count()
		v.evidence.WorstShare = max(v.evidence.WorstShare, c.worst)
		return nil
	}
	if v.truth != nil {
		return v.describe(c, v.newTally(s, c.rule, result.WrongElements))
	}
	// Spare the kernel if plain is wrong by itself, and the kernel is not.
	if cmp.Or(v.findPoison(s, rule), v.againstExpected(s, v.accuracy)) == nil {
		if failure, ok := errors.AsType[*result.Failure](cmp.Or(v.findPoison(want, rule), v.againstExpected(want, nil))); ok {
			return v.plainIsWrong(failure)
		}
	}
	return goingBy(v.plainName, v.describe(c, v.newTally(s, c.rule, result.UnlikeReference)))
}

// goingBy names the reference in a failure.
func goingBy(reference string, err error) error {
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		failure.Reference = reference
	}
	return err
}

// findPoison finds a float that was never written, which needs no reference.
func (v *verifier) findPoison(s *slot, rule check.Rule) error {
	if !s.DType.IsFloat() {
		return nil
	}
	return v.differences(s, s, rule, result.WrongElements)
}

// firstWrong goes through the elements that differ from plain's, from a given one on, and returns the first that
// nothing excuses. It returns the output's count if there is none.
func (v *verifier) firstWrong(s *slot, rule check.Rule, from int) (int, error) {
	got, plain, bounds := s.cursor(), v.plain[s.Name].cursor(), v.plain[plan.BoundName(s.Name)].cursor()
	for i := from; i < s.Count(); i++ {
		if right, err := v.excused(s, rule, i, got.bits(i), plain.bits(i), bounds.slack(i)); !right {
			return i, cmp.Or(errorOf(got, plain, bounds), err, v.sensitivity.err)
		}
	}
	return s.Count(), cmp.Or(errorOf(got, plain, bounds), v.sensitivity.err)
}

// excused reports whether an element is right although it may differ from plain's. Where there is a float64
// reference, that decides which of the two is wrong. The error says that it is plain.
func (v *verifier) excused(s *slot, rule check.Rule, i int, got, plain uint64, slack float64) (bool, error) {
	truth, sensitivity := v.truth[s.Name], v.sensitivity.of(s)
	switch stored := check.Stored(s.DType, plain, slack); {
	case got == plain && (!s.DType.IsFloat() || !check.IsPoison(s.DType, got, check.Poison)), s.DType.IsFloat() && rule.Twice().Share(got, stored) <= 1:
		return true, nil
	case v.truth == nil:
		plainFlushed := stored.Value == 0 && rule.Share(plain, check.Stored(s.DType, got, noSlack)) <= 1
		return s.DType.IsFloat() && !check.IsPoison(s.DType, plain, check.Poison) &&
			(plainFlushed || rule.Twice().ShareWith(sensitivity, i, got, stored) <= 1), nil
	}
	want := truth.element(i)
	right := rule.ShareWith(sensitivity, i, got, want) <= 1
	tally := check.NewTally(s.Tensor, check.RuleFor(v.call, s.DType, nil), check.Poison, result.WrongSamples)
	tally.InputSensitivity = sensitivity
	tally.Add(i, plain, want)
	if tally.Failure() == nil {
		return right && s.DType.IsFloat(), nil // float64 cannot tell the widest integers apart
	}
	// From now on the element is among the sampled, or plain itself would pass by agreeing with itself.
	truth.indices, truth.elements = append(truth.indices, i), append(truth.elements, want)
	v.truth[s.Name], v.plainFault = truth, v.plainIsWrong(tally.Failure())
	if right {
		return false, v.plainFault
	}
	return false, nil
}
