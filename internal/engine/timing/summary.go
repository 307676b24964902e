package timing

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// Summary is a median with its 95% interval.
type Summary struct{ Median, Low, High float64 }

// Summarize makes no assumption about how the samples are distributed. With too
// few for an interval, it gives their range.
func Summarize(samples []float64) Summary {
	if len(samples) == 0 {
		return Summary{}
	}
	sample := benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
	s := benchmath.AssumeNothing.Summary(sample, 0.95)
	return Summary{Median: s.Center, Low: math.Max(s.Lo, slices.Min(samples)), High: math.Min(s.Hi, slices.Max(samples))}
}

// Spread is the interval's wider half, as a share of the median.
func (s Summary) Spread() float64 { return max(s.High-s.Median, s.Median-s.Low) / s.Median }
