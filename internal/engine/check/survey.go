package check

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// Survey looks at the wanted elements of one output, to learn whether a kernel that computes nothing could pass.
type Survey struct {
	rule Rule
	// single marks an output of one number, which is not expected to vary. A lone boolean must show both its values.
	single bool

	count, notFinite int
	// Any value from low to high is within the bound of every element.
	low, high       float64
	first           float64
	varies, inexact bool
	zerosFail       bool
}

// NewSurvey begins on an output with count elements.
func NewSurvey(rule Rule, count int) Survey {
	return Survey{rule: rule, single: count == 1 && rule.DType != tensor.Bool, low: math.Inf(-1), high: math.Inf(1)}
}

// Add looks at one element.
func (s *Survey) Add(want op.Element) {
	s.count++
	if s.count == 1 {
		s.first = want.Value
	}
	s.varies, s.inexact = s.varies || want.Value != s.first, s.inexact || !want.Exact
	s.zerosFail = s.zerosFail || s.rule.Share(0, want) > 1
	if math.IsNaN(want.Value) || math.IsInf(want.Value, 0) {
		s.notFinite++
		s.low = math.Inf(1)
		return
	}
	bound := s.rule.Bound(want)
	s.low, s.high = max(s.low, want.Value-bound), min(s.high, want.Value+bound)
}

// Merge adds what was seen of the same output on other data. Data that is mostly not finite counts for nothing.
func (s *Survey) Merge(other Survey) {
	switch {
	case other.count == 0 || other.Weakness() == result.NotFinite:
	case s.count == 0 || s.Weakness() == result.NotFinite:
		*s = other
	default:
		s.count, s.notFinite = s.count+other.count, s.notFinite+other.notFinite
		s.low, s.high = max(s.low, other.low), min(s.high, other.high)
		s.varies = s.varies || other.varies || other.first != s.first
		s.inexact, s.zerosFail = s.inexact || other.inexact, s.zerosFail || other.zerosFail
	}
}

// Weakness judges the elements seen so far.
func (s *Survey) Weakness() result.Weakness {
	switch {
	case s.count == 0:
		return ""
	case 2*s.notFinite > s.count:
		return result.NotFinite
	case s.zerosFail && (s.single || s.low > s.high):
		return ""
	case !s.varies && (!s.single || s.first == 0):
		return result.Constant
	case !s.zerosFail:
		return result.NearZero
	}
	return result.NearFlat
}

// Exact reports whether every element is a copy or a constant.
func (s *Survey) Exact() bool { return !s.inexact }

// ConstantByNature reports whether an output that no data made vary is believed to be a constant. A contract is
// believed. So is plain if it may be taking a softmax or an argmax over one element: along an input's last
// axis, or along one that an attribute names.
func ConstantByNature(call *op.Call, output *casefile.Tensor) bool {
	return call.Origin == op.InGo || slices.ContainsFunc(call.Case.Inputs, func(in casefile.Tensor) bool {
		return output.DType != tensor.Bool && (in.Shape.Last() == 1 || slices.Contains(in.Shape, 1) && len(call.Case.Attrs) > 0)
	})
}
