package engine

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// weakOutputs are those on whose references a kernel that computes nothing could pass.
type weakOutputs map[string]*weakOutput

type weakOutput struct {
	// Survey has all the data so far.
	check.Survey
	onOwnData result.Weakness
}

// weakness is what the data so far leaves of an output's.
func (w weakOutputs) weakness(output string) result.Weakness {
	if w[output] == nil {
		return ""
	}
	return w[output].Weakness()
}

// cause says why agreeing with the references is no pass, or is nil.
func (w weakOutputs) cause(call *op.Call) *result.Cause {
	for i := range call.Case.Outputs {
		output := &call.Case.Outputs[i]
		weakness := w.weakness(output.Name)
		if weakness != "" && (weakness != result.Constant || !check.ConstantByNature(call, output)) {
			return &result.Cause{Kind: result.WeakReference, Tensor: output.Name, Weakness: weakness}
		}
	}
	return nil
}

// findWeakOutputs surveys the case's own data for a candidate.
func findWeakOutputs(r *references, c *candidate) (weakOutputs, error) {
	weak := weakOutputs{}
	for _, s := range r.outputs {
		expected, err := surveyExpected(r, s, c.accuracy)
		if err != nil {
			return nil, err
		}
		if s.Data != nil && (expected.Weakness() == "" || expected.Weakness() == result.Constant) {
			continue // a constant was written out on purpose
		}
		survey, err := r.surveyReference(s, c.accuracy)
		if err != nil {
			return nil, err
		}
		if r.truth == nil && (r.plain == nil || c.isReference) {
			survey = expected
		}
		onPurpose := r.truth != nil && survey.Exact() || !readsAnInput(r)
		if w := survey.Weakness(); w != "" && (w != result.Constant || !onPurpose) {
			weak[s.Name] = &weakOutput{Survey: survey, onOwnData: w}
		}
	}
	return weak, nil
}

// add merges what other data shows.
func (w weakOutputs) add(r *references, accuracy *manifest.Accuracy) error {
	for name, known := range w {
		survey, err := r.surveyReference(r.tensors[name], accuracy)
		if err != nil {
			return err
		}
		known.Merge(survey)
	}
	return nil
}

func surveyExpected(r *references, s *slot, accuracy *manifest.Accuracy) (check.Survey, error) {
	survey := check.NewSurvey(check.ExpectedRule(r.call, s.Tensor, accuracy), s.Count())
	if s.Data != nil {
		element := s.Data.Elements(s.DType, s.Count(), r.stored.Read)
		for i := range s.Count() {
			survey.Add(check.Stored(s.DType, element(i), noSlack))
		}
	}
	return survey, r.stored.Err
}

// surveyReference looks at a sample of the wanted elements and, only if that is weak, at all that plain gave.
func (r *references) surveyReference(s *slot, accuracy *manifest.Accuracy) (check.Survey, error) {
	rule := check.RuleFor(r.call, s.DType, accuracy)
	sample, err := r.wantedSample(s)
	survey := check.NewSurvey(rule, s.Count())
	for _, want := range sample.elements {
		survey.Add(want)
	}
	plain, bounds := r.plain[s.Name].cursor(), r.plain[plan.BoundName(s.Name)].cursor()
	if err != nil || survey.Weakness() == "" || plain == nil || len(sample.elements) == s.Count() || r.truth != nil && survey.Exact() {
		return survey, err
	}
	survey = check.NewSurvey(rule, s.Count())
	for i := range s.Count() {
		survey.Add(plain.element(i, bounds))
	}
	return survey, errorOf(plain, bounds)
}

// readsAnInput is false for an operator whose result follows from shapes and attributes alone.
func readsAnInput(r *references) bool {
	return slices.ContainsFunc(r.call.Case.Inputs, func(in casefile.Tensor) bool {
		return in.Count() > 0 && (r.plainKernel == nil || r.plainKernel.Reads(in.Name))
	})
}
