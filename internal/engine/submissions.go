package engine

import (
	"slices"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
)

// longestSubmission is far below the two seconds after which a desktop's watchdog resets the GPU.
const longestSubmission = 250 * time.Millisecond

// costedProgram has a rough time in nanoseconds for each of its commands.
type costedProgram struct {
	commands gpu.Program
	costs    []float64
}

// runCautiously runs a program of unknown length a few commands at a time, and so learns their costs.
func (h *harness) runCautiously(commands gpu.Program) (costedProgram, error) {
	const atOnce = 6
	p := costedProgram{commands: commands}
	if err := h.Idle(); err != nil {
		return p, err
	}
	for some := range slices.Chunk(commands, atOnce) {
		start := time.Now()
		h.Run(some...)
		if err := h.Idle(); err != nil {
			return p, err
		}
		each := max(float64(time.Since(start))-h.clock.LatencyNs, 0) / float64(len(some))
		p.costs = append(p.costs, slices.Repeat([]float64{each}, len(some))...)
	}
	return p, nil
}

// submissions cuts a program into pieces. On a fast GPU there is just one.
func (p costedProgram) submissions() (pieces []gpu.Program) {
	length := 0.0
	for i, command := range p.commands {
		length += p.costs[i]
		if pieces == nil || length > float64(longestSubmission) {
			pieces, length = append(pieces, nil), p.costs[i]
		}
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], command)
	}
	return pieces
}

func (p costedProgram) subject() *subject {
	s := &subject{copies: []gpu.Program{p.commands}}
	if pieces := p.submissions(); len(pieces) > 1 {
		s.pieces = pieces
	}
	return s
}

// timeHost gives the mean time to encode and submit a program. Browsers round their
// clocks to as much as a millisecond, so it is the mean of many, on an idle queue each.
func (h *harness) timeHost(p costedProgram, gpuUs float64) (float64, error) {
	const mostRuns, budgetUs = 40, 200e3
	runs, pieces := min(int(budgetUs/gpuUs)+1, mostRuns), p.submissions()
	var total time.Duration
	for range runs {
		for _, piece := range pieces {
			total += h.TimeHost(piece)
		}
		if err := h.Idle(); err != nil {
			return 0, err
		}
	}
	return float64(total.Microseconds()) / float64(runs), nil
}
