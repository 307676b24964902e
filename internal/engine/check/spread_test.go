package check

import (
	"errors"
	"math/rand/v2"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

func TestWhatASpreadExcuses(t *testing.T) {
	const count, noise, spoilt = 1024, 0.015, 77
	output := &casefile.Tensor{Name: "y", DType: tensor.Float32, Shape: tensor.Shape{4, count / 4}}
	at := func(i int, by float64) float64 {
		if i == spoilt {
			return by
		}
		return 0
	}
	for name, c := range map[string]struct {
		// miss gets an element's index and value, and a normal random number.
		miss func(i int, value, random float64) float64
		want result.FaultKind
	}{
		"noise of the same size":        {func(_ int, _, r float64) float64 { return noise * r }, ""},
		"noise of twice the size":       {func(_ int, _, r float64) float64 { return 2 * noise * r }, result.UnlikeExpected},
		"a factor within the noise":     {func(_ int, v, _ float64) float64 { return noise * v }, result.ScaledUnlikeExpected},
		"one element far off":           {func(i int, _, r float64) float64 { return noise*r + at(i, 0.2) }, result.UnlikeExpected},
		"one within the width, but odd": {func(i int, _, r float64) float64 { return noise*r/20 + at(i, 0.04) }, result.UnlikeExpected},
	} {
		random, spread := rand.New(rand.NewPCG(1, 2)), NewSpread(output.Shape)
		tally := NewTally(output, NewRule(output.DType, casefile.Tolerance{Abs: 1e-7, Rel: 1e-3}, nil), Poison, result.UnlikeExpected)
		values := make([]float64, count)
		for i := range values {
			values[i] = random.NormFloat64()
			for run := range NoisyRuns {
				spread.Add(run, i, values[i], values[i]+noise*random.NormFloat64())
			}
		}
		judge, rounding := spread.Judge(tally), &result.Rounding{Int8: true}
		for i, value := range values {
			judge.Add(i, value, value+c.miss(i, value, random.NormFloat64()))
		}
		var got result.FaultKind
		if failure, wrong := errors.AsType[*result.Failure](judge.Conclude(rounding)); wrong {
			got = failure.Kind
		}
		if got != c.want || rounding.Width < 5*noise || rounding.Width > 8*noise {
			t.Errorf("%s: got %q within a width of %g, want %q", name, got, rounding.Width, c.want)
		}
	}
}
