package timing

import (
	"math"
	"slices"
)

// mostUnits is far above any GPU's count, and ends the search on a timer that tells nothing.
const mostUnits = 4096

// CountUnits finds how many workgroups the device runs side by side. A pass's Subject is
// the number of workgroups to dispatch, each of which must keep one unit fully busy.
//
// Time then rises in steps: it stays that of one workgroup until a unit must take two, and
// there it doubles. No noise moves so steep a step, as it would a count from a ratio of rates.
func CountUnits(bench Bench) (int, error) {
	c := unitCounter{bench: bench}
	if err := c.chooseCalls(); err != nil {
		return 0, err
	}
	fit, over := 1, mostUnits+1
	for over > fit+1 {
		groups := min(4*fit, (fit+over)/2)
		if together, err := c.runTogether(groups); err != nil {
			return 0, err
		} else if together {
			fit = groups
		} else {
			over = groups
		}
	}
	return fit, nil
}

type unitCounter struct {
	bench Bench
	calls int
	// byWall is set if the device has no timestamps, or gives spans that cannot be.
	byWall bool
}

// chooseCalls makes a pass long enough for rounded timestamps, or for the wall clock.
func (c *unitCounter) chooseCalls() error {
	const stampedPass, wallPass, mostCalls = 0.5e6, 12e6, 2048
	for c.calls = 16; c.calls < mostCalls; c.calls *= 2 {
		spans, err := c.spans(1, 1)
		if err != nil {
			return err
		}
		if span := slices.Min(spans); span >= wallPass || span >= stampedPass && !c.byWall {
			break
		}
	}
	return nil
}

// runTogether reports whether some workgroups take about as long as one. Other work
// on the device can only add time, so the shortest of several passes counts.
func (c *unitCounter) runTogether(groups int) (bool, error) {
	const halfwayToDouble, rounds = 1.5, 3
	one, many := math.Inf(1), math.Inf(1)
	for range rounds {
		spans, err := c.spans(1, groups, 1, groups, 1)
		if err != nil {
			return false, err
		}
		one, many = min(one, spans[0], spans[2], spans[4]), min(many, spans[1], spans[3])
		// A ratio near a whole number is clear. Any other has met a change of clock or another program.
		if ratio := many / one; math.Abs(ratio-math.Round(ratio)) < 0.15 && spans[1]+spans[3] < 2.2*many {
			break
		}
	}
	return many < halfwayToDouble*one, nil
}

// spans times a pass for each number of workgroups.
func (c *unitCounter) spans(groups ...int) (spans []float64, err error) {
	passes := make([]Pass, len(groups))
	for i, n := range groups {
		passes[i] = Pass{Subject: n, Calls: c.calls}
	}
	if !c.byWall {
		batch, err := c.bench.Run(passes)
		if err != nil {
			return nil, err
		}
		for _, stamps := range batch.Stamps {
			spans = append(spans, stamps.span())
		}
		if c.byWall = len(spans) == 0 || slices.Min(spans) <= 0; !c.byWall {
			return spans, nil
		}
		if err := c.chooseCalls(); err != nil {
			return nil, err
		}
		return c.spans(groups...)
	}
	for _, pass := range passes {
		batch, err := c.bench.Run([]Pass{pass})
		if err != nil {
			return nil, err
		}
		spans = append(spans, ns(batch.Wall))
	}
	return spans, nil
}
