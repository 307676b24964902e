package runner

import (
	"context"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// Expect says which cases Run will be given after the next one, so that their shaders and
// their float64 elements can be made ready meanwhile.
func (s *Session) Expect(calls []*op.Call) {
	s.expected = calls[:min(len(calls), protocol.TasksAhead)]
}

// mostStepsAhead is the number of shaders after which a task takes on no further case, and half of all that it may start.
// Many more would hold up its own work.
const mostStepsAhead = 8

// preparation is the work for a case that need not wait for its turn.
type preparation struct {
	done   chan struct{}
	truths check.Truths
}

// workAhead completes a task with what was prepared for it, and begins on the expected cases. It does not
// where a busy CPU would show in the times: on a software adapter, and by the wall clock.
func (s *Session) workAhead(ctx context.Context, task *protocol.Task) {
	call := task.Call
	env, own := &s.File.Environment, s.prepare(call)
	maps.DeleteFunc(s.prepared, func(other *op.Call, _ *preparation) bool { return other != call && !slices.Contains(s.expected, other) })
	if len(s.expected) > 0 && !env.Software && (!s.Timed || env.Timer.Kind == timing.Timestamps) {
		task.Ahead = []program.Command{}
		for _, next := range s.expected {
			if len(task.Ahead) < mostStepsAhead && s.prepared[next] == nil && !next.IsModel() && plan.Fits(next, env.Info) == nil {
				s.prepare(next)
				task.Ahead = append(task.Ahead, s.likelySteps(next)...)
			}
		}
		task.Ahead = task.Ahead[:min(len(task.Ahead), 2*mostStepsAhead)]
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	select {
	case <-own.done:
		task.Truths = own.truths
	case <-ctx.Done(): // the engine then has the same work, and can be stopped
	}
}

// prepare starts to compute a call's float64 elements, unless that has been done.
func (s *Session) prepare(call *op.Call) *preparation {
	if s.prepared == nil {
		s.prepared = map[*op.Call]*preparation{}
	}
	if s.prepared[call] == nil {
		p, contract := &preparation{done: make(chan struct{})}, s.Library.Find(call.Case.Op).Operator
		s.prepared[call] = p
		go func() {
			defer close(p.done)
			defer func() { _ = recover() }() // the engine meets the same fault, and makes it the case's error
			if s.ComputeTruths {
				p.truths = check.ComputeTruths(contract, call)
			}
		}()
	}
	return s.prepared[call]
}

// likelySteps leaves out whatever cannot be planned: the case's own turn will report it.
func (s *Session) likelySteps(call *op.Call) (steps []program.Command) {
	options := Survey(s.Library.Find(call.Case.Op), call, s.device())
	ranking, _, _ := s.applyTuning(call, options, Ranking(options))
	for _, o := range selected(options, ranking, s.Variant) {
		if p, err := plan.Build(o.Request); err == nil {
			steps = append(steps, p.AllSteps()...)
		}
	}
	references, _ := s.references(call, !check.Small(call))
	if references.Plain != nil {
		steps = append(steps, references.Plain.AllSteps()...)
	}
	return steps
}
