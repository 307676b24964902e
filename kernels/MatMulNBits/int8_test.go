package matmulnbits_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/wgslbench/internal/op"
)

// roundedSum is a sum as a kernel takes it that rounds blocks of 32 activations in its own way. It also gives the true sum and the bound.
func roundedSum(activations, weights []float64, round func(float64) float64) (got, want, bound float64) {
	var errors op.Int8Errors
	for first := 0; first < len(activations); first += 32 {
		a, w, top := activations[first:first+32], weights[first:first+32], 0.0
		errors.AddBlock(a, w, 1)
		for _, value := range a {
			top = max(top, math.Abs(value))
		}
		for i, value := range a {
			got += round(value/top*127) * top / 127 * w[i]
			want += value * w[i]
		}
	}
	return got, want, errors.Bound()
}

func TestTheInt8BoundHoldsAndIsTight(t *testing.T) {
	const depth, sums = 4096, 60
	r := rand.New(rand.NewPCG(1, 2))
	tiesDown := func(x float64) float64 { return math.Ceil(x - 0.5) }
	for name, row := range map[string]struct {
		activation func() float64
		zero       int
		// widest is the bound as a share of a sum. With normal values, a block that is left out changes that by 9%.
		widest float64
	}{
		"normal":       {r.NormFloat64, 8, 0.07},
		"ties":         {func() float64 { return float64(r.IntN(5) - 2) }, 8, 0.07},
		"nearly equal": {func() float64 { return 1000 + r.NormFloat64() }, 0, 0.07},
		"outliers":     {func() float64 { return r.NormFloat64() * math.Pow(10, 3*r.Float64()) }, 8, 0.1},
	} {
		var bounds, squares float64
		for range sums {
			activations, weights := make([]float64, depth), make([]float64, depth)
			for i := range depth {
				activations[i], weights[i] = row.activation(), float64(r.IntN(16)-row.zero)
			}
			for _, round := range []func(float64) float64{math.RoundToEven, tiesDown} {
				got, want, bound := roundedSum(activations, weights, round)
				if math.Abs(got-want) > bound {
					t.Fatalf("%s: off by %g, with a bound of %g", name, got-want, bound)
				}
				bounds, squares = bounds+bound*bound, squares+want*want
			}
		}
		share := math.Sqrt(bounds / squares)
		if share > row.widest {
			t.Errorf("%s: the bound is %.0f%% of a sum", name, 100*share)
		}
	}
}

func TestOnlyLevel4PermitsInt8AndOnlyItsTakersGetTheWiderBound(t *testing.T) {
	slack := func(call *op.Call) float64 { return call.Reference(call.Readers(nil), "yT")(0).Slack }
	exact := slack(valid.Call(t, ""))
	for _, level := range strings.Fields("0 1 2 3 4") {
		call := valid.Call(t, "accuracy_level="+level)
		widened := slack(call.WithInt8()) > 100*exact
		if slack(call) != exact || widened != (level == "4") || call.PermitsInt8() != widened {
			t.Errorf("level %s: bounds of %g and %g, where the exact one is %g", level, slack(call), slack(call.WithInt8()), exact)
		}
	}
}
