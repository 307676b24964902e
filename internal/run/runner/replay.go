package runner

import (
	"context"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Replay runs the plans of a case's earlier entries, and adds the new entries
// to the file. A shader that this device cannot take is skipped, not replaced.
func (s *Session) Replay(ctx context.Context, call *op.Call, earlier []*result.Entry, plannedFor device.Info) ([]result.Entry, error) {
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
	if d := s.device(); d.SubgroupMin < plannedFor.SubgroupMin || d.SubgroupMax > plannedFor.SubgroupMax {
		for i, e := range entries {
			if e.Status == result.Fail && slices.Contains(featuresOf(&e), device.Subgroups) {
				entries[i].Warnings = append(e.Warnings, fmt.Sprintf("its shaders were planned for subgroups of %d to %d threads, and need not be right on this device's %d to %d",
					plannedFor.SubgroupMin, plannedFor.SubgroupMax, d.SubgroupMin, d.SubgroupMax))
			}
		}
	}
	entries = append(entries, skipped...)
	for i := range entries {
		entries[i].Default = slices.ContainsFunc(earlier, func(e *result.Entry) bool { return e.Default && e.Variant == entries[i].Variant })
	}
	return s.record(call, offered, entries), err
}

// obstacle says why an earlier entry's shaders cannot run on the device, if they cannot.
func (s *Session) obstacle(e *result.Entry, call *op.Call) error {
	switch {
	case call.Case.Unsupported != "":
		return plan.UnfitError(call.Case.Unsupported)
	case call.IsModel() && e.Model == nil, !call.IsModel() && e.Plan == nil:
		return plan.UnfitError("the earlier run had no shaders for it: " + e.Reason)
	}
	if missing := s.device().Lacks(featuresOf(e)); missing != nil {
		return plan.UnfitError("the replayed shaders need the feature " + missing[0])
	}
	if call.IsModel() {
		return s.modelFits(call)
	}
	return plan.Fits(call, s.device())
}

// featuresOf lists what an entry's shaders need.
func featuresOf(e *result.Entry) (features []string) {
	if e.Plan != nil {
		return e.Plan.Features
	}
	if e.Model != nil {
		for _, c := range e.Model.Calls {
			features = append(features, c.Plan.Features...)
		}
	}
	return features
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
