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
	output := expectedOutput{s, expectedRule(v.call, s, accuracy), v.call.Unused[s.Name]}
	within := func(rule check.Rule, slackOf slackReader) error {
		tally := v.newTally(s, rule, result.UnlikeExpected)
		tally.InputSensitivity = v.sensitivity.of(s)
		return cmp.Or(output.addTo(tally, v.stored, slackOf), v.conclude(tally))
	}
	bounds := func(first, end int) (func(int) float64, error) { return v.slackOfChunk(s, first, end) }
	var err error
	if s.Tolerance == nil {
		err = within(output.rule, bounds)
	} else {
		err = within(output.rule, withoutSlack)
	}
	if isFailure(err) && s.Tolerance != nil && s.Tolerance.OrBound {
		err = within(check.RuleFor(v.call, s.DType, accuracy).Twice(), func(first, end int) (func(int) float64, error) {
			slack, errSlack := bounds(first, end)
			want, errWant := v.stored.reader(s.Tensor)(first, end)
			return func(i int) float64 { // the rule doubles it
				return max(slack(i), output.rule.Bound(check.Stored(s.DType, s.DType.Get(want, i), noSlack))/2)
			}, cmp.Or(errSlack, errWant)
		})
	}
	if isFailure(err) && check.PermitsInt8(v.call) {
		r := roundingCheck{v.harness, v.stored, func(held *cleanup, n *noiseMaker) (slots, error) {
			noisy := v.cloneSlot(held, s)
			return slots{s.Name: noisy}, n.add(noisy, v.call, v.tensors)
		}}
		err = r.judge([]expectedOutput{output}, true, &v.evidence)
	}
	v.evidence.ExpectedElements += s.Count()
	return err
}

// slackOfChunk gives each element's bound from whichever reference covers them all.
func (v *verifier) slackOfChunk(s *slot, first, end int) (func(i int) float64, error) {
	if truth := v.truth[s.Name]; len(truth.elements) == s.Count() {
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

func withoutSlack(first, end int) (func(int) float64, error) { return readSlack(nil, first, end) }

// expectedOutput is an output with its rule, and with the parts that are not held to it.
type expectedOutput struct {
	*slot
	rule   check.Rule
	unused *gen.NaNTails
}

// addTo adds the elements to a tally, each with its expected value.
func (s expectedOutput) addTo(tally *check.Tally, stored *storedData, slackOf slackReader) error {
	return chunks(s.Tensor, func(first, end int) error {
		got, errGot := s.readChunk(first, end)
		want, errWant := stored.reader(s.Tensor)(first, end)
		slack, errSlack := slackOf(first, end)
		if err := cmp.Or(errGot, errWant, errSlack); err != nil {
			return err
		}
		for i := range end - first {
			if !s.unused.Covers(first + i) {
				tally.AddBits(first+i, s.DType.Get(got, i), s.DType.Get(want, i), slack(i))
			}
		}
		return nil
	})
}
