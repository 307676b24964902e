package runner

import (
	"cmp"
	"context"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// Try checks and times plans in alternation, and keeps them out of the file. A quick time is only good for ranking.
// The peer's entry, if the run has one, comes last. On an error the last entries may be missing.
func (s *Session) Try(ctx context.Context, call *op.Call, plans []*plan.Plan, quick bool) ([]result.Entry, error) {
	if slices.ContainsFunc(plans, (*plan.Plan).RoundsToInt8) {
		return s.tryWithInt8(ctx, call, plans, quick)
	}
	task := s.newTask(call)
	task.Quick = quick
	return s.tryTask(ctx, task, plans, true)
}

// tryTask makes the plans a task's candidates, and sends it.
func (s *Session) tryTask(ctx context.Context, task *protocol.Task, plans []*plan.Plan, withPeer bool) ([]result.Entry, error) {
	if len(plans) == 0 {
		return nil, nil
	}
	call := task.Call
	var unplanned error
	task.References, unplanned = s.references(call, !check.Small(call))
	entrants := lists.Map(plans, func(p *plan.Plan) entrant {
		e := entrant{protocol.Candidate{Plan: p}, unplanned, func(o protocol.Outcome) result.Entry { return s.planEntry(call, p, task.Plain, o) }}
		if !task.Quick {
			e.Sanitizing = s.sanitizing(call, p)
		}
		return e
	})
	if withPeer && s.PeerURL != "" {
		peer, noPeer := s.peer(call)
		entrants = append(entrants, s.peerEntrant(call, peer, cmp.Or(noPeer, unplanned)))
	}
	if unplanned == nil {
		s.workAhead(ctx, task)
	}
	return s.enter(ctx, task, entrants)
}

// newTask has the run's settings, and no candidates yet.
func (s *Session) newTask(call *op.Call) *protocol.Task {
	return &protocol.Task{
		Call: call, URLs: s.dataURLs(call),
		Timed: s.Timed, Cold: s.Cache == result.Cold, TimeUnchecked: s.TimeUnchecked, Dump: s.Dump != nil, OnInterpreter: s.onInterpreter,
	}
}

// references gives a call's ONNX reference if it has one, and else its plain variant if that is wanted.
func (s *Session) references(call *op.Call, wantsPlain bool) (r protocol.References, err error) {
	o := s.Library.Find(call.Case.Op)
	if o.ONNX != nil {
		r.ONNX = &protocol.RuntimeModel{URL: RuntimePath, Name: o.ONNX.Name, CaseModel: onnx.ModelOf(o.Operator, call.Case)}
	} else if wantsPlain {
		r.Plain, err = plan.Reference(o, call, s.device())
	}
	return r, err
}

// dataURLs says where the engine can fetch each data file that a case names.
func (s *Session) dataURLs(call *op.Call) map[string]string {
	urls := map[string]string{}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		if t.Data != nil && t.Data.Kind == gen.File && s.DataURL != nil && urls[t.Data.Path] == "" {
			urls[t.Data.Path] = s.DataURL(t.Data.Path)
		}
	}
	return urls
}

// tryWithInt8 is Try where some plans round to int8. A task has one bound, and plans are timed in turn only within
// a task. So the others first pass the narrow bound by themselves, and then join the task with the wide one.
func (s *Session) tryWithInt8(ctx context.Context, call *op.Call, plans []*plan.Plan, quick bool) ([]result.Entry, error) {
	exact := lists.Except(plans, (*plan.Plan).RoundsToInt8)
	narrow := s.newTask(call)
	narrow.Timed = false
	checked, err := s.tryTask(ctx, narrow, exact, false)
	if err != nil {
		return nil, err
	}
	verdicts := map[*plan.Plan]result.Entry{}
	for i, p := range exact {
		verdicts[p] = checked[i]
	}
	goesOn := func(p *plan.Plan) bool { return p.RoundsToInt8() || s.Timed && verdicts[p].Status == result.Pass }

	wide := s.newTask(call.WithInt8())
	wide.Quick = quick
	later, err := s.tryTask(ctx, wide, lists.Filter(plans, goesOn), true)
	var entries []result.Entry
	for _, p := range plans {
		e := verdicts[p]
		if goesOn(p) {
			if len(later) == 0 {
				return entries, err
			}
			e, later = later[0], later[1:]
		}
		if !p.RoundsToInt8() && e.Status == result.Pass {
			e.Check = verdicts[p].Check
		}
		entries = append(entries, e)
	}
	return append(entries, later...), err
}
