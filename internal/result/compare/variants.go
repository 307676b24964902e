package compare

import (
	"math"

	"example.com/wgslbench/internal/result"
)

// Variants judges each entry that was timed beside its case's default. The two took turns on the same buffers,
// so drift touched both alike, and their own intervals are all the noise that there is. On a CPU, load can
// fall in step with the turns, so there the samples' whole scatter counts.
func Variants(f *result.File) map[*result.Entry]Change {
	defaults := map[string]*result.Entry{}
	for _, e := range f.Entries() {
		if e.Default && e.Timed() {
			defaults[e.ID()] = e
		}
	}
	changes := map[*result.Entry]Change{}
	for _, e := range f.Entries() {
		base := defaults[e.ID()]
		if base == nil || e == base || e.Peer || !e.Timed() {
			continue
		}
		margin := math.Hypot(math.Log1p(e.Spread()), math.Log1p(base.Spread()))
		if f.Environment.Software {
			margin = max(margin, 2*cpuTails*math.Hypot(sampleDeviation(e), sampleDeviation(base)))
		}
		changes[e] = changeOf(e.MedianUs/base.MedianUs, margin, DefaultThreshold)
	}
	return changes
}
