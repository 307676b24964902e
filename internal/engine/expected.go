package engine

import (
	"cmp"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// againstExpected holds every element to the file's expected data.
func (v *verifier) againstExpected(s *slot, accuracy *manifest.Accuracy) error {
	if s.Data == nil {
		return nil
	}
	output := expectedOutput{s, check.ExpectedRule(v.call, s.Tensor, accuracy), v.call.Unused[s.Name]}
	within := func(rule check.Rule, slack func(i int) float64) error {
		tally := v.newTally(s, rule, result.UnlikeExpected)
		tally.InputSensitivity = v.sensitivity.of(s)
		return cmp.Or(output.addTo(tally, v.stored, slack), v.conclude(tally))
	}
	bounds, truth := v.plain[plan.BoundName(s.Name)].cursor(), v.truth[s.Name].elements
	slack := func(i int) float64 { // from whichever reference covers all elements
		switch {
		case len(truth) < s.Count():
			return bounds.slack(i)
		case truth[i].Exact:
			return noSlack
		}
		return truth[i].Slack
	}
	var err error
	if s.Tolerance == nil {
		err = within(output.rule, slack)
	} else {
		err = within(output.rule, withoutSlack)
	}
	if isFailure(err) && s.Tolerance != nil && s.Tolerance.OrBound {
		want := v.stored.cursor(s.Tensor)
		err = within(check.RuleFor(v.call, s.DType, accuracy).Twice(), func(i int) float64 {
			return max(slack(i), output.rule.Bound(want.element(i, nil))/2) // the rule doubles it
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
	return cmp.Or(errorOf(bounds), err)
}

func withoutSlack(int) float64 { return noSlack }

// expectedOutput is an output with its rule, and with the parts that are not held to it.
type expectedOutput struct {
	*slot
	rule   check.Rule
	unused *gen.NaNTails
}

// addTo adds the elements to a tally, each with its expected value.
func (s expectedOutput) addTo(tally *check.Tally, stored *storedData, slack func(i int) float64) error {
	got, want := s.cursor(), stored.cursor(s.Tensor)
	for i := range s.Count() {
		if !s.unused.Covers(i) {
			tally.AddBits(i, got.bits(i), want.bits(i), slack(i))
		}
	}
	return errorOf(got, want)
}
