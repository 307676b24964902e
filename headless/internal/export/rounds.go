package export

import (
	"cmp"
	"slices"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// round is a check.Round, with all that the page cannot work out.
type round struct {
	check.Round
	// When is the occasion in words.
	When string   `json:"when"`
	Data *dataSet `json:"data"`
}

// surveyed is an output whose reference may turn out weak.
type surveyed struct {
	Name string `json:"name"`
	// MayBeConstant says that one value throughout is no weakness.
	MayBeConstant bool `json:"mayBeConstant"`
}

// addRounds takes the engine's own sequence. Go settles here what it can: the page gets stronger
// data for an output with known values only if those are weak, and for any other in case they are.
func (p *pageData) addRounds(k Kernel) error {
	files, known := &dataFiles{Files: gen.Files{Fetch: disk.ReadPart}}, map[string]*check.Survey{}
	hasPlain := k.Reference != nil && k.Reference.Variant != k.Plan.Variant
	for _, r := range check.Sequence(k.Contract, k.Call) {
		first := r.Occasion.Kind == result.FirstCall
		if r.Data != nil && !first && !p.needs(k, &r, hasPlain, known) {
			continue
		}
		added := round{Round: r, When: wording.Occasion(r.Occasion)}
		if r.Data != nil {
			added.Data = newDataSet(k, *r.Data, first, files)
		}
		if first {
			p.surveyOwnData(k, added.Data, hasPlain, known)
		} else if r.Data != nil && r.Occasion.Kind != result.SpecialData {
			for name, survey := range known {
				survey.Merge(added.Data.surveys[name])
			}
		}
		p.Rounds = append(p.Rounds, added)
	}
	for _, output := range k.Call.Case.Outputs {
		if survey := known[output.Name]; survey != nil && survey.Weakness() != "" && survey.Weakness() != result.Constant {
			p.leaveUnchecked(result.Cause{Kind: result.WeakReference, Tensor: output.Name, Weakness: survey.Weakness()})
		}
	}
	return files.Err
}

// needs reports whether the page can use a round on other data.
func (p *pageData) needs(k Kernel, r *check.Round, hasPlain bool, known map[string]*check.Survey) bool {
	switch {
	case k.Call.Origin == op.InData && !hasPlain, r.ExactOnly && k.Plan.Accuracy != nil:
		return false
	case r.Occasion.Kind != result.StrongerData:
		return true
	case known[r.Occasion.Tensor] != nil:
		return r.Mends(known[r.Occasion.Tensor].Weakness())
	}
	return slices.ContainsFunc(p.Surveyed, func(s surveyed) bool { return s.Name == r.Occasion.Tensor })
}

// surveyOwnData finds who vouches for each output. It leaves in known the surveys of weak values that Go has.
func (p *pageData) surveyOwnData(k Kernel, own *dataSet, hasPlain bool, known map[string]*check.Survey) {
	readsAnInput := len(own.Inputs) > 0
	for i := range k.Call.Case.Outputs {
		output := &k.Call.Case.Outputs[i]
		survey, hasValues := own.surveys[output.Name]
		onPurpose := survey.Weakness() == result.Constant && (output.Data != nil || survey.Exact())
		switch {
		case output.Count() == 0, hasValues && (survey.Weakness() == "" || onPurpose):
		case k.Call.Origin == op.InData && hasPlain:
			p.Surveyed = append(p.Surveyed, surveyed{output.Name, !readsAnInput || check.ConstantByNature(k.Call, output)})
		case hasValues:
			known[output.Name] = &survey
		case k.Reference != nil:
			p.leaveUnchecked(result.Cause{Kind: result.IsReference, Tensor: output.Name})
		default:
			p.leaveUnchecked(result.Cause{Kind: result.NoReference, Tensor: output.Name})
		}
	}
}

func (p *pageData) leaveUnchecked(cause result.Cause) {
	p.Unchecked = cmp.Or(p.Unchecked, wording.WhatLacks(&cause))
}
