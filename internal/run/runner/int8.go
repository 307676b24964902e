package runner

import (
	"context"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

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
