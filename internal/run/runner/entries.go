package runner

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
)

// Unrun is the entry of a variant that did not run, or not to its end.
func (s *Session) Unrun(call *op.Call, variant string, cause error) result.Entry {
	return s.newEntry(call, variant, endedBy(cause))
}

// newEntry adds to an outcome what only the runner knows, and its words.
func (s *Session) newEntry(call *op.Call, variant string, outcome protocol.Outcome) result.Entry {
	e := outcome.Entry
	e.Op, e.Case, e.Variant, e.Work = call.Case.Op, call.Case.Name, variant, workOf(call)
	if outcome.LeastBytes != nil {
		e.Work.Bytes = *outcome.LeastBytes
	}
	e.FloorUs, e.Work.Limit = s.File.Ceilings.Floor(e.Work)
	wording.Complete(&e)
	return e
}

func workOf(call *op.Call) result.Work {
	return result.Work{Bytes: call.Bytes, Flops: call.Flops, MatrixUnits: call.MatrixUnits, Int8: call.HasInt8Rate()}
}

func (s *Session) planEntry(call *op.Call, p, plain *plan.Plan, outcome protocol.Outcome) result.Entry {
	locateMessages(outcome.Cause, p, plain)
	e := s.newEntry(call, p.Variant, outcome)
	e.Plan, e.ShaderHash = p, p.Hash()
	s.addCaveats(&e, call)
	s.dump(&e, outcome.Dump)
	return e
}

func (s *Session) peerEntrant(call *op.Call, model *protocol.RuntimeModel, unplanned error) entrant {
	return entrant{protocol.Candidate{Peer: model}, unplanned, func(outcome protocol.Outcome) result.Entry {
		outcome.LeastBytes, outcome.Peer = nil, true // its rate is of the operator's count, as ours is by default
		return s.newEntry(call, onnx.Variant, outcome)
	}}
}

// locateMessages gives a compiler's messages the lines of the author's own files.
func locateMessages(cause *result.Cause, p, plain *plan.Plan) {
	if cause.OfKind(result.ReferenceNotCompiled) {
		p = plain
	} else if !cause.OfKind(result.NotCompiled) {
		return
	}
	steps := p.AllSteps()
	for i := range cause.Messages {
		m := &cause.Messages[i]
		origin := steps[m.Step].Origin(m.CodeLine)
		m.File, m.Line = origin.File, origin.Line
	}
}

// dump hands over an entry's tensors, if it has any. The verdict stands even if they are lost.
func (s *Session) dump(e *result.Entry, d *protocol.Dump) {
	if d == nil || s.Dump == nil {
		return
	}
	if d.Missing != "" {
		e.Warnings = append(e.Warnings, "nothing was dumped: "+d.Missing)
	} else if err := s.Dump(e, d); err != nil {
		e.Warnings = append(e.Warnings, fmt.Sprintf("the dump failed: %v", err))
	}
}

// record is the one way in which entries get into the file. It returns them as they lie there.
func (s *Session) record(call *op.Call, variants []result.Eligibility, entries []result.Entry) []result.Entry {
	if len(entries) > 0 {
		s.File.Results = append(s.File.Results, entries...)
		origin := result.UserDefined
		if o := s.Library.Find(call.Case.Op); o != nil && o.IsBuiltin() || call.IsModel() {
			origin = result.Builtin
		}
		s.File.Definitions[call.Case.ID()] = result.Definition{Case: call.Case, Origin: origin, Variants: variants}
	}
	return slices.Clip(s.File.Results[len(s.File.Results)-len(entries):])
}

func eligibility(options []Option) []result.Eligibility {
	var list []result.Eligibility
	for _, o := range options {
		e := result.Eligibility{Variant: o.Variant.Name, Preferred: o.Preferred}
		if o.Err != nil {
			e.Reason = o.Err.Error()
		}
		list = append(list, e)
	}
	return list
}

// caseNotes are the facts about a case that a reader of its rates should know.
func caseNotes(o *library.Operator, call *op.Call) (notes []string) {
	const wide = 1.5
	for _, m := range call.Case.Metrics {
		counted, unit := call.Bytes, "bytes"
		if m.Type != casefile.Bandwidth {
			counted, unit = call.Flops, "operations"
		}
		if m.Value > wide*counted || counted > wide*m.Value {
			notes = append(notes, fmt.Sprintf("the file declares %.0f %s a call; rates use the operator's count, %.0f", m.Value, unit, counted))
		}
	}
	for _, name := range lists.SortedSet(slices.Collect(maps.Keys(call.Case.Tunables)), slices.Collect(maps.Keys(call.Case.TunableSpace))) {
		if !o.HasTunable(name) {
			notes = append(notes, fmt.Sprintf("no variant has the file's tunable %s", name))
		}
	}
	return notes
}
