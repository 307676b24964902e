package runner

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// Unrun is the entry of a variant that did not run, or not to its end.
func (s *Session) Unrun(call *op.Call, variant string, cause error) result.Entry {
	e := result.Entry{Status: result.Error, Reason: cause.Error()}
	if plan.IsUnfit(cause) {
		e.Status = result.Skip
	}
	s.describe(&e, call, variant)
	return e
}

func (s *Session) describe(e *result.Entry, call *op.Call, variant string) {
	e.Op, e.Case, e.Variant = call.Case.Op, call.Case.Name, variant
	e.Work = result.Work{Bytes: call.Bytes, Flops: call.Flops, MatrixUnits: call.MatrixUnits}
	e.FloorUs, e.Work.Limit = s.File.Ceilings.Floor(e.Work)
}

// record is the one way in which entries get into the file.
func (s *Session) record(call *op.Call, variants []result.Eligibility, entries []result.Entry) []result.Entry {
	if len(entries) > 0 {
		s.File.Results = append(s.File.Results, entries...)
		origin := result.UserDefined
		if o := s.Library.Find(call.Case.Op); o != nil && o.IsBuiltin() || call.IsModel() {
			origin = result.Builtin
		}
		s.File.Definitions[call.Case.ID()] = result.Definition{Case: call.Case, Origin: origin, Variants: variants}
	}
	return entries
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
	names := slices.AppendSeq(slices.Collect(maps.Keys(call.Case.Tunables)), maps.Keys(call.Case.TunableSpace))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !o.HasTunable(name) {
			notes = append(notes, fmt.Sprintf("no variant has the file's tunable %s", name))
		}
	}
	return notes
}
