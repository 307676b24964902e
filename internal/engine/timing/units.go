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
	// byWall is set if the device has no timestamps, or none that are fine enough.
	byWall bool
}

// chooseCalls makes a pass as short as its timer allows, since another program's turns on the GPU then miss most passes.
func (c *unitCounter) chooseCalls() error {
	const leastSteps, wallPass, mostCalls = 8, 12e6, 2048
	for c.calls = 2; c.calls < mostCalls; c.calls *= 2 {
		batch, err := c.bench.Run(slices.Repeat([]Pass{{Subject: 1, Calls: c.calls}}, 8))
		if err != nil {
			return err
		}
		shortest := math.Inf(1)
		for _, stamps := range batch.Stamps {
			shortest = min(shortest, stamps.span())
		}
		c.byWall = len(batch.Stamps) == 0 || shortest <= 0 || shortest < leastSteps*step(batch.Stamps)
		if !c.byWall || ns(batch.Wall) >= 8*wallPass {
			break
		}
	}
	return nil
}

// runTogether reports whether some workgroups take about as long as one. Other work on the device
// can only add time, so the shortest of many passes counts, and a slow result is measured once more.
func (c *unitCounter) runTogether(groups int) (bool, error) {
	const halfwayToDouble, rounds = 1.5, 2
	pairs := 12
	if c.byWall {
		pairs = 2
	}
	shortest := map[int]float64{1: math.Inf(1), groups: math.Inf(1)}
	for range rounds {
		passes := slices.Repeat([]Pass{{Subject: 1, Calls: c.calls}, {Subject: groups, Calls: c.calls}}, pairs)
		spans, err := c.spans(passes)
		if err != nil {
			return false, err
		}
		for i, span := range spans {
			if span > 0 {
				shortest[passes[i].Subject] = min(shortest[passes[i].Subject], span)
			}
		}
		if shortest[groups] < halfwayToDouble*shortest[1] {
			return true, nil
		}
	}
	return false, nil
}

func (c *unitCounter) spans(passes []Pass) (spans []float64, err error) {
	if !c.byWall {
		batch, err := c.bench.Run(passes)
		for _, stamps := range batch.Stamps {
			spans = append(spans, stamps.span())
		}
		return spans, err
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
