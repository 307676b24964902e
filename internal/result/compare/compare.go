// Package compare says what changed between two sets of runs: verdicts, times,
// outputs and environments. A change in time counts only if it is beyond both a
// threshold and the noise between runs, which is more than any one run shows.
package compare

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// DefaultThreshold is the least change in time that matters, as a share of the time.
const DefaultThreshold = 0.05

// Side is one or more runs of the same code in the same place.
type Side struct {
	Name string
	Runs []*result.File
}

// One is the side that has a single run.
func One(name string, f *result.File) Side { return Side{name, []*result.File{f}} }

// Comparison sets a new side against a base.
type Comparison struct {
	Base, New Side
	Threshold float64
	// Rows are in the base's order.
	Rows []Row
	// Means has one for each operator with times, and last that of all.
	Means []Mean
	// OnlyBase and OnlyNew have no counterpart on the other side.
	OnlyBase, OnlyNew []*Cell
	// Differences are those between the environments, and between the chosen variants.
	Differences []Difference
	// Warnings are reasons why the sides may not be comparable.
	Warnings []string
}

// Verdict says how a time changed. It is empty if either side has no time.
type Verdict string

// The verdicts.
const (
	Faster Verdict = "faster"
	Slower Verdict = "slower"
	Same   Verdict = "same"
	Noisy  Verdict = "too noisy to tell"
)

// Change sets a time against a base's.
type Change struct {
	// Ratio is the time over the base's, and Low and High are its interval.
	Ratio, Low, High float64
	Verdict          Verdict
}

// Outputs says whether two outputs have the same bits. It is empty if either has no digest.
type Outputs string

// The values of Outputs.
const (
	Identical Outputs = "identical"
	Different Outputs = "different"
)

// Row is one case on both sides: with the same variant, or with each side's default.
type Row struct {
	Base, New *Cell
	// Change is zero unless both sides have a time.
	Change
	Outputs Outputs
	// CaseChanged says that the two cases share their name but not their shapes, attributes or data.
	CaseChanged bool
}

// Mean is the geometric mean of the ratios of one operator, or of all if Op is empty.
type Mean struct {
	Op    string
	Ratio float64
	Cases int
}

// Sides compares next with base. Each needs at least one run. The peer's entries are left out.
func Sides(base, next Side, threshold float64) *Comparison {
	c := &Comparison{Base: base, New: next, Threshold: threshold}
	c.pair(gather(base), gather(next))
	noise := c.estimateNoise()
	for i := range c.Rows {
		r := &c.Rows[i]
		r.CaseChanged, r.Outputs = caseChanged(r.Base, r.New), outputs(r.Base, r.New)
		if r.timed() {
			r.Change = changeOf(r.New.TimeUs/r.Base.TimeUs, noise.margin(r), threshold)
		}
		if r.Verdict == Faster && noise.explainsGain(r) {
			r.Verdict = Noisy
		}
	}
	c.Means, c.Differences, c.Warnings = means(c.Rows), c.differences(), c.warnings()
	return c
}

// ID is the case's OP/NAME.
func (r *Row) ID() string { return r.Base.Entry.ID() }

// Variant names the variant, or both if they differ.
func (r *Row) Variant() string {
	base, next := r.Base.Entry.Variant, r.New.Entry.Variant
	switch {
	case base == next || next == "":
		return base
	case base == "":
		return next
	}
	return base + " → " + next
}

// StatusChanged reports whether the sides have different statuses.
func (r *Row) StatusChanged() bool { return r.Base.Entry.Status != r.New.Entry.Status }

// StoppedPassing is true of a case that is now skipped too, since nothing vouches for it any more.
func (r *Row) StoppedPassing() bool { return r.Base.Entry.Status == result.Pass && r.StatusChanged() }

// Regressed reports whether the row should fail a build.
func (r *Row) Regressed() bool { return r.StoppedPassing() || r.Verdict == Slower }

// Regressed reports whether any row did.
func (c *Comparison) Regressed() bool { return c.Count((*Row).Regressed) > 0 }

// Count is the number of rows that match.
func (c *Comparison) Count(match func(*Row) bool) int {
	return len(lists.Filter(lists.Pointers(c.Rows), match))
}

func (r *Row) timed() bool { return r.Base.TimeUs > 0 && r.New.TimeUs > 0 }

// changeOf judges a ratio of times whose logarithm is known to within the margin.
func changeOf(ratio, margin, threshold float64) Change {
	c := Change{Ratio: ratio, Low: ratio * math.Exp(-margin), High: ratio * math.Exp(margin), Verdict: Noisy}
	size, small := math.Abs(math.Log(ratio)), math.Log1p(max(threshold, DefaultThreshold))
	switch beyond := size > margin && size > math.Log1p(threshold); {
	case beyond && ratio > 1:
		c.Verdict = Slower
	case beyond:
		c.Verdict = Faster
	case size <= small && margin <= 2*small:
		c.Verdict = Same
	}
	return c
}

func outputs(base, next *Cell) Outputs {
	switch {
	case len(base.digests) == 0 || len(next.digests) == 0:
		return ""
	case len(slices.Compact(slices.Concat(base.digests, next.digests))) == 1:
		return Identical
	}
	return Different
}

func means(rows []Row) []Mean {
	timed := lists.Filter(lists.Pointers(rows), (*Row).timed)
	return result.ByOperatorAndAll(timed, func(r *Row) string { return r.Base.Entry.Op }, func(op string, rows []*Row) Mean {
		return Mean{Op: op, Ratio: result.GeometricMean(rows, func(r *Row) float64 { return r.Ratio }), Cases: len(rows)}
	})
}
