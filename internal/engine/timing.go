package engine

import (
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// callTimer times the candidates for one call.
type callTimer struct {
	*operands
	task *protocol.Task
}

// time gives each candidate its time. One with nothing to dispatch has none.
func (t callTimer) time(candidates []*candidate) error {
	var held cleanup
	defer held.free()
	b := &bench{device: t.Device}
	var timed []*candidate
	for _, c := range candidates {
		if len(c.instance.steps) == 0 {
			c.Notes = append(c.Notes, "the case needs no dispatch, so there is no time")
			continue
		}
		s, err := t.newSubject(&held, c)
		if err != nil {
			return err
		}
		timed, b.subjects = append(timed, c), append(b.subjects, s)
	}
	if t.task.Cold && len(timed) > 0 {
		if err := t.makeColdCopies(&held, b, timed); err != nil {
			return err
		}
	}
	effort := timing.Thorough
	if t.task.Quick {
		effort = timing.Quick
	}
	measurements, err := t.measureBench(b, effort)
	if err != nil {
		return err
	}
	for i, c := range timed {
		c.setTime(measurements[i])
		if copies := len(b.subjects[i].copies); copies > 1 {
			c.Sampling.Copies = copies
			t.Run(c.instance.call()...) // the check that follows looks at the first copy
		}
		if err := t.timeParts(c); err != nil {
			return err
		}
	}
	return nil
}

// timeParts adds the times of a candidate's steps, and of its preparation.
func (t callTimer) timeParts(c *candidate) (err error) {
	if t.task.Quick {
		return nil
	}
	if !t.task.Cold && !c.isPeer() {
		c.StepsUs, err = t.timeSteps(c.instance, c.MedianUs)
	}
	if err != nil || len(c.instance.prepare) == 0 {
		return err
	}
	prepared, err := t.timeWarm(timing.Quick, c.instance.prepare)
	if err == nil {
		c.PrepareUs = timing.Summarize(prepared[0].SamplesUs).Median
	}
	return err
}

// mostCopies limits the sets of buffers among which a subject's calls take turns.
const mostCopies = 256

// newSubject sets a candidate up for timing. One that uses up its start gets copies of the started
// tensors, so that a pass can hold many calls, but no more than a cache can keep warm.
func (t callTimer) newSubject(held *cleanup, c *candidate) (*subject, error) {
	const warmBytes = 32 << 20
	in, s := c.instance, &subject{Subject: timing.Subject{Cold: t.task.Cold}}
	s.add(in)
	if len(in.started) == 0 {
		return s, nil
	}
	use, err := t.studyStart(in, t.outputs)
	if err != nil {
		return nil, err
	}
	if least := use.leastBytes(t.call); least < t.call.Bytes {
		c.LeastBytes = &least
		c.Notes = append(c.Notes, fmt.Sprintf("its start is outside the time, so %.0f of the operator's %.0f bytes must move", least, t.call.Bytes))
	}
	s.Restored = !use.repeatable && in.of != nil
	if !s.Restored || s.Cold {
		return s, nil
	}
	bytes := lists.Sum(in.started, func(started started) int { return started.buffer.Size() })
	for len(s.copies) < min(warmBytes/bytes, mostCopies) {
		another, err := t.withOwnStart(held, in)
		if err != nil {
			return nil, err
		}
		s.add(another)
	}
	return s, nil
}

// makeColdCopies gives each candidate enough copies of its buffers that a call finds
// none of its data in the cache. Where a call touches too little of its buffers
// for that, a sample uses each copy once, after a sweep that empties the cache.
func (t callTimer) makeColdCopies(held *cleanup, b *bench, candidates []*candidate) error {
	// No API tells a cache's size; this is twice that of the largest GPUs.
	cacheBytes, mostBytes := t.sizeFor(256<<20, 64<<20), t.sizeFor(1<<30, 256<<20)
	footprint, touched := 0, t.call.Bytes
	for _, s := range t.tensors {
		footprint += s.buffer.Size()
	}
	for _, c := range candidates {
		for _, s := range c.instance.scratch {
			footprint += s.buffer.Size()
		}
		if c.LeastBytes != nil {
			touched = min(touched, *c.LeastBytes)
		}
	}
	needed := 1 + int(math.Ceil(float64(cacheBytes)/max(touched, 1)))
	copies := min(needed, max(mostBytes/footprint, 2), mostCopies)
	for range copies - 1 {
		tensors := slots{}
		for name, s := range t.tensors {
			tensors[name] = t.cloneSlot(held, s)
		}
		for i, c := range candidates {
			in, err := c.kernel.bind(held, tensors)
			if err != nil {
				return err
			}
			t.Run(in.restore...)
			b.subjects[i].add(in)
		}
	}
	// Restoring a start brings it into the cache.
	if copies == needed && !slices.ContainsFunc(b.subjects, func(s *subject) bool { return s.Restored }) {
		return nil
	}
	if t.clock.Kind == timing.Wall {
		for _, c := range candidates {
			c.Warnings = append(c.Warnings, fmt.Sprintf("partly warm: %d copies do not keep the data out of the cache, and the wall clock cannot leave out a sweep", copies))
		}
		return nil
	}
	sweep, _ := t.digestPass(held, t.randomBuffer(held, min(cacheBytes, t.Info.MaxBinding())))
	b.evict = gpu.Program{sweep}
	return nil
}

// randomBuffer makes a buffer of random words, since some GPUs compress regular ones.
func (h *harness) randomBuffer(held *cleanup, size int) *slot {
	s := h.newSlot(held, &casefile.Tensor{DType: tensor.Uint32, Shape: tensor.Shape{size / 4}}, inputGuard)
	recipe, _ := gen.Any(tensor.Uint32).Recipe(tensor.Uint32)
	h.fill(s, recipe)
	return s
}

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
