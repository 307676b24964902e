package engine

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// verifier looks at all that one call left behind. A wrong kernel gives a *result.Failure.
type verifier struct {
	*references
	outputs, scratch []*slot
	accuracy         *manifest.Accuracy
	// program, if set, is the kernel's. A failure then gets its diagnosis.
	program *program.Program
	// later is set for the call that starts from check.LaterPoison.
	later bool
	// ofPlain is set while plain itself is checked as the reference.
	ofPlain bool

	evidence result.Check
}

func (v *verifier) verify() error {
	// Inputs come first: a change to one spoils the outputs too, and is the cause.
	if err := v.inputsIntact(); err != nil {
		return err
	}
	for _, s := range v.outputs {
		rule := check.RuleFor(v.call, s.DType, v.accuracy)
		if err := v.againstAll(s, rule); err != nil {
			v.diagnose(err, s, rule)
			return err
		}
	}
	return checkGuards(slices.Concat(v.outputs, v.scratch))
}

func (v *verifier) againstAll(s *slot, rule check.Rule) error {
	sampled := v.againstFloat64(s, rule)
	if v.ofPlain || sampled != nil && (!isFailure(sampled) || v.plain == nil) {
		return sampled
	}
	if v.plainFault != nil {
		return cmp.Or(sampled, v.plainFault)
	}
	// Plain sees every element, so its count and map are worth having even after a failure.
	if err := cmp.Or(v.againstPlain(s, rule), sampled); err != nil {
		return err
	}
	return v.againstExpected(s, v.accuracy)
}

func (v *verifier) againstFloat64(s *slot, rule check.Rule) error {
	truth, ok := v.truth[s.Name]
	if !ok {
		return nil
	}
	fault := result.WrongElements
	if len(truth.indices) < s.Count() {
		fault = result.WrongSamples
	}
	tally := v.newTally(s, rule, fault)
	tally.InputSensitivity = v.sensitivity.of(s)
	err := v.visitSample(s, func(i int, got uint64, want op.Element) {
		tally.Add(i, got, want)
		if s.Data == nil && s.overTolerance(got, want.Value) {
			v.evidence.OverFileTolerance++
		}
	})
	v.evidence.Float64Elements += len(truth.indices)
	return cmp.Or(err, v.conclude(tally))
}

// overTolerance reports whether an element is outside the case file's tolerance, if it gives one.
func (s *slot) overTolerance(got uint64, want float64) bool {
	if s.Tolerance == nil {
		return false
	}
	rounded := op.Element{Value: s.DType.Decode(s.DType.Encode(want)), Exact: true}
	return check.Rule{DType: s.DType, Tolerance: *s.Tolerance}.Share(got, rounded) > 1
}

func (v *verifier) newTally(s *slot, rule check.Rule, fault result.FaultKind) *check.Tally {
	poison := check.Poison
	if v.later {
		poison = check.LaterPoison(s.DType)
	}
	return check.NewTally(s.Tensor, rule, poison, fault)
}

func (v *verifier) conclude(tally *check.Tally) error {
	if failure := tally.Failure(); failure != nil {
		return cmp.Or(v.sensitivity.err, error(failure))
	}
	v.evidence.RelativeError = max(v.evidence.RelativeError, tally.Squares.RelativeError())
	v.evidence.WorstShare = max(v.evidence.WorstShare, tally.Worst)
	return nil
}
