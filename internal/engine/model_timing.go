package engine

import (
	"slices"
	"time"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
)

// longestSubmission is far below the two seconds after which a desktop's watchdog resets the GPU.
const longestSubmission = 250 * time.Millisecond

// runCautiously runs a program of unknown length a few dispatches at a time, and gives the rough nanoseconds of each.
func (h *harness) runCautiously(program gpu.Program) (costs []float64, err error) {
	const atOnce = 6
	err = h.Idle()
	for some := range slices.Chunk(program, atOnce) {
		if err != nil {
			break
		}
		start := time.Now()
		h.Run(some...)
		err = h.Idle()
		each := max(float64(time.Since(start))-h.clock.LatencyNs, 0) / float64(len(some))
		costs = append(costs, slices.Repeat([]float64{each}, len(some))...)
	}
	return costs, err
}

// cut divides a program into submissions. On a fast GPU there is just one.
func cut(program gpu.Program, costs []float64) (submissions []gpu.Program) {
	length := 0.0
	for i, dispatch := range program {
		if length += costs[i]; submissions == nil || length > float64(longestSubmission) {
			submissions, length = append(submissions, nil), costs[i]
		}
		submissions[len(submissions)-1] = append(submissions[len(submissions)-1], dispatch)
	}
	return submissions
}

// cutBench times subjects that may each take several submissions, whose times are then added up.
type cutBench struct {
	device   gpu.Device
	subjects [][]gpu.Program
}

func (b cutBench) Run(passes []timing.Pass) (total timing.Batch, err error) {
	if !slices.ContainsFunc(passes, func(p timing.Pass) bool { return len(b.subjects[p.Subject]) > 1 }) {
		var whole []gpu.Pass
		for _, p := range passes {
			whole = append(whole, gpu.Pass{Calls: slices.Repeat(b.subjects[p.Subject], p.Calls), Timed: true})
		}
		return b.device.Time(whole)
	}
	for _, p := range passes {
		sum := timing.Stamps{Begin: 1, End: 1}
		for _, submission := range slices.Repeat(b.subjects[p.Subject], p.Calls) {
			batch, err := b.device.Time([]gpu.Pass{{Calls: []gpu.Program{submission}, Timed: true}})
			if err != nil {
				return total, err
			}
			if total.Wall += batch.Wall; len(batch.Stamps) > 0 {
				sum.Begin, sum.End = sum.Begin+batch.Stamps[0].Begin, sum.End+batch.Stamps[0].End
			}
		}
		total.Stamps = append(total.Stamps, sum)
	}
	return total, nil
}

func (h *harness) measureCut(effort timing.Effort, subjects [][]gpu.Program) ([]timing.Measurement, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	return h.measure(cutBench{h.Device, subjects}, make([]timing.Subject, len(subjects)), effort)
}

// timeWays times the steps of the ways and of the peer in alternation, and then each way's calls.
func (j *modelJob) timeWays(ways []*way, peer *peerStep) {
	ways = slices.DeleteFunc(slices.Clone(ways), func(w *way) bool { return w.Status != "" || w.Unchecked && !j.TimeUnchecked })
	var outcomes []*protocol.Outcome
	var subjects [][]gpu.Program
	for _, w := range ways {
		if len(w.step.all) == 0 {
			w.Notes = append(w.Notes, "the step needs no dispatch, so there is no time")
		} else {
			outcomes, subjects = append(outcomes, &w.Outcome), append(subjects, cut(w.step.all, w.step.costs))
		}
	}
	if peer != nil && peer.Status == result.Pass {
		outcomes, subjects = append(outcomes, &peer.Outcome), append(subjects, peer.submissions)
	}
	err := j.Catch(func() error {
		measurements, err := j.measureCut(timing.Thorough, subjects)
		for i := 0; i < len(measurements) && err == nil; i++ {
			o, m := outcomes[i], measurements[i]
			s := timing.Summarize(m.SamplesUs)
			o.MedianUs, o.LowUs, o.HighUs, o.SamplesUs = s.Median, s.Low, s.High, m.SamplesUs
			o.Sampling, o.Warnings = &result.Sampling{Timer: m.Timer, Calls: m.Passes * m.Calls, Dropped: m.Dropped}, m.Warnings
			if !o.Peer {
				o.Model.HostUs, err = j.timeHost(subjects[i], s.Median)
			}
		}
		return err
	})
	for _, w := range ways {
		w.settle(err)
	}
	j.eachWay(ways, j.timeCalls)
}

// timeHost gives the mean time to encode and submit a step. Browsers round their
// clocks to as much as a millisecond, so it is the mean of many, on an idle queue each.
func (h *harness) timeHost(submissions []gpu.Program, stepUs float64) (float64, error) {
	const mostSteps, budgetUs = 40, 200e3
	steps := min(int(budgetUs/stepUs)+1, mostSteps)
	var total time.Duration
	for range steps {
		for _, submission := range submissions {
			total += h.TimeHost(submission)
		}
		if err := h.Idle(); err != nil {
			return 0, err
		}
	}
	return float64(total.Microseconds()) / float64(steps), nil
}

// timeCalls runs all the nodes of each call back to back, so that each reads its own weights, as in the step.
func (j *modelJob) timeCalls(w *way) error {
	programs, costs, counts := make([]gpu.Program, len(w.Calls)), make([][]float64, len(w.Calls)), make([]int, len(w.Calls))
	later := w.step.costs
	for i, l := range w.Launches {
		own := w.step.launches[i]
		programs[l.Call], costs[l.Call], later = append(programs[l.Call], own...), append(costs[l.Call], later[:len(own)]...), later[len(own):]
		if !l.Once {
			counts[l.Call]++
		}
	}
	var calls []int
	var subjects [][]gpu.Program
	for call, program := range programs {
		if len(program) > 0 {
			calls, subjects = append(calls, call), append(subjects, cut(program, costs[call]))
		}
	}
	measurements, err := j.measureCut(timing.Quick, subjects)
	for i, m := range measurements {
		w.Model.Calls[calls[i]].MedianUs = timing.Summarize(m.SamplesUs).Median / float64(counts[calls[i]])
	}
	return err
}
