package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// modelEntry joins what the engine found to what was planned.
func (s *Session) modelEntry(step *op.Call, a *variantAssignment, outcome protocol.Outcome) result.Entry {
	if outcome.Cause != nil && outcome.Cause.Node != nil {
		blamed := a.callOf(outcome.Cause.Node)
		locateMessages(outcome.Cause, blamed.Plan, blamed.Plain)
	}
	e := s.newEntry(step, a.variant, outcome)
	e.Default = a.variant == result.ModelVariant
	if e.Model == nil {
		return e
	}
	e.Model.Tokens = step.Graph.Model.Tokens
	for i, planned := range a.Calls {
		c, p := &e.Model.Calls[i], planned.Plan
		c.Case, c.Variant, c.Plan, c.ShaderHash, c.Work = planned.Call.Case, p.Variant, p, p.Hash(), workOf(planned.Call)
		c.FloorUs, c.Work.Limit = s.File.Ceilings.Floor(c.Work)
		if p.Accuracy != nil && !p.RoundsToInt8() {
			e.Notes = append(e.Notes, fmt.Sprintf("%s %s declares its accuracy: %s", c.Case.ID(), p.Variant, p.Accuracy.Label))
		}
	}
	hash := sha256.New()
	for i, scheduled := range a.Nodes {
		node, call := &e.Model.Nodes[i], &e.Model.Calls[scheduled.Call]
		node.Name, node.Call, node.Replaces = scheduled.Name, scheduled.Call, a.graph.Nodes[i].Replaces
		if !scheduled.Once {
			call.Count++
		}
		hash.Write([]byte(call.ShaderHash))
	}
	e.ShaderHash = hex.EncodeToString(hash.Sum(nil)[:8])
	s.noteOnModel(&e, step, a)
	s.dump(&e, outcome.Dump)
	return e
}

// notesOn gives a function that adds a note to an entry, if the note applies.
func notesOn(e *result.Entry) func(applies bool, format string, args ...any) {
	return func(applies bool, format string, args ...any) {
		if applies {
			e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
		}
	}
}

func (s *Session) noteOnModel(e *result.Entry, step *op.Call, a *variantAssignment) {
	note := notesOn(e)
	note(step.Graph.Shortened != "", "%s", step.Graph.Shortened)
	note(step.Case.Notes != "", "%s", step.Case.Notes)
	generated := step.Graph.Model.Generated
	note(generated > 0, "weights were generated, since the model has no data for %d of them", generated)
	rounding := 0
	for _, node := range a.Nodes {
		if a.Calls[node.Call].Plan.RoundsToInt8() {
			rounding++
		}
	}
	note(rounding > 0, "%d of the %d nodes round their activations to int8, as accuracy_level 4 permits; --without int8 turns that off", rounding, len(a.Nodes))
	note(a.taken > 0, "%s runs %d of the %d nodes", a.variant, a.taken, len(a.graph.Nodes))
	note(a.tuned > 0, "the tuning file decides %d of the %d distinct calls", a.tuned, len(a.Calls))
	note(s.Dump != nil && e.Status == result.Pass, "nothing was dumped, since only a node that fails is")
	note(s.Cache == result.Cold && e.Timed(), "a model runs on its own weights, so a cold cache changes nothing")
	if s.Tuning != nil && a.tuned == 0 {
		e.Warnings = append(e.Warnings, "the tuning file has no choice for any of this model's calls, adapter and browser, so the defaults ran")
	}
	if e.Default {
		e.Notes = append(e.Notes, s.idleKernels(step, a)...)
	}
}

// idleKernels keeps a run of the defaults from passing for a run of the user's kernels.
func (s *Session) idleKernels(step *op.Call, a *variantAssignment) (notes []string) {
	for _, o := range s.Library.Operators {
		isOwn := func(node op.Node) bool { return node.Operator == o.Operator }
		if o.Fusion != nil && !o.IsBuiltin() && !s.NoFusion && !slices.ContainsFunc(a.graph.Nodes, isOwn) {
			notes = append(notes, o.Name+" took no node's place: its graph does not occur, or none of its variants is preferred there")
		}
		if !o.IsBuiltin() || !slices.ContainsFunc(step.Graph.Nodes, isOwn) {
			continue
		}
		for _, v := range o.Variants {
			if v.IsUsers() && !v.IsPlain() && !slices.Contains(a.userVariants, v.Name) {
				notes = append(notes, fmt.Sprintf("%s/%s ran no node: none of the model's calls meets its conditions", o.Name, v.Name))
			}
		}
	}
	return notes
}
