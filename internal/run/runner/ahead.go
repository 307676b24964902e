package runner

import (
	"slices"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
)

// Expect says which cases Run will be given after the next one, so that the browser can compile them meanwhile.
func (s *Session) Expect(calls []*op.Call) {
	s.expected = calls[:min(len(calls), protocol.TasksAhead)]
}

// stepsAhead plans the expected cases that the engine has not been told of. It is nil where a busy
// compiler would show in the times: on a software adapter, and by the wall clock.
func (s *Session) stepsAhead() []plan.Step {
	env := &s.File.Environment
	if len(s.expected) == 0 || env.Software || s.Timed && env.Timer.Kind != timing.Timestamps {
		return nil
	}
	steps := []plan.Step{}
	for _, call := range s.expected {
		if !call.IsModel() && !slices.Contains(s.announced, call) && plan.Fits(call, env.Info) == nil {
			steps = append(steps, s.likelySteps(call)...)
		}
	}
	s.announced, s.expected = s.expected, nil
	return steps
}

// likelySteps leaves out whatever cannot be planned: the case's own turn will report it.
func (s *Session) likelySteps(call *op.Call) (steps []plan.Step) {
	options := Survey(s.Library.Find(call.Case.Op), call, s.File.Environment.Info)
	ranking, _, _ := s.applyTuning(call, options, Ranking(options))
	for _, o := range selected(options, ranking, s.Variant) {
		if p, err := plan.Build(o.Request); err == nil {
			steps = append(steps, p.AllSteps()...)
		}
	}
	if task, _ := s.task(call, nil); task.Reference != nil {
		steps = append(steps, task.Reference.AllSteps()...)
	}
	return steps
}
