package engine

import (
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
)

// timeSteps divides a call's time among its steps, or gives nil if the timer cannot. A step may count on
// those around it, as one that resets a counter does, so whole calls run, with each step in a pass of its own.
func (h *harness) timeSteps(in *instance, callUs float64) ([]float64, error) {
	const budgetUs, leastCalls, mostCalls = 5e3, 3, 15
	const mostPasses = 2048 // a query set has 4,096 timestamps
	steps := len(in.steps)
	calls := min(max(int(budgetUs/callUs), leastCalls), mostCalls, mostPasses/(steps+1))
	if steps < 2 || calls < leastCalls || !h.clock.Resolves(callUs/float64(steps)) {
		return nil, nil
	}
	var passes []gpu.Pass
	for range calls {
		if len(in.restore) > 0 {
			passes = append(passes, gpu.Pass{Calls: []gpu.Program{in.restore}})
		}
		for _, step := range in.steps {
			passes = append(passes, gpu.Pass{Calls: []gpu.Program{{step}}, Timed: true})
		}
	}
	batch, err := h.Time(passes)
	if err != nil {
		return nil, err
	}
	return timing.Apportion(callUs, batch.Stamps, steps), nil
}
