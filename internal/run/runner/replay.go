package runner

import (
	"context"
	"slices"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Replay runs the plans of a case's earlier entries, and adds the new entries
// to the file. A shader that this device cannot take is skipped, not replaced.
func (s *Session) Replay(ctx context.Context, call *op.Call, earlier []*result.Entry) ([]result.Entry, error) {
	var runnable []*result.Entry
	var skipped []result.Entry
	var offered []result.Eligibility
	for _, e := range earlier {
		if e.Plan != nil {
			offered = append(offered, result.Eligibility{Variant: e.Variant})
		}
		if err := s.obstacle(e, call); err != nil {
			skipped = append(skipped, s.Unrun(call, e.Variant, err))
		} else {
			runnable = append(runnable, e)
		}
	}
	entries, err := s.tryAgain(ctx, call, runnable)
	entries = append(entries, skipped...)
	for i := range entries {
		entries[i].Default = slices.ContainsFunc(earlier, func(e *result.Entry) bool { return e.Default && e.Variant == entries[i].Variant })
	}
	return s.record(call, offered, entries), err
}

// obstacle says why an earlier entry's shaders cannot run on the device, if they cannot.
func (s *Session) obstacle(e *result.Entry, call *op.Call) error {
	var features []string
	switch {
	case call.Case.Unsupported != "":
		return plan.UnfitError(call.Case.Unsupported)
	case call.IsModel() && e.Model != nil:
		for _, c := range e.Model.Calls {
			features = append(features, c.Plan.Features...)
		}
	case !call.IsModel() && e.Plan != nil:
		features = e.Plan.Features
	default:
		return plan.UnfitError("the earlier run had no shaders for it: " + e.Reason)
	}
	if missing := s.device().Lacks(features); missing != nil {
		return plan.UnfitError("the replayed shaders need the feature " + missing[0])
	}
	if call.IsModel() {
		return s.modelFits(call)
	}
	return plan.Fits(call, s.device())
}

// tryAgain runs each entry's plan or, for a model's step, the plans that its calls had.
func (s *Session) tryAgain(ctx context.Context, call *op.Call, earlier []*result.Entry) ([]result.Entry, error) {
	if !call.IsModel() {
		return s.Try(ctx, call, lists.Map(earlier, func(e *result.Entry) *plan.Plan { return e.Plan }), false)
	}
	var entrants []entrant
	for _, e := range earlier {
		p := &assigner{Session: s, step: call, recorded: map[string]*plan.Plan{}}
		if e.Variant != result.ModelVariant {
			p.wanted = e.Variant
		}
		for _, c := range e.Model.Calls {
			p.recorded[c.Case.Key()] = c.Plan
		}
		entrants = append(entrants, s.modelEntrant(call, p.assignment()))
	}
	return s.enter(ctx, s.newTask(call), entrants)
}
