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
	if e.Plan == nil {
		return "the earlier run had no shaders for it: " + e.Reason
	}
	if err := plan.Fits(call, d); err != nil {
		return err.Error()
	}
	for _, feature := range e.Plan.Features {
		if !d.Has(feature) {
			return "the replayed shaders need the feature " + feature
		}
	}
	return ""
}
