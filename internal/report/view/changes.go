package view

import (
	"fmt"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// SetAgainst adds a column that says how each entry differs from a base.
func (r *Results) SetAgainst(base compare.Side, threshold float64) {
	r.base, r.changes = base.Name, changesIn(compare.Sides(base, compare.One("now", r.File), threshold))
}

func changesIn(comparison *compare.Comparison) map[*result.Entry]Change {
	changes := map[*result.Entry]Change{}
	for _, r := range comparison.Rows {
		if _, found := changes[r.New.Entry]; found {
			continue // the same variant says more than the base's default
		}
		c := Change{Ratio: r.Ratio, Tip: joined("was "+report.CellTime(r.Base), r.Base.Entry.Variant, string(r.Verdict))}
		if r.Verdict != "" {
			c.Text = fmt.Sprintf("%+.1f%%", 100*(r.Ratio-1))
		}
		switch {
		case r.StoppedPassing():
			c.Text, c.Tone = "passed before", "bad"
		case r.StatusChanged():
			c.Text = "was " + string(r.Base.Entry.Status)
		case r.Verdict == compare.Slower:
			c.Text, c.Tone = "slower "+c.Text, "bad"
		case r.Verdict == compare.Faster:
			c.Text, c.Tone = "faster "+c.Text, "good"
		case r.Verdict == compare.Noisy:
			c.Text = "noisy " + c.Text
		}
		changes[r.New.Entry] = c
	}
	return changes
}
