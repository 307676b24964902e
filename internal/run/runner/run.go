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
	if call.IsModel() {
		return s.runModel(ctx, call)
	}
	o := s.Library.Find(call.Case.Op)
	if err := plan.Fits(call, s.File.Environment.Info); err != nil {
		return s.record(call, nil, []result.Entry{s.Unrun(call, "", err)}), nil
	}
	options := Survey(o, call, s.File.Environment.Info)
	ranking, tuningNote, tuningWarning := s.applyTuning(call, options, Ranking(options))
	chosen := selected(options, ranking, s.Variant)
	if len(chosen) == 0 {
		return s.record(call, eligibility(options), []result.Entry{s.Unrun(call, "", s.whyNone(o, options))}), nil
	}

	outcomes, err := s.runOptions(ctx, call, chosen)
	for err == nil && s.Variant == "" && len(ranking) > 1 && outcomes[0].fallsBack() {
		warnings := append(outcomes[0].Warnings, fmt.Sprintf("%s gave way to the next variant: %s", outcomes[0].Variant, outcomes[0].Reason))
		ranking, tuningNote = ranking[1:], ""
		others := slices.DeleteFunc(chosen[1:], func(o Option) bool { return o.Variant.Name == ranking[0].Variant.Name })
		chosen = slices.Concat(ranking[:1], others)
		if outcomes, err = s.runOptions(ctx, call, chosen); err == nil {
			outcomes[0].Warnings = append(warnings, outcomes[0].Warnings...)
		}
	}
	var entries []result.Entry
	for _, outcome := range outcomes {
		outcome.Default = len(ranking) > 0 && outcome.Variant == ranking[0].Variant.Name
		if outcome.Default && tuningNote != "" {
			outcome.Notes = append(outcome.Notes, tuningNote)
		} else if outcome.Default && tuningWarning != "" {
			outcome.Warnings = append(outcome.Warnings, tuningWarning)
		}
		if !outcome.Peer {
			outcome.Notes = append(outcome.Notes, caseNotes(o, call)...)
		}
		entries = append(entries, outcome.Entry)
	}
	return s.record(call, eligibility(options), entries), err
}

// whyNone explains a selection that is left with no variant.
func (s *Session) whyNone(o *library.Operator, options []Option) plan.UnfitError {
	if s.Variant != "" && s.Variant != result.AllVariants {
		return plan.UnfitError(fmt.Sprintf("%s has no variant %s", o.Name, s.Variant))
	}
	reason := "no variant can run the case"
	if len(options) > 0 {
		last := options[len(options)-1]
		reason += fmt.Sprintf("; %s %v", last.Variant.Name, last.Err)
	}
	return plan.UnfitError(reason)
}

// runOptions plans the options and runs those that have a plan.
func (s *Session) runOptions(ctx context.Context, call *op.Call, options []Option) ([]outcome, error) {
	outcomes := make([]outcome, len(options))
	var plans []*plan.Plan
	var places []int
	for i, o := range options {
		p, err := plan.Build(o.Request)
		if err != nil {
			outcomes[i].Entry = s.Unrun(call, o.Variant.Name, err)
			continue
		}
		plans, places = append(plans, p), append(places, i)
	}
	ran, err := s.execute(ctx, call, plans, false)
	for i, o := range ran {
		if i < len(places) {
			outcomes[places[i]] = o
		} else {
			outcomes = append(outcomes, o)
		}
	}
	return slices.DeleteFunc(outcomes, func(o outcome) bool { return o.Status == "" }), err
}

// Try checks and times plans in alternation, and keeps them out of the file. A quick time is only good for ranking.
func (s *Session) Try(ctx context.Context, call *op.Call, plans []*plan.Plan, quick bool) ([]result.Entry, error) {
	outcomes, err := s.execute(ctx, call, plans, quick)
	var entries []result.Entry
	for _, o := range outcomes {
		entries = append(entries, o.Entry)
	}
	return entries, err
}
