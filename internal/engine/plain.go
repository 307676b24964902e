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
		return v.describe(c, s, want, bounds, rule.Twice(), "are wrong")
	}
	// Spare the kernel if plain is wrong by itself, and the kernel is not.
	if cmp.Or(v.findPoison(s, rule), v.againstExpected(s, v.accuracy)) == nil {
		if failure, ok := errors.AsType[*result.Failure](cmp.Or(v.findPoison(want, rule), v.againstExpected(want, nil))); ok {
			return v.plainIsWrong(failure)
		}
	}
	return v.describe(c, s, want, bounds, rule.Twice(), "are wrong, going by "+v.referenceName())
}

// findPoison finds a float that was never written, which needs no reference.
func (v *verifier) findPoison(s *slot, rule check.Rule) error {
	if !s.DType.IsFloat() {
		return nil
	}
	return v.differences(s, s, rule, "are wrong")
}

// firstWrong goes through the elements that differ from plain's, from a given one on, and returns the first that
// nothing excuses. It returns the output's count if there is none.
func (v *verifier) firstWrong(s *slot, rule check.Rule, from int) (int, error) {
	found := s.Count()
	err := chunks(s.Tensor, func(first, end int) error {
		if end <= from || found < s.Count() {
			return nil
		}
		gotChunk, errGot := readChunk(s, first, end)
		plainChunk, errPlain := readChunk(v.plain[s.Name], first, end)
		slack, errSlack := readSlack(v.plain[plan.BoundName(s.Name)], first, end)
		err := cmp.Or(errGot, errPlain, errSlack)
		for i := max(from-first, 0); i < end-first && err == nil && found == s.Count(); i++ {
			var right bool
			if right, err = v.excused(s, rule, first+i, s.DType.Get(gotChunk, i), s.DType.Get(plainChunk, i), slack(i)); !right {
				found = first + i
			}
		}
		return err
	})
	return found, cmp.Or(err, v.sensitivityErr)
}

// excused reports whether an element is right although it may differ from plain's. Where there is a float64
// reference, that decides which of the two is wrong. The error says that it is plain.
func (v *verifier) excused(s *slot, rule check.Rule, i int, got, plain uint64, slack float64) (bool, error) {
	truth, sensitivity := v.truth[s.Name], v.inputSensitivity(s)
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
	tally := check.NewTally(s.Tensor, check.RuleFor(v.call, s.DType, nil), check.Poison, "looked at are wrong")
	tally.InputSensitivity = sensitivity
	if tally.Add(i, plain, want); tally.Failure() == nil {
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

// differences compares two tensors within the rule's tolerance alone. If they differ, the error is a *result.Failure.
func (v *verifier) differences(got, want *slot, rule check.Rule, fault string) error {
	c, err := v.compare(got, want, nil, rule)
	if err != nil || c.wrong == 0 {
		return err
	}
	return v.describe(c, got, want, nil, rule, fault)
}

// describe makes a failure of a comparison that found wrong elements, and lists the first of them.
func (v *verifier) describe(c comparison, got, want, bounds *slot, rule check.Rule, fault string) error {
	const window = 4096
	indices := check.All(min(window, got.Count()-c.first))
	for i := range indices {
		indices[i] += c.first
	}
	gotBits, errGot := v.elements(got, indices)
	wantBits, errWant := v.elements(want, indices)
	slack, errSlack := v.slack(bounds, indices)
	if err := cmp.Or(errGot, errWant, errSlack); err != nil {
		return err
	}
	tally := v.tally(got, rule, fault)
	tally.InputSensitivity = nil
	for i, index := range indices {
		tally.AddBits(index, gotBits[i], wantBits[i], slack[i])
		if i == 0 && tally.Failure() == nil { // the GPU's rounding put it just over the bound
			value := got.DType.Decode(wantBits[0])
			tally.Reject(index, gotBits[0], check.Spell(got.DType, wantBits[0]), rule.Bound(op.Element{Value: value, Slack: slack[0]}))
		}
	}
	failure := tally.Failure()
	failure.Wrong, failure.Compared, failure.Map = c.wrong, got.Count(), c.cells
	return failure
}

// slack reads plain's bounds, which may be nil, for some elements.
func (v *verifier) slack(bounds *slot, indices []int) ([]float64, error) {
	slack := slices.Repeat([]float64{noSlack}, len(indices))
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
