package engine

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
)

// noSlack marks an exact element, as all are that have no bounds.
const noSlack = -1

// expectedRule is the file's tolerance, or else twice the bound.
func (t *trial) expectedRule(s *slot, accuracy *manifest.Accuracy) check.Rule {
	if s.Tolerance != nil {
		return check.NewRule(s.DType, *s.Tolerance, accuracy)
	}
	return check.RuleFor(t.call, s.DType, accuracy).Twice()
}

// againstExpected holds every element to the file's expected data.
func (v *verifier) againstExpected(s *slot, accuracy *manifest.Accuracy) error {
	if s.Data == nil {
		return nil
	}
	tally := v.tally(s, v.expectedRule(s, accuracy), "differ from the expected data")
	orBound := s.Tolerance != nil && s.Tolerance.OrBound
	if orBound { // an element within the tolerance then counts as exact
		tally = v.tally(s, check.RuleFor(v.call, s.DType, accuracy).Twice(), "differ from the expected data")
	}
	tolerated := v.expectedRule(s, accuracy)
	err := chunks(s.Tensor, func(first, end int) error {
		got, errGot := readChunk(s, first, end)
		slack, errSlack := v.slackOfChunk(s, first, end)
		want := v.files.chunk(s.Tensor, first, end)
		if err := cmp.Or(errGot, errSlack, v.files.err); err != nil {
			return err
		}
		for i := range end - first {
			gotBits, wantBits := s.DType.Get(got, i), s.DType.Get(want, i)
			if orBound && s.DType.IsFloat() && tolerated.Share(gotBits, check.Stored(s.DType, wantBits, noSlack)) <= 1 {
				gotBits = wantBits
			}
			tally.AddBits(first+i, gotBits, wantBits, slack(i))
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
	switch truth := v.truth[s.Name]; {
	case s.Tolerance != nil && !s.Tolerance.OrBound:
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

// readSlack reads a chunk of plain's bounds, which may be nil.
func readSlack(bounds *slot, first, end int) (func(i int) float64, error) {
	if bounds == nil {
		return func(int) float64 { return noSlack }, nil
	}
	data, err := readChunk(bounds, first, end)
	return func(i int) float64 {
		if slack := bounds.DType.Decode(bounds.DType.Get(data, i)); !math.IsNaN(slack) {
			return slack
		}
		return noSlack
	}, err
}
