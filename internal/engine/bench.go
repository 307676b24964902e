package engine

import (
	"slices"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/timing"
)

// bench runs programs for the sampler.
type bench struct {
	device   gpu.Device
	subjects []*subject
	// evict, if set, runs untimed before every pass that allows it.
	evict gpu.Program
}

// subject is a kernel on one or more sets of buffers, which its calls take in turn.
type subject struct {
	timing.Subject
	copies []gpu.Program
	// restore has, if the subject is Restored, the program that gives each copy its start.
	restore []gpu.Program
	turn    int
	// pieces is set for a call that is too long for one submission.
	pieces []gpu.Program
}

func (s *subject) add(in *instance) {
	s.copies, s.restore = append(s.copies, in.steps), append(s.restore, in.restore)
}

// newBench has a subject for each program, on its own buffers again and again.
func newBench(d gpu.Device, programs ...gpu.Program) *bench {
	b := &bench{device: d}
	for _, program := range programs {
		b.subjects = append(b.subjects, &subject{copies: []gpu.Program{program}})
	}
	return b
}

func (b *bench) Run(passes []timing.Pass) (timing.Batch, error) {
	if slices.ContainsFunc(passes, func(p timing.Pass) bool { return b.subjects[p.Subject].pieces != nil }) {
		return b.runInPieces(passes)
	}
	var encoded []gpu.Pass
	for _, pass := range passes {
		s, calls := b.subjects[pass.Subject], make([]gpu.Program, pass.Calls)
		var untimed gpu.Program
		for i := range calls {
			calls[i] = s.copies[s.turn]
			if s.Restored {
				untimed = append(untimed, s.restore[s.turn]...)
			}
			s.turn = (s.turn + 1) % len(s.copies)
		}
		if pass.Apart {
			untimed = append(untimed, b.evict...)
		}
		switch {
		case len(untimed) == 0:
		case pass.Apart:
			encoded = append(encoded, gpu.Pass{Calls: []gpu.Program{untimed}})
		default:
			b.device.Run(untimed...) // by the wall clock a submission has one pass, and waits for earlier work
		}
		encoded = append(encoded, gpu.Pass{Calls: calls, Timed: true})
	}
	return b.device.Time(encoded)
}

// runInPieces adds up the times of each pass's submissions.
func (b *bench) runInPieces(passes []timing.Pass) (total timing.Batch, err error) {
	for _, pass := range passes {
		s := b.subjects[pass.Subject]
		pieces := s.pieces
		if pieces == nil {
			pieces = s.copies[:1]
		}
		sum := timing.Stamps{Begin: 1, End: 1}
		for _, piece := range slices.Repeat(pieces, pass.Calls) {
			batch, err := b.device.Time([]gpu.Pass{{Calls: []gpu.Program{piece}, Timed: true}})
			if err != nil {
				return total, err
			}
			total.Wall += batch.Wall
			for _, stamps := range batch.Stamps {
				sum.Begin, sum.End = sum.Begin+stamps.Begin, sum.End+stamps.End
			}
		}
		total.Stamps = append(total.Stamps, sum)
	}
	return total, nil
}

// measureBench times all of a bench's subjects in alternation.
func (h *harness) measureBench(b *bench, effort timing.Effort) ([]timing.Measurement, error) {
	if len(b.subjects) == 0 {
		return nil, nil
	}
	subjects := make([]timing.Subject, len(b.subjects))
	for i, s := range b.subjects {
		subjects[i] = s.Subject
		if s.Restored || b.evict != nil {
			subjects[i].MaxCalls = len(s.copies)
		}
	}
	return h.measure(b, subjects, effort)
}

func (h *harness) timeWarm(effort timing.Effort, programs ...gpu.Program) ([]timing.Measurement, error) {
	return h.measureBench(newBench(h.Device, programs...), effort)
}
