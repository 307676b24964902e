package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// findWeakOutputs records the outputs on whose reference a kernel that computes nothing could pass.
func (t *trial) findWeakOutputs(c *candidate) error {
	c.weak = map[string]*check.Survey{}
	for _, s := range t.outputs {
		expected, err := t.surveyExpected(s, c)
		if err != nil {
			return err
		}
		if s.Data != nil && (expected.Weakness() == "" || expected.Weakness() == check.Constant) {
			continue // a constant was written out on purpose
		}
		survey, err := t.surveyReference(s, c.accuracy)
		if err != nil {
			return err
		}
		if t.truth == nil && (t.plain == nil || c.isReference) {
			survey = expected
		}
		onPurpose := t.truth != nil && survey.Exact() || !t.readsAnInput()
		if w := survey.Weakness(); w != "" && (w != check.Constant || !onPurpose) {
			c.weak[s.Name] = &survey
		}
	}
	return nil
}

// survey adds what the trial's present data shows to what is known of a candidate's weak outputs.
func (t *trial) survey(c *candidate) error {
	for _, s := range t.outputs {
		if known := c.weak[s.Name]; known != nil {
			survey, err := t.surveyReference(s, c.accuracy)
			if err != nil {
				return err
			}
			known.Merge(survey)
		}
	}
	return nil
}

func (t *trial) surveyExpected(s *slot, c *candidate) (check.Survey, error) {
	survey := check.NewSurvey(t.expectedRule(s, c.accuracy), s.Count())
	if s.Data != nil {
		element := s.Data.Elements(s.DType, s.Count(), t.files.read)
		for i := range s.Count() {
			survey.Add(check.Stored(s.DType, element(i), noSlack))
		}
	}
	return survey, t.files.err
}

// surveyReference looks at a sample of the wanted elements and, only if that is weak, at all that plain gave.
func (t *trial) surveyReference(s *slot, accuracy *manifest.Accuracy) (check.Survey, error) {
	rule := check.RuleFor(t.call, s.DType, accuracy)
	sample, err := t.wantedSample(s)
	survey := check.NewSurvey(rule, s.Count())
	for _, want := range sample.elements {
		survey.Add(want)
	}
	plain := t.plain[s.Name]
	if err != nil || survey.Weakness() == "" || plain == nil || len(sample.elements) == s.Count() || t.truth != nil && survey.Exact() {
		return survey, err
	}
	survey = check.NewSurvey(rule, s.Count())
	err = chunks(s.Tensor, func(first, end int) error {
		data, errData := readChunk(plain, first, end)
		slack, errSlack := readSlack(t.plain[plan.BoundName(s.Name)], first, end)
		if err := cmp.Or(errData, errSlack); err != nil {
			return err
		}
		for i := range end - first {
			survey.Add(check.Stored(s.DType, s.DType.Get(data, i), slack(i)))
		}
		return nil
	})
	return survey, err
}

// readsAnInput is false for an operator whose result follows from shapes and attributes alone.
func (t *trial) readsAnInput() bool {
	return slices.ContainsFunc(t.call.Case.Inputs, func(in casefile.Tensor) bool {
		return in.Count() > 0 && (t.reference == nil || t.reference.access(in.Name) != "")
	})
}

// constantByNature reports whether an output that no data made vary is believed to be a constant. A contract is
// believed. So is plain if it may be taking a softmax or an argmax over one element: along an input's last
// axis, or along one that an attribute names.
func constantByNature(call *op.Call, output *casefile.Tensor) bool {
	return call.Origin == op.InGo || slices.ContainsFunc(call.Case.Inputs, func(in casefile.Tensor) bool {
		return output.DType != tensor.Bool && (in.Shape.Last() == 1 || slices.Contains(in.Shape, 1) && len(call.Case.Attrs) > 0)
	})
}

func (c *candidate) weakness(output string) check.Weakness {
	if survey := c.weak[output]; survey != nil {
		return survey.Weakness()
	}
	return ""
}

// whyWeak says why a candidate's agreement with the references is no pass, or gives "".
func (c *candidate) whyWeak() string {
	for _, name := range slices.Sorted(maps.Keys(c.weak)) {
		if w := c.weakness(name); w != "" {
			return fmt.Sprintf("unchecked: the reference of %s %s, and no better data was found; %s", name, w, w.Remedy())
		}
	}
	return ""
}
