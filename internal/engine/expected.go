package engine

import (
	"cmp"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// expectedRule is the file's tolerance, or else twice the bound.
func expectedRule(call *op.Call, s *slot, accuracy *manifest.Accuracy) check.Rule {
	if s.Tolerance != nil {
		return check.NewRule(s.DType, *s.Tolerance, accuracy)
	}
	return check.RuleFor(call, s.DType, accuracy).Twice()
}

// againstExpected holds every element to the file's expected data.
func (v *verifier) againstExpected(s *slot, accuracy *manifest.Accuracy) error {
	if s.Data == nil {
		return nil
	}
	tally := v.newTally(s, expectedRule(v.call, s, accuracy), result.UnlikeExpected)
	tally.InputSensitivity = v.sensitivity.of(s)
	err := tallyExpected(s, v.stored, v.call.Unused[s.Name], tally, func(first, end int) (func(int) float64, error) { return v.slackOfChunk(s, first, end) })
	v.evidence.ExpectedElements += s.Count()
	return cmp.Or(err, v.conclude(tally))
}

// slackOfChunk gives each element's bound from whichever reference covers them all.
func (v *verifier) slackOfChunk(s *slot, first, end int) (func(i int) float64, error) {
	switch truth := v.truth[s.Name]; {
	case s.Tolerance != nil:
		return readSlack(nil, first, end)
	case len(truth.elements) == s.Count():
		return func(i int) float64 {
			if e := truth.elements[first+i]; !e.Exact {
				return e.Slack
			}
			return noSlack
		}, nil
	}
	return readSlack(v.plain[plan.BoundName(s.Name)], first, end)
}

// slackReader gives the slack of a chunk's elements, which it counts from the first.
type slackReader func(first, end int) (func(i int) float64, error)

// tallyExpected adds an output's elements to a tally, each with its expected value, but for the unused.
func tallyExpected(s *slot, stored *storedData, unused *gen.NaNTails, tally *check.Tally, slackOf slackReader) error {
	return chunks(s.Tensor, func(first, end int) error {
		got, errGot := s.readChunk(first, end)
		want, errWant := stored.reader(s.Tensor)(first, end)
		slack, errSlack := slackOf(first, end)
		if err := cmp.Or(errGot, errWant, errSlack); err != nil {
			return err
		}
		for i := range end - first {
			if !unused.Covers(first + i) {
				tally.AddBits(first+i, s.DType.Get(got, i), s.DType.Get(want, i), slack(i))
			}
		}
		return nil
	})
}
