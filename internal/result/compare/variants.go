package compare

import (
	"math"

	"example.com/wgslbench/internal/result"
)

// VariantRatio sets a variant's time against the default's on the same case.
type VariantRatio struct {
	// Ratio is the variant's time over the default's, and Low and High are its interval.
	Ratio, Low, High float64
	Verdict          Verdict
}

// Variants judges each entry that was timed beside its case's default. The two took turns on the same buffers,
// so drift touched both alike, and their own intervals are all the noise that there is. On a CPU, load can
// fall in step with the turns, so there the samples' whole scatter counts.
func Variants(f *result.File) map[*result.Entry]VariantRatio {
	defaults := map[string]*result.Entry{}
	for _, e := range f.Entries() {
		if e.Default && e.Timed() {
			defaults[e.ID()] = e
		}
	}
	ratios := map[*result.Entry]VariantRatio{}
	for _, e := range f.Entries() {
		base := defaults[e.ID()]
		if base == nil || e == base || e.Peer || !e.Timed() {
			continue
		}
		r := VariantRatio{Ratio: e.MedianUs / base.MedianUs}
		margin := math.Hypot(math.Log1p(e.Spread()), math.Log1p(base.Spread()))
		if f.Environment.Software {
			margin = max(margin, 2*cpuTails*math.Hypot(sampleDeviation(e), sampleDeviation(base)))
		}
		r.Low, r.High = r.Ratio*math.Exp(-margin), r.Ratio*math.Exp(margin)
		r.Verdict = verdictOf(r.Ratio, margin, DefaultThreshold)
		ratios[e] = r
	}
	return ratios
}
