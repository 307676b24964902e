package view

import (
	"fmt"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// SetAgainst adds a column that says how each entry differs from a base.
func (r *Results) SetAgainst(base compare.Side, threshold float64) {
	r.base, r.changes = base.Name, map[*result.Entry]Change{}
	for _, row := range compare.Sides(base, compare.One("now", r.File), threshold).Rows {
		if _, found := r.changes[row.New.Entry]; found {
			continue // the same variant says more than the base's default
		}
		c := Change{Ratio: row.Ratio, Tip: joined("was "+report.CellTime(row.Base), row.Base.Entry.Variant, string(row.Verdict))}
		if row.Verdict != "" {
			c.Text = fmt.Sprintf("%+.1f%%", 100*(row.Ratio-1))
		}
		switch {
		case row.StoppedPassing():
			c.Text, c.Tone = "passed before", "bad"
		case row.StatusChanged():
			c.Text = "was " + string(row.Base.Entry.Status)
		case row.Verdict == compare.Slower:
			c.Text, c.Tone = "slower "+c.Text, "bad"
		case row.Verdict == compare.Faster:
			c.Text, c.Tone = "faster "+c.Text, "good"
		case row.Verdict == compare.Noisy:
			c.Text = "noisy " + c.Text
		}
		r.changes[row.New.Entry] = c
	}
}
