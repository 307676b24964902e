package view

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/tune"
)

// Search is the tuning of a case, as far as it has come.
type Search struct {
	Case string
	// Tried has the candidates with their quick times, the default first.
	Tried []result.Entry
	// Refused says why no search could start.
	Refused        string
	Stopped, Ended bool
	// Outcome is nil until the fastest have been timed again.
	Outcome *tune.Outcome

	view *Tuning
}

// View lays out the search. It gives the same value until the search has moved on.
func (s *Search) View() *Tuning {
	if s.view == nil || s.view.tried != len(s.Tried) || s.view.ended != s.Ended {
		s.view = s.layOut()
	}
	return s.view
}

// Tuning is what the page shows of a search.
type Tuning struct {
	Case, Conclusion string
	Warnings         []string
	Tiles            []Tile
	Figure           *plot.Figure
	// Fastest has the best of the candidates that passed, and Rejected the first of those that did not.
	Fastest, Rejected []Candidate

	tried int
	ended bool
}

// Candidate is a variant with values for its tunables.
type Candidate struct {
	Variant, Tunables, Time, Bar, Remark, Reason string
	Status                                       result.Status
}

func (s *Search) layOut() *Tuning {
	const mostListed = 10
	t := &Tuning{Case: report.Printable(s.Case), Conclusion: report.Printable(s.conclusion()), Figure: s.figure(), tried: len(s.Tried), ended: s.Ended}
	passes := func(e *result.Entry) bool { return e.Status == result.Pass }
	passed, rejected := lists.Filter(lists.Pointers(s.Tried), passes), lists.Except(lists.Pointers(s.Tried), passes)
	slices.SortStableFunc(passed, func(a, b *result.Entry) int { return cmp.Compare(a.MedianUs, b.MedianUs) })
	listed := passed[:min(len(passed), mostListed)]
	for _, e := range listed {
		c := s.candidate(e)
		c.Time, c.Bar = report.Duration(e.MedianUs), width(e.MedianUs/listed[len(listed)-1].MedianUs)
		t.Fastest = append(t.Fastest, c)
	}
	t.Rejected = lists.Map(rejected[:min(len(rejected), mostListed)], s.candidate)
	if len(s.Tried) == 0 {
		return t
	}
	tile := func(name string, e *result.Entry) Tile {
		if !e.Timed() {
			return Tile{Name: name, Value: string(e.Status), Note: describe(e), Tone: "bad"}
		}
		return Tile{Name: name, Value: report.Duration(e.MedianUs), Note: describe(e)}
	}
	t.Tiles = []Tile{{Name: "Candidates", Value: report.Grouped(len(s.Tried)), Note: report.Grouped(len(rejected)) + " did not pass"}}
	if out := s.Outcome; out != nil {
		t.Tiles = append(t.Tiles, tile("Default", &out.Default))
		if passes(&out.Best) {
			t.Tiles, t.Warnings = append(t.Tiles, tile("Chosen", &out.Best)), out.Best.Warnings
		}
		return t
	}
	t.Tiles = append(t.Tiles, tile("Default", &s.Tried[0]))
	if len(passed) > 0 {
		t.Tiles = append(t.Tiles, tile("Fastest so far", passed[0]))
	}
	return t
}

func tunables(e *result.Entry) string {
	if e.Plan == nil {
		return ""
	}
	return report.Printable(plan.TunableText(e.Plan.Tunables))
}

func describe(e *result.Entry) string { return joined(e.Variant, tunables(e)) }

func (s *Search) candidate(e *result.Entry) Candidate {
	c := Candidate{Variant: report.Printable(e.Variant), Tunables: tunables(e), Status: e.Status, Reason: report.Printable(e.Reason)}
	if describe(e) == describe(&s.Tried[0]) {
		c.Remark = "default"
	} else if s.Outcome != nil && describe(e) == describe(&s.Outcome.Best) {
		c.Remark = "chosen"
	}
	return c
}

// conclusion is empty while the search goes on.
func (s *Search) conclusion() string {
	out := s.Outcome
	switch {
	case s.Refused != "":
		return "It cannot be tuned: " + s.Refused
	case !s.Ended:
		return ""
	case out == nil:
		return "The search ended before the fastest were timed again, so nothing was chosen."
	}
	text := "The time was up. "
	if out.Exhausted {
		text = "All candidates were tried. "
	} else if s.Stopped {
		text = "The search was stopped. "
	}
	switch {
	case out.Best.Status != result.Pass:
		return text + "None passed, so nothing was chosen."
	case out.Tried == 1:
		return text + "The default is kept: it was the only candidate."
	case len(out.Rejected) == out.Tried-1 && out.Default.Status == result.Pass:
		return text + "The default is kept: no other candidate passed."
	case out.Best.ShaderHash == out.Default.ShaderHash:
		return text + "The default is kept: none was faster beyond noise."
	case !out.Default.Timed():
		return text + "The default did not pass, so the fastest that did was chosen."
	}
	return text + "The choice is " + report.Digits(out.Default.MedianUs/out.Best.MedianUs) + " times as fast as the default."
}

func (s *Search) figure() *plot.Figure {
	chart := plot.Chart{
		Title: "Candidates", Note: "quick times, in the order tried",
		X: plot.Axis{Title: "candidate", Linear: true, Places: max(len(s.Tried), 12)}, Y: plot.Axis{Title: "time of a call", Label: timeTick},
	}
	best := plot.Line{Class: "roof", Key: "fastest so far"}
	for i, e := range lists.Pointers(s.Tried) {
		if e.Status != result.Pass {
			continue
		}
		at := plot.XY{X: float64(i + 1), Y: e.MedianUs}
		chart.Points = append(chart.Points, plot.Point{XY: at, Series: report.Printable(e.Variant), Tip: describe(e) + "\n" + report.Duration(e.MedianUs)})
		if n := len(best.Through); n == 0 {
			best.Through = []plot.XY{at}
		} else if last := best.Through[n-1].Y; at.Y < last {
			best.Through = append(best.Through, plot.XY{X: at.X, Y: last}, at)
		}
	}
	if best.Through == nil {
		return nil
	}
	best.Through = append(best.Through, plot.XY{X: float64(len(s.Tried)), Y: best.Through[len(best.Through)-1].Y})
	chart.Lines = []plot.Line{best, {Class: "floor", Key: "default", Level: s.Tried[0].MedianUs}}
	return chart.Layout()
}

// Choice is an item of a tuning file.
type Choice struct{ Case, Kernel, Time, Gain, Place string }

// Choices lists a tuning file, the latest first.
func Choices(f *tune.File) (list []Choice) {
	for _, c := range slices.Backward(f.Choices) {
		item := Choice{
			Case: report.Printable(c.Case), Kernel: joined(c.Variant, plan.TunableText(c.Tunables)), Time: report.Duration(c.MedianUs),
			Gain: "the default", Place: joined(c.Browser, c.Cache),
		}
		if c.DefaultUs == 0 {
			item.Gain = "the default failed"
		} else if c.DefaultUs != c.MedianUs {
			item.Gain = times(c.DefaultUs/c.MedianUs) + " faster"
		}
		list = append(list, item)
	}
	return list
}
