package runner

import (
	"context"
	"slices"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Replay runs the plans of a case's earlier entries, and adds the new entries
// to the file. A shader that this device cannot take is skipped, not replaced.
func (s *Session) Replay(ctx context.Context, call *op.Call, earlier []*result.Entry) ([]result.Entry, error) {
	if call.IsModel() {
		return s.replayModel(ctx, call, earlier)
	}
	var plans []*plan.Plan
	var skipped []result.Entry
	var offered []result.Eligibility
	for _, e := range earlier {
		if e.Plan != nil {
			offered = append(offered, result.Eligibility{Variant: e.Variant})
		}
		if reason := obstacle(e, call, s.File.Environment.Info); reason != "" {
			skipped = append(skipped, s.Unrun(call, e.Variant, plan.UnfitError(reason)))
		} else {
			plans = append(plans, e.Plan)
		}
	}
	entries, err := s.Try(ctx, call, plans, false)
	entries = append(entries, skipped...)
	for i := range entries {
		entries[i].Default = slices.ContainsFunc(earlier, func(e *result.Entry) bool { return e.Default && e.Variant == entries[i].Variant })
	}
	return s.record(call, offered, entries), err
}

// obstacle says why an earlier entry's shaders cannot run on a device, if they cannot.
func obstacle(e *result.Entry, call *op.Call, d device.Info) string {
	if call.Case.Unsupported != "" {
		return call.Case.Unsupported
	}
	if e.Plan == nil {
		return "the earlier run had no shaders for it: " + e.Reason
	}
	if err := plan.Fits(call, d); err != nil {
		return err.Error()
	}
	return missingFeature(e.Plan, d)
}

func missingFeature(p *plan.Plan, d device.Info) string {
	for _, feature := range p.Features {
		if !d.Has(feature) {
			return "the replayed shaders need the feature " + feature
		}
	}
	return ""
}

// replayModel runs a model's step once for each earlier entry, with the shaders that its calls had then.
func (s *Session) replayModel(ctx context.Context, step *op.Call, earlier []*result.Entry) ([]result.Entry, error) {
	var assignments []*variantAssignment
	var entries []result.Entry
	for _, e := range earlier {
		if err := s.modelObstacle(e, step); err != nil {
			skipped := s.Unrun(step, e.Variant, err)
			skipped.Default = e.Default
			entries = append(entries, skipped)
			continue
		}
		p := &assigner{Session: s, step: step, recorded: map[string]*plan.Plan{}}
		if e.Variant != result.ModelVariant {
			p.wanted = e.Variant
		}
		for _, call := range e.Model.Calls {
			p.recorded[call.Case.Key()] = call.Plan
		}
		assignments = append(assignments, p.assignment())
	}
	ran, err := s.tryAssignments(ctx, step, assignments, nil)
	return s.record(step, nil, append(entries, ran...)), err
}

func (s *Session) modelObstacle(e *result.Entry, step *op.Call) error {
	if e.Model == nil {
		return plan.UnfitError("the earlier run had no shaders for it: " + e.Reason)
	}
	for _, call := range e.Model.Calls {
		if reason := missingFeature(call.Plan, s.File.Environment.Info); reason != "" {
			return plan.UnfitError(reason)
		}
	}
	return s.modelFits(step)
}
