package engine

import (
	"cmp"
	"errors"
	"math"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// diagnose looks for what may make a right kernel's output differ from its references.
// A kernel that passed its first call and fails a later one has no such excuse.
func (v *verifier) diagnose(err error, s *slot, rule check.Rule) {
	failure, wrong := errors.AsType[*result.Failure](err)
	if !wrong || v.program == nil || v.later || v.guard != check.NaNGuard {
		return
	}
	switch {
	case v.isCut(v.program):
		failure.Diagnosis = &result.Diagnosis{Kind: result.LoopsCut}
	case s.DType.IsFloat():
		failure.Diagnosis = v.roundingDiagnosis(s, rule)
	case v.call.Origin == op.InData:
		failure.Diagnosis = v.tiesDiagnosis(s)
	}
}

func (v *verifier) roundingDiagnosis(s *slot, rule check.Rule) *result.Diagnosis {
	var wanted check.Squares
	if v.visitWanted(s, func(_ int, _, want float64) { wanted.Add(want, want) }) != nil {
		return nil
	}
	misses := check.Misses{Tolerance: rule.Tolerance, Typical: wanted.Typical()}
	if s.Tolerance != nil {
		misses.Tolerance.Abs, misses.Tolerance.Rel = min(rule.Tolerance.Abs, s.Tolerance.Abs), min(rule.Tolerance.Rel, s.Tolerance.Rel)
	}
	overflowsAreOpen := v.sensitivity.overflowsAreOpen(s)
	err := v.visitWanted(s, func(_ int, got, want float64) {
		if !overflowsAreOpen || !math.IsNaN(want) && !math.IsInf(want, 0) {
			misses.Add(got, want)
		}
	})
	diagnosis := misses.Diagnosis(s.DType)
	if err != nil || diagnosis == nil {
		return nil
	}
	hasBounds := v.truth != nil || v.plain[plan.BoundName(s.Name)] != nil
	diagnosis.InDefinition = !hasBounds && s.Tolerance == nil && v.accuracy == nil
	diagnosis.HardValues = v.call.Case.Extreme && !v.madeUp && diagnosis.Tolerance > max(misses.Tolerance.Abs, 1)
	var code string
	for _, step := range v.program.AllSteps() {
		code += step.Code
	}
	diagnosis.Functions = check.InexactFunctions(code)
	return diagnosis
}

func (v *verifier) tiesDiagnosis(s *slot) *result.Diagnosis {
	inputs := v.call.Readers(v.stored.Read)
	for _, input := range v.call.Case.Inputs {
		if input.Count() == 0 {
			continue
		}
		ties := check.NewTies(s.Shape, input.Shape, inputs(input.Name).At)
		if v.visitWanted(s, ties.Add) == nil && ties.Explain() {
			return &result.Diagnosis{Kind: result.TieOrder, Input: input.Name}
		}
	}
	return nil
}

// visitWanted visits the elements of an output, with the value that each of its references has for them.
func (v *verifier) visitWanted(s *slot, visit func(i int, got, want float64)) error {
	var errs [3]error
	if v.truth != nil {
		errs[0] = v.visitSample(s, func(i int, got uint64, want op.Element) { visit(i, s.DType.Decode(got), want.Value) })
	}
	if plain := v.plain[s.Name]; plain != nil {
		errs[1] = visitPairs(s, plain.cursor(), visit)
	}
	if s.Data != nil {
		errs[2] = visitPairs(s, v.stored.cursor(s.Tensor), visit)
	}
	return cmp.Or(errs[:]...)
}
