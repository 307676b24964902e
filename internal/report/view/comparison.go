package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Comparison is what changed between two runs.
type Comparison struct {
	Summary           string
	Regressed         bool
	Warnings          []string
	Tiles             []Tile
	Figure            *plot.Figure
	Rows              []Pair
	OnlyBase, OnlyNew []string
	Differences       []compare.Difference
}

// Pair is a case on both sides. It is comparable.
type Pair struct {
	ID, Op, Case, Variant      string
	Base, New, Ratio, Interval string
	// Verdict is in words, and Class is its style.
	Verdict, Class  string
	Outputs, Reason string
}

// NewComparison lists first what regressed, then the rest from the largest ratio down.
func NewComparison(c *compare.Comparison) *Comparison {
	v := &Comparison{
		Summary: report.ComparisonSummary(c), Regressed: c.Regressed(), Warnings: c.Warnings, Differences: c.Differences,
		OnlyBase: cellNames(c.OnlyBase), OnlyNew: cellNames(c.OnlyNew),
	}
	for _, m := range c.Means {
		v.Tiles = append(v.Tiles, Tile{Name: report.Printable(cmp.Or(m.Op, "All")), Value: times(m.Ratio), Note: "geometric mean, " + report.Count(m.Cases, "case")})
	}
	rows := slices.Clone(c.Rows)
	rank := func(r compare.Row) float64 {
		if r.StoppedPassing() {
			return math.Inf(1)
		}
		return r.Ratio
	}
	slices.SortStableFunc(rows, func(a, b compare.Row) int { return cmp.Compare(rank(b), rank(a)) })
	chart := ratioChart(c.Threshold)
	for i := range rows {
		r := &rows[i]
		p := newPair(r)
		p.ID = "pair-" + strconv.Itoa(i)
		v.Rows = append(v.Rows, p)
		chart.Points = append(chart.Points, plot.Point{
			XY: plot.XY{X: r.Base.TimeUs, Y: r.Ratio}, Low: r.Low, High: r.High, Series: string(r.Verdict), Row: p.ID,
			Tip: p.Case + "\n" + joined(p.Variant, p.Base+" → "+p.New, p.Ratio, p.Verdict),
		})
	}
	v.Figure = chart.Layout()
	return v
}

func ratioChart(threshold float64) plot.Chart {
	return plot.Chart{
		Title: "Ratio of times", Note: "below 1× the new run is faster",
		X: plot.Axis{Title: "time in the base", Label: timeTick},
		Y: plot.Axis{Title: "new over base", Label: func(v float64) string { return plot.Short(v) + "×" }},
		// In this order, faster is green and slower is red.
		Series: []string{string(compare.Same), string(compare.Noisy), string(compare.Faster), string(compare.Slower)},
		Lines: func(left, right float64) []plot.Line {
			level := func(ratio float64, class, key string) plot.Line {
				return plot.Line{Class: class, Key: key, Through: []plot.XY{{X: left, Y: ratio}, {X: right, Y: ratio}}}
			}
			return []plot.Line{level(1, "roof", ""), level(1+threshold, "floor", "threshold"), level(1/(1+threshold), "floor", "")}
		},
	}
}

func newPair(r *compare.Row) Pair {
	p := Pair{
		Op: report.Printable(r.Base.Entry.Op), Case: report.Printable(r.Base.Entry.Case), Variant: report.Printable(r.Variant()),
		Base: report.CellTime(r.Base), New: report.CellTime(r.New), Verdict: string(r.Verdict), Class: string(r.Verdict), Outputs: string(r.Outputs),
	}
	if r.Verdict != "" {
		p.Ratio, p.Interval = times(r.Ratio), report.Digits(r.Low)+" to "+report.Digits(r.High)
	}
	switch {
	case r.StoppedPassing():
		p.Verdict, p.Class, p.Reason = "stopped passing", "fail", report.Printable(r.New.Entry.Reason)
	case r.StatusChanged() && r.New.Entry.Status == result.Pass:
		p.Verdict, p.Class = "now passes", "pass"
	case r.Verdict == compare.Noisy:
		p.Class = "noisy"
	case r.Verdict == "":
		p.Verdict = "no time"
	}
	return p
}

func cellNames(cells []*compare.Cell) (names []string) {
	for _, c := range cells {
		names = append(names, joined(c.Entry.ID(), c.Entry.Variant))
	}
	return names
}

// Changes says how each entry of a run differs from the run before.
func Changes(before, now *result.File) map[*result.Entry]Change {
	changes := map[*result.Entry]Change{}
	for _, r := range compare.Sides(compare.One("before", before), compare.One("now", now), compare.DefaultThreshold).Rows {
		if _, found := changes[r.New.Entry]; found {
			continue // the same variant says more than the last run's default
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
