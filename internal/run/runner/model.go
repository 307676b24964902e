package runner

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// runModel gives a model's step an entry with the defaults, and one more for each user's variant
// that can take part in it. A variant that is asked for by name has the only entry.
func (s *Session) runModel(ctx context.Context, step *op.Call) ([]result.Entry, error) {
	if err := cmp.Or(s.modelFits(step), nothingToCheck(step)); err != nil {
		e := s.Unrun(step, result.ModelVariant, err)
		e.Default = true
		return s.record(step, nil, []result.Entry{e}), nil
	}
	refused := refusedDefaults{}
	for {
		assignments := s.assignAll(step, refused)
		entrants := lists.Map(assignments, func(a *variantAssignment) entrant { return s.modelEntrant(step, a) })
		if s.PeerURL != "" {
			entrants = append(entrants, s.peerEntrant(step, s.modelPeer(step), nil))
		}
		entries, err := s.enter(ctx, s.newTask(step), entrants)
		if err == nil && refused.add(assignments, entries) {
			continue
		}
		for i := range entries[:min(len(entries), len(assignments))] {
			for _, name := range slices.Sorted(maps.Keys(refused)) {
				entries[i].Warnings = append(entries[i].Warnings, fallbackWarning(name, refused[name]))
			}
		}
		return s.record(step, nil, entries), err
	}
}

// refusedDefaults has the reason for each OP/VARIANT whose experimental shader did not compile.
type refusedDefaults map[string]string

// add takes those at which the assignments ended, and reports whether any is new.
func (r refusedDefaults) add(assignments []*variantAssignment, entries []result.Entry) bool {
	known := len(r)
	for i, a := range assignments {
		e := &entries[i]
		if !e.Cause.OfKind(result.NotCompiled) || e.Cause.Node == nil {
			continue
		}
		if node := e.Cause.Node; a.callOf(node).Plan.Experimental() && node.Variant != a.variant {
			r[node.Op+"/"+node.Variant] = e.Reason
		}
	}
	return len(r) > known
}

// nothingToCheck keeps a step from a pass if nothing in it could fail.
func nothingToCheck(step *op.Call) error {
	isExpected := func(t casefile.Tensor) bool { return t.Data != nil }
	if len(step.Graph.Nodes) > 0 || slices.ContainsFunc(step.Case.Outputs, isExpected) {
		return nil
	}
	return plan.UnfitError("the model runs no kernel and has no expected outputs, so there is nothing to check")
}

// modelFits also spares a software adapter a step that it could not check within the time limit.
func (s *Session) modelFits(step *op.Call) error {
	env := &s.File.Environment
	if err := plan.Fits(step, env.Info); err != nil {
		return err
	}
	for _, use := range graph.Distinct("", step.Graph.Nodes) {
		if err := plan.Fits(use.Call, env.Info); err != nil {
			return fmt.Errorf("node %s (%s): %w", use.Name, use.Operator.Name, err)
		}
	}
	// A user's own model gets the benefit of the doubt, which a preset that includes large ones does not.
	checkedPerSecond := 2e8
	if step.Case.Preset != "" {
		checkedPerSecond = 5e6
	}
	if env.Software && step.Flops > checkedPerSecond*s.Timeout.Seconds() {
		return plan.UnfitError(fmt.Sprintf("a software adapter is not likely to check %.3g operations within the time limit of %v; --timeout raises that", step.Flops, s.Timeout))
	}
	return nil
}

func (s *Session) assignAll(step *op.Call, refused refusedDefaults) []*variantAssignment {
	if result.IsOneVariant(s.Variant) {
		a := s.assign(step, s.Variant, refused)
		if a.err == nil && a.taken == 0 {
			a.err = plan.UnfitError("no node of the model can take the variant " + s.Variant)
		}
		return []*variantAssignment{a}
	}
	assignments := []*variantAssignment{s.assign(step, "", refused)}
	for _, name := range assignments[0].userVariants {
		a := s.assign(step, name, refused)
		if a.err != nil || a.taken > 0 {
			assignments = append(assignments, a)
		}
	}
	return assignments
}

func (s *Session) modelEntrant(step *op.Call, a *variantAssignment) entrant {
	return entrant{protocol.Candidate{Step: &a.Step}, a.err, func(o protocol.Outcome) result.Entry { return s.modelEntry(step, a, o) }}
}
