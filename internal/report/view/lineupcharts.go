package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

func ratioTick(v float64) string { return plot.Short(v) + "×" }

// thresholds draws no change, and the least change that counts either way.
func (l *Lineup) thresholds() []plot.Line {
	slower := 1 + l.Source.Comparisons[0].Threshold
	return []plot.Line{{Class: "level", Level: 1}, {Class: "floor", Key: "threshold", Level: slower}, {Class: "floor", Level: 1 / slower}}
}

// ratios plots the second side against the base.
func (l *Lineup) ratios() *plot.Figure {
	chart := plot.Chart{
		Title: "Ratio of times", Note: "below 1× is faster than the base",
		X: plot.Axis{Title: "time in the base", Label: timeTick}, Y: plot.Axis{Title: "time over the base's", Label: ratioTick},
		// In this order, faster is green and slower is red.
		Series: []string{string(compare.Same), string(compare.Noisy), string(compare.Faster), string(compare.Slower)},
		Lines:  l.thresholds(),
	}
	for _, line := range l.Lines {
		if r := line.source.Rows[1]; r != nil {
			chart.Points = append(chart.Points, plot.Point{
				XY: plot.XY{X: r.Base.TimeUs, Y: r.Ratio}, Low: r.Low, High: r.High, Series: string(r.Verdict), Row: line.ID,
				Tip: line.Case + "\n" + joined(r.Variant(), line.Cells[0].Time+" → "+line.Cells[1].Time, line.Cells[1].Change),
			})
		}
	}
	return chart.Layout()
}

// Trend plots time over the runs: that of the line with this name, or else that of all cases.
func (l *Lineup) Trend(name string) *plot.Figure {
	if _, made := l.trends[name]; !made {
		if line, ok := lists.Find(l.Lines, func(line *Line) bool { return line.Name() == name && line.Timed() }); ok {
			l.trends[name] = l.lineTrend(line)
		} else {
			l.trends[name] = l.overallTrend()
		}
	}
	return l.trends[name]
}

// sideAxis has the sides at 1, 2 and so on. Their names fit only if they are few.
func (l *Lineup) sideAxis() plot.Axis {
	const fewSides, longest = 4, 14
	axis := plot.Axis{Title: "side, as numbered in the table", Linear: true, Places: len(l.Headings)}
	if len(l.Headings) <= fewSides && !slices.ContainsFunc(l.Headings, func(h SideHeading) bool { return len(h.Name) > longest }) {
		axis.Title, axis.Label = "side", func(v float64) string { return l.Headings[int(v)-1].Name }
	}
	return axis
}

// overallTrend has the geometric mean, and the few cases that moved most.
func (l *Lineup) overallTrend() *plot.Figure {
	const mostMovers, mean = 4, "geometric mean"
	chart := plot.Chart{Title: "Time over runs", Note: "all cases, and those that moved most", X: l.sideAxis(), Y: plot.Axis{Title: "time over the base's", Label: ratioTick}}
	chart.Lines = l.thresholds()
	add := func(series, row string, ratioOf func(side int) float64) {
		joining := plot.Line{Class: "trend", Series: series}
		for side, heading := range l.Headings {
			at := plot.XY{X: float64(side + 1), Y: 1}
			if side > 0 {
				at.Y = ratioOf(side)
			}
			joining.Through = append(joining.Through, at)
			chart.Points = append(chart.Points, plot.Point{XY: at, Series: series, Row: row, Tip: series + "\n" + joined(heading.Name, times(at.Y))})
		}
		chart.Lines = append(chart.Lines, joining)
	}
	if l.Overall == nil {
		return nil
	}
	add(mean, "", func(side int) float64 {
		if means := l.Source.Comparisons[side-1].Means; means != nil {
			return means[len(means)-1].Ratio
		}
		return 0
	})
	movers := lists.Except(l.Lines, func(line *Line) bool { return line.movement() == 0 })
	slices.SortStableFunc(movers, func(a, b *Line) int { return cmp.Compare(b.movement(), a.movement()) })
	for _, line := range movers[:min(len(movers), mostMovers)] {
		add(joined(line.Case, line.Variant), line.ID, func(side int) float64 { return cmp.Or(line.source.Rows[side], &compare.Row{}).Ratio })
	}
	return chart.Layout()
}

// movement is the largest change on any side that is beyond noise, as a logarithm.
func (l *Line) movement() (most float64) {
	for _, r := range l.source.Rows {
		if r != nil && (r.Verdict == compare.Faster || r.Verdict == compare.Slower) {
			most = max(most, math.Abs(math.Log(r.Ratio)))
		}
	}
	return most
}

// lineTrend has a point for each run, and joins the sides' times.
func (l *Lineup) lineTrend(line *Line) *plot.Figure {
	chart := plot.Chart{Title: "Time over runs", Note: line.Name(), X: l.sideAxis(), Y: plot.Axis{Title: "time of a call", Label: timeTick}}
	joining := plot.Line{Class: "trend"}
	for side, c := range line.source.Cells {
		if c == nil || c.TimeUs == 0 {
			continue
		}
		x := float64(side + 1)
		joining.Through = append(joining.Through, plot.XY{X: x, Y: c.TimeUs})
		for _, f := range l.Source.Sides[side].Runs {
			e, ran := lists.Find(f.Entries(), func(e *result.Entry) bool { return Key(e) == Key(c.Entry) })
			if !ran {
				continue
			}
			chart.Points = append(chart.Points, plot.Point{
				XY: plot.XY{X: x, Y: e.MedianUs}, Low: e.LowUs, High: e.HighUs, Series: report.Printable(e.Variant), Row: line.ID,
				Tip: fmt.Sprintf("%s\n%s", l.Headings[side].Name, joined(When(f.Started), report.Duration(e.MedianUs))),
			})
		}
	}
	chart.Lines = []plot.Line{joining}
	return chart.Layout()
}
