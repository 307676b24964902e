package check

import (
	"math"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

func surveyOf(dtype tensor.DType, values ...float64) Survey {
	s := NewSurvey(NewRule(dtype, casefile.Tolerance{Abs: 1e-3}, nil), len(values))
	for _, v := range values {
		s.Add(op.Element{Value: v, Exact: true})
	}
	return s
}

func TestWeaknesses(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(-1)
	for _, c := range []struct {
		dtype  tensor.DType
		values []float64
		want   result.Weakness
	}{
		{tensor.Float32, []float64{1, 2}, ""},
		{tensor.Float32, nil, ""},
		{tensor.Float32, []float64{nan, inf, 1}, result.NotFinite},
		{tensor.Float32, []float64{0, 0, inf}, ""},
		{tensor.Float32, []float64{3, 3, 3}, result.Constant},
		{tensor.Float32, []float64{1e-4, -9e-4}, result.NearZero},
		{tensor.Float32, []float64{0, 0, 1}, ""},
		{tensor.Float32, []float64{0.5, 0.5015}, result.NearFlat},
		{tensor.Float32, []float64{3}, ""},
		{tensor.Float32, []float64{1e-4}, result.NearZero},
		{tensor.Int32, []float64{0}, result.Constant},
		{tensor.Bool, []float64{1}, result.Constant},
	} {
		if s := surveyOf(c.dtype, c.values...); s.Weakness() != c.want {
			t.Errorf("%s %v: got %q, want %q", c.dtype, c.values, s.Weakness(), c.want)
		}
	}
}

func TestOtherDataMendsAWeakness(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		own, other []float64
		want       result.Weakness
	}{
		{[]float64{3, 3}, []float64{4, 4}, ""},
		{[]float64{3, 3}, []float64{3, 3}, result.Constant},
		{[]float64{3, 3}, []float64{nan, nan}, result.Constant},
		{[]float64{nan, nan}, []float64{1, 2}, ""},
		{[]float64{nan, nan}, []float64{1e-5, 0}, result.NearZero},
	} {
		s := surveyOf(tensor.Float32, c.own...)
		if s.Merge(surveyOf(tensor.Float32, c.other...)); s.Weakness() != c.want {
			t.Errorf("%v and then %v: got %q, want %q", c.own, c.other, s.Weakness(), c.want)
		}
	}
}

func TestOnlyASubnormalMayBeFlushed(t *testing.T) {
	rule := NewRule(tensor.Float16, casefile.Tolerance{}, nil)
	for _, c := range []struct {
		got, want float64
		right     bool
	}{{0, 0x1p-15, true}, {0, -0x1p-20, true}, {0, 0x1p-14, false}, {0x1p-16, 0x1p-15, false}, {0x1p-20, 0, false}} {
		if share := rule.Share(tensor.Float16.Encode(c.got), op.Element{Value: c.want, Exact: true}); share <= 1 != c.right {
			t.Errorf("%v for %v has the share %v", c.got, c.want, share)
		}
	}
}

func TestGuardsAreTheEndsOfEachType(t *testing.T) {
	for _, dtype := range []tensor.DType{tensor.Float16, tensor.Float32, tensor.Int4, tensor.Uint8, tensor.Int16, tensor.Int32} {
		last := func(g Guard) float64 { return dtype.Decode(uint64(g.Word(dtype) >> (32 - dtype.Bits()))) }
		if least, greatest := dtype.Range(); last(LeastGuard) != least || last(GreatestGuard) != greatest {
			t.Errorf("%s has the guards %v and %v", dtype, last(LeastGuard), last(GreatestGuard))
		}
	}
}
