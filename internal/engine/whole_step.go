package engine

import (
	"errors"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// wholeStep is a step of a model, of a recording or of the peer, as one program on its way to a verdict.
type wholeStep struct {
	verdict
	// nodes has the verdict on each node so far.
	nodes []result.ModelNode
	bound *instance
	// parts divide the commands among the nodes. The peer has none.
	parts []stepPart
	// costed is known once the step has run.
	costed costedProgram
}

// stepPart is the commands from first up to end. Their time adds to that of a distinct call, unless that is -1.
type stepPart struct{ call, first, end int }

// nodeError is what ended a step at one of its nodes.
type nodeError struct {
	error
	node int
}

func (e nodeError) Unwrap() error { return e.error }

func (s *wholeStep) whole() *wholeStep { return s }

// stepCandidate is a wholeStep with whatever its checks need.
type stepCandidate interface{ whole() *wholeStep }

// addPart appends a node's commands to the step's program.
func (s *wholeStep) addPart(p *program.Program, call int, commands []program.Command) {
	s.parts = append(s.parts, stepPart{call, len(p.Steps), len(p.Steps) + len(commands)})
	p.Steps = append(p.Steps, commands...)
}

func (s *wholeStep) commandsOf(part int) gpu.Program {
	return s.bound.steps[s.parts[part].first:s.parts[part].end]
}

func (s *wholeStep) bind(k *compiled, held *cleanup, tensors slots) (err error) {
	if _, err := k.ready(); err != nil {
		return err
	}
	if s.bound, err = k.bind(held, tensors); err != nil {
		return err
	}
	for _, t := range s.bound.tensors {
		s.Model.GPUBytes += t.Bytes()
	}
	return nil
}

// untimedModel has room for the times of so many distinct calls.
func (s *wholeStep) untimedModel(calls int) *result.Model {
	return &result.Model{Calls: make([]result.ModelCall, calls), Nodes: s.nodes}
}

// runStages takes the candidates that are still open through one stage after another.
func runStages[C stepCandidate](h *harness, task *protocol.Task, candidates []C, stages ...func(C) error) {
	for _, stage := range stages {
		for _, c := range candidates {
			if c.whole().isOpen() {
				c.whole().endWithError(h.catchOutOfMemory(task, func() error { return stage(c) }))
			}
		}
	}
}

// catchOutOfMemory is Catch, and makes a skip of a device that has too little memory.
func (h *harness) catchOutOfMemory(task *protocol.Task, f func() error) error {
	before, _ := h.Allocated()
	err := h.Catch(f)
	if !errors.Is(err, gpu.ErrOutOfMemory) {
		return err
	}
	c := task.Call.Case
	needed := lists.Sum(slices.Concat(c.Inputs, c.Outputs, c.Outputs), func(t casefile.Tensor) int { return t.Bytes() })
	_, peak := h.Allocated()
	return &result.Cause{Kind: result.OutOfMemory, NeededBytes: max(needed, peak), HeldBytes: before}
}

// timeWholeSteps times the steps in alternation, each on what the last one left, and then each one's calls.
func (h *harness) timeWholeSteps(task *protocol.Task, steps []*wholeStep) {
	var timed []*wholeStep
	b := &bench{device: h.Device}
	for _, s := range steps {
		switch {
		case !s.deservesTime(task):
		case len(s.costed.commands) == 0:
			s.Notes = append(s.Notes, "the step needs no dispatch, so there is no time")
		default:
			timed, b.subjects = append(timed, s), append(b.subjects, s.costed.subject())
		}
	}
	var measurements []timing.Measurement
	err := h.Catch(func() (err error) {
		measurements, err = h.measureBench(b, timing.Thorough)
		return err
	})
	runStages(h, task, timed, func(s *wholeStep) error {
		if err != nil {
			return err
		}
		s.setTime(measurements[slices.Index(timed, s)])
		return h.timeCalls(s)
	})
}

// timeCalls times the host's work, and then all the nodes of each call back to back, so that each reads its own weights, as in the step.
func (h *harness) timeCalls(s *wholeStep) (err error) {
	if s.parts == nil {
		return nil
	}
	if s.Model.HostUs, err = h.timeHost(s.costed, s.MedianUs); err != nil {
		return err
	}
	timed := lists.Filter(s.parts, func(p stepPart) bool { return p.call >= 0 && p.first < p.end })
	slices.SortStableFunc(timed, func(a, b stepPart) int { return a.call - b.call })
	calls := lists.GroupBy(timed, func(p stepPart) int { return p.call })
	b := &bench{device: h.Device}
	for _, parts := range calls {
		var all costedProgram
		for _, p := range parts {
			all.commands = append(all.commands, s.costed.commands[p.first:p.end]...)
			all.costs = append(all.costs, s.costed.costs[p.first:p.end]...)
		}
		b.subjects = append(b.subjects, all.subject())
	}
	measurements, err := h.measureBench(b, timing.Quick)
	for i, measured := range measurements {
		s.Model.Calls[calls[i][0].call].MedianUs = timing.Summarize(measured.SamplesUs).Median / float64(len(calls[i]))
	}
	return err
}
