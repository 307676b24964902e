package timing

import (
	"math"
	"testing"
	"time"
)

// twoSubjects answers late, and another program cuts into every fifth submission.
type twoSubjects struct {
	calls       [2]float64
	latency     float64
	submissions int
}

func (b *twoSubjects) Run(passes []Pass) (Batch, error) {
	wall := b.latency + float64(passes[0].Calls)*b.calls[passes[0].Subject]
	b.submissions++
	if b.submissions%5 == 0 {
		wall *= 3
	}
	return Batch{Wall: time.Duration(wall)}, nil
}

func TestRoughRatio(t *testing.T) {
	for _, latency := range []float64{0.3e6, 4e6, 100e6} {
		for _, want := range []float64{0.1, 0.5, 1} {
			got, err := RoughRatio(&twoSubjects{calls: [2]float64{70e3, 70e3 / want}, latency: latency})
			if err != nil || math.Abs(got/want-1) > 0.1 {
				t.Errorf("with a delay of %v: got %.3g, want %v; error %v", time.Duration(latency), got, want, err)
			}
		}
	}
}
