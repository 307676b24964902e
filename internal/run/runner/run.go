package runner

import (
	"context"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Run gives a case its entries, one for each variant that the options select,
// and adds them to the file. An error means that the run cannot go on: the
// context ended, or no device could be had again.
func (s *Session) Run(ctx context.Context, call *op.Call) ([]result.Entry, error) {
	if call.Recording() != nil {
		return s.runRecording(ctx, call)
	}
	if call.IsModel() {
		return s.runModel(ctx, call)
	}
	o := s.Library.Find(call.Case.Op)
	if err := plan.Fits(call, s.device()); err != nil {
		return s.record(call, nil, []result.Entry{s.Unrun(call, "", err)}), nil
	}
	options := Survey(o, call, s.device())
	ranking, tuningNote, tuningWarning := s.applyTuning(call, options, Ranking(options))
	chosen := selected(options, ranking, s.Variant)
	if len(chosen) == 0 {
		entries, err := s.addInterpreted(ctx, call, options, []result.Entry{s.Unrun(call, "", s.whyNone(o, options))})
		return s.record(call, eligibility(options), entries), err
	}

	entries, err := s.runOptions(ctx, call, chosen)
	for err == nil && s.Variant == "" && len(ranking) > 1 && fallsBack(&entries[0]) {
		warnings := append(entries[0].Warnings, fallbackWarning(entries[0].Variant, entries[0].Reason))
		ranking, tuningNote = ranking[1:], ""
		others := slices.DeleteFunc(chosen[1:], func(o Option) bool { return o.Variant.Name == ranking[0].Variant.Name })
		chosen = slices.Concat(ranking[:1], others)
		entries, err = s.runOptions(ctx, call, chosen)
		if err == nil {
			entries[0].Warnings = append(warnings, entries[0].Warnings...)
		}
	}
	if err == nil {
		entries, err = s.addInterpreted(ctx, call, options, entries)
	}
	for i := range entries {
		e := &entries[i]
		e.Default = len(ranking) > 0 && e.Variant == ranking[0].Variant.Name
		if e.Default && tuningNote != "" {
			e.Notes = append(e.Notes, tuningNote)
		} else if e.Default && tuningWarning != "" {
			e.Warnings = append(e.Warnings, tuningWarning)
		}
		if !e.Peer {
			e.Notes = append(e.Notes, caseNotes(o, call)...)
		}
	}
	return s.record(call, eligibility(options), entries), err
}

// fallsBack says whether a default with this entry leaves the case to the next variant. The WGSL of
// an experimental feature moves, and some limits of a device show only once the steps are planned.
func fallsBack(e *result.Entry) bool {
	return e.Cause.OfKind(result.NotCompiled) && e.Plan.Experimental() || e.Cause.OfKind(result.Unfit) && e.Plan == nil
}

func fallbackWarning(variant, reason string) string {
	return fmt.Sprintf("%s gave way to the next variant: %s", variant, reason)
}

// whyNone explains a selection that is left with no variant.
func (s *Session) whyNone(o *library.Operator, options []Option) plan.UnfitError {
	if result.IsOneVariant(s.Variant) {
		return plan.UnfitError(fmt.Sprintf("%s has no variant %s", o.Name, s.Variant))
	}
	reason := "no variant can run the case"
	if len(options) > 0 {
		last := options[len(options)-1]
		reason += fmt.Sprintf("; %s %v", last.Variant.Name, last.Err)
	}
	return plan.UnfitError(reason)
}

// runOptions plans the options and runs those that have a plan. Their entries keep the options' order.
func (s *Session) runOptions(ctx context.Context, call *op.Call, options []Option) ([]result.Entry, error) {
	var plans []*plan.Plan
	unplanned := make([]error, len(options))
	for i, o := range options {
		p, err := plan.Build(o.Request)
		if err != nil {
			unplanned[i] = err
			continue
		}
		plans = append(plans, p)
	}
	entries, err := s.Try(ctx, call, plans, false)
	for i, why := range unplanned {
		if why != nil {
			entries = slices.Insert(entries, min(i, len(entries)), s.Unrun(call, options[i].Variant.Name, why))
		}
	}
	return entries, err
}
