package engine

import (
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// bench runs programs for the sampler. Each subject rotates among its copies.
type bench struct {
	device gpu.Device
	copies [][]gpu.Program
	// evict, if set, runs untimed before every pass that allows it.
	evict gpu.Program
	turn  int
}

func (b *bench) Run(passes []timing.Pass) (timing.Batch, error) {
	var encoded []gpu.Pass
	for _, pass := range passes {
		if b.evict != nil && pass.Apart {
			encoded = append(encoded, gpu.Pass{Calls: []gpu.Program{b.evict}})
		}
		copies, calls := b.copies[pass.Subject], make([]gpu.Program, pass.Calls)
		for i := range calls {
			calls[i] = copies[b.turn%len(copies)]
			b.turn++
		}
		encoded = append(encoded, gpu.Pass{Calls: calls, Timed: true})
	}
	return b.device.Time(encoded)
}

// timeWarm times programs, each on its own buffers again and again.
func (h *harness) timeWarm(effort timing.Effort, programs ...gpu.Program) ([]timing.Measurement, error) {
	b := &bench{device: h.Device}
	for _, program := range programs {
		b.copies = append(b.copies, []gpu.Program{program})
	}
	return h.measure(b, make([]timing.Subject, len(programs)), effort)
}

// time gives each candidate its time. One with nothing to dispatch has none.
func (j *job) time(t *trial, candidates []*candidate) error {
	var held cleanup
	defer held.free()
	b := &bench{device: j.Device}
	var timed []*candidate
	for _, c := range candidates {
		if len(c.instance.program) == 0 {
			c.Notes = append(c.Notes, "the case needs no dispatch, so there is no time")
			continue
		}
		timed, b.copies = append(timed, c), append(b.copies, []gpu.Program{c.instance.program})
	}
	subjects := slices.Repeat([]timing.Subject{{Cold: j.Cold}}, len(timed))
	if j.Cold && len(timed) > 0 {
		if err := t.makeColdCopies(&held, b, timed, subjects); err != nil {
			return err
		}
	}
	effort := timing.Thorough
	if j.Quick {
		effort = timing.Quick
	}
	measurements, err := j.measure(b, subjects, effort)
	if err != nil {
		return err
	}
	for i, c := range timed {
		m := measurements[i]
		s := timing.Summarize(m.SamplesUs)
		c.MedianUs, c.LowUs, c.HighUs, c.SamplesUs = s.Median, s.Low, s.High, m.SamplesUs
		c.Sampling = &result.Sampling{Timer: m.Timer, Calls: m.Passes * m.Calls, Dropped: m.Dropped}
		c.Warnings = append(c.Warnings, m.Warnings...)
		if j.Cold {
			c.Sampling.Copies = len(b.copies[i])
			j.Run(c.instance.program...) // the check that follows looks at the first copy
		}
		if len(c.instance.prepare) > 0 && !j.Quick {
			prepared, err := j.timeWarm(timing.Quick, c.instance.prepare)
			if err != nil {
				return err
			}
			c.PrepareUs = timing.Summarize(prepared[0].SamplesUs).Median
		}
	}
	return nil
}

// makeColdCopies gives each candidate enough copies of its buffers that a call finds
// none of its data in the cache. Where a call touches too little of its buffers
// for that, a sample uses each copy once, after a sweep that empties the cache.
func (t *trial) makeColdCopies(held *cleanup, b *bench, candidates []*candidate, subjects []timing.Subject) error {
	const mostCopies = 256
	// No API tells a cache's size; this is twice that of the largest GPUs.
	cacheBytes, mostBytes := 256<<20, 1<<30
	if t.Info.Software {
		cacheBytes, mostBytes = 64<<20, 256<<20
	}
	footprint := 0
	for _, s := range t.tensors {
		footprint += s.buffer.Size()
	}
	for _, c := range candidates {
		for _, s := range c.instance.scratch {
			footprint += s.buffer.Size()
		}
	}
	needed := 1 + int(math.Ceil(float64(cacheBytes)/max(t.call.Bytes, 1)))
	copies := min(needed, max(mostBytes/footprint, 2), mostCopies)
	for range copies - 1 {
		tensors := slots{}
		for name, s := range t.tensors {
			tensors[name] = t.cloneSlot(held, s)
		}
		for i, c := range candidates {
			in, err := c.bind(held, tensors)
			if err != nil {
				return err
			}
			b.copies[i] = append(b.copies[i], in.program)
		}
	}
	if copies == needed {
		return nil
	}
	if t.clock.Kind == timing.Wall {
		for _, c := range candidates {
			c.Warnings = append(c.Warnings, fmt.Sprintf("partly warm: %d copies do not fill the cache, and the wall clock cannot leave out a sweep", copies))
		}
		return nil
	}
	sweep, _ := t.digestPass(held, t.randomBuffer(held, min(cacheBytes, t.Info.MaxBinding())))
	b.evict = gpu.Program{sweep}
	for i := range subjects {
		subjects[i].MaxCalls = copies
	}
	return nil
}

// randomBuffer makes a buffer of random words, since some GPUs compress regular ones.
func (h *harness) randomBuffer(held *cleanup, size int) *slot {
	s := h.newSlot(held, &casefile.Tensor{DType: tensor.Uint32, Shape: tensor.Shape{size / 4}}, inputGuard)
	recipe, _ := gen.Any(tensor.Uint32).Recipe(tensor.Uint32)
	h.fill(s, recipe)
	return s
}
