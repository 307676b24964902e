package timing

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/lists"
)

// Resolves reports whether the clock can time one pass of about this length.
func (c Clock) Resolves(us float64) bool { return c.Kind == Timestamps && 4*c.StepNs <= us*1e3 }

// Apportion divides the time of a call among its steps. The stamps are those of several calls with a pass
// for each step. A pass costs more than a dispatch within one, so that excess is taken evenly from all steps.
// It gives nil if the stamps make no sense.
func Apportion(callUs float64, stamps []Stamps, steps int) []float64 {
	times := make([]float64, steps)
	for step := range times {
		var spans []float64
		for i := step; i < len(stamps); i += steps {
			spans = append(spans, stamps[i].span()/1e3)
		}
		times[step] = Summarize(spans).Median
	}
	if slices.Min(times) <= 0 {
		return nil
	}
	// Where the sum is far off, as when the clock has changed, scaling does the rest.
	sum := lists.Sum(times, func(us float64) float64 { return us })
	excess := min(max((sum-callUs)/float64(steps), 0), 0.9*slices.Min(times))
	scale := callUs / (sum - excess*float64(steps))
	for step, t := range times {
		times[step] = math.Round((t-excess)*scale*1e3) / 1e3
	}
	return times
}
