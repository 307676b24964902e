package engine

import (
	"cmp"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
)

// againstExpected holds every element to the file's expected data: within the
// file's tolerance, or else within twice the bound.
func (v *verifier) againstExpected(s *slot, rule check.Rule) error {
	if s.Data == nil {
		return nil
	}
	if rule = rule.Twice(); s.Tolerance != nil {
		rule = check.NewRule(s.DType, *s.Tolerance, v.accuracy)
	}
	tally := v.tally(s, rule, "differ from the expected data")
	err := chunks(s.Tensor, func(first, end int) error {
		got, errGot := readChunk(s, first, end)
		slack, errSlack := v.slackOfChunk(s, first, end)
		want := v.files.chunk(s.Tensor, first, end)
		if err := cmp.Or(errGot, errSlack, v.files.err); err != nil {
			return err
		}
		for i := range end - first {
			tally.AddBits(first+i, s.DType.Get(got, i), s.DType.Get(want, i), slack(i))
		}
		return nil
	})
	v.evidence.ExpectedElements += s.Count()
	return cmp.Or(err, v.conclude(tally))
}

func readChunk(s *slot, first, end int) ([]byte, error) {
	return s.buffer.Read(s.DType.Bytes(first), (s.DType.Bytes(end-first)+3)&^3).Wait()
}

// slackOfChunk gives each element's bound from whichever reference covers them all.
func (v *verifier) slackOfChunk(s *slot, first, end int) (func(i int) float64, error) {
	const exact = -1
	truth, bounds := v.truth[s.Name], v.plain[plan.BoundName(s.Name)]
	switch {
	case s.Tolerance != nil:
	case len(truth.elements) == s.Count():
		return func(i int) float64 {
			if e := truth.elements[first+i]; !e.Exact {
				return e.Slack
			}
			return exact
		}, nil
	case bounds != nil:
		data, err := readChunk(bounds, first, end)
		return func(i int) float64 { return bounds.DType.Decode(bounds.DType.Get(data, i)) }, err
	}
	return func(int) float64 { return exact }, nil
}
