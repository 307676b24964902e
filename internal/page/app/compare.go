package app

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result/compare"
)

// compared is the line-up of the sides, and how it is shown.
type compared struct {
	source  *compare.Lineup
	view    *view.Lineup
	options view.LineupOptions
	// trend names the line whose time is plotted over the runs.
	trend string
}

// lineup is nil unless there are two sides.
func (a *App) lineup() *view.Lineup {
	var sides []compare.Side
	for _, runs := range a.sides() {
		sides = append(sides, newSide(runs))
	}
	c := &a.compared
	sameRuns := func(x, y compare.Side) bool { return slices.Equal(x.Runs, y.Runs) }
	if len(sides) < 2 {
		c.source, c.view = nil, nil
	} else if c.source == nil || !slices.EqualFunc(c.source.Sides, sides, sameRuns) || c.source.Comparisons[0].Threshold != a.query.Share() {
		c.source = compare.LineUp(sides, a.query.Share())
		c.view = view.NewLineup(c.source)
	}
	return c.view
}

// The items of a run's menu of sides, besides their numbers.
const (
	noSide  = "none"
	newBase = "base"
)

// handleCompare acts on the events of the tab Compare, and reports whether e was one.
func (a *App) handleCompare(e Event) bool {
	switch e.Name {
	case "side":
		r := a.find(e.Key)
		if to, err := strconv.Atoi(e.Value); r != nil && err == nil {
			a.move(r, to)
		} else if r != nil && e.Value == newBase {
			a.makeBase(r)
		} else if r != nil {
			a.move(r, -1)
		}
		a.siding.byHand = true
	case "swap":
		sides := a.sides()
		slices.Reverse(sides)
		a.setSides(sides)
		a.siding.byHand = true
	case "line-up":
		if i := slices.IndexFunc(groupings, func(g grouping) bool { return g.Value == e.Value }); i >= 0 {
			a.lineUp(groupings[i])
			a.siding.byHand = true
		}
	case "notable":
		a.compared.options = view.LineupOptions{Notable: e.On}
	case "trend":
		a.compared.trend = e.Value
	case "download-lineup":
		a.downloadLineup(e.Value)
	default:
		return false
	}
	return true
}

type compareTab struct {
	Runs      []runRow
	Groupings []grouping
	Swappable bool
	Threshold string
	// Reruns is how many are kept, if there are any.
	Reruns int

	// Table has no Lineup unless there are two sides.
	Table   view.LineupTable
	Notable bool
	Trend   *plot.Figure
	Trends  []option
	Formats []lineupFormat
}

type runRow struct {
	ID, Name, Where, When, Summary string
	Sides                          []option
	// Apart says that it is not compared.
	Apart, Running, Unsaved bool
}

func (a *App) compareTab() *compareTab {
	sides := a.sides()
	t := &compareTab{
		Groupings: groupings, Swappable: len(sides) == 2, Threshold: strconv.FormatFloat(100*a.query.Share(), 'g', 4, 64),
		Notable: a.compared.options.Notable, Formats: lineupFormats,
	}
	for _, r := range slices.Backward(byAge(a.runs)) {
		side := slices.IndexFunc(sides, func(side []*run) bool { return slices.Contains(side, r) })
		if r.Origin == history.Rerun {
			t.Reruns = keptReruns
		}
		t.Runs = append(t.Runs, runRow{
			ID: r.ID, Name: r.title(), Where: report.Printable(report.Adapter(&r.File.Environment)), When: cmp.Or(view.When(r.File.Started), "–"),
			Summary: report.Summary(r.File), Sides: sideMenu(sides, side), Apart: side < 0, Running: a.isRunning(r), Unsaved: r.unsaved,
		})
	}
	l := a.lineup()
	if l == nil {
		return t
	}
	a.compared.options.Limit = a.limit
	t.Table, t.Trend = l.Table(a.compared.options), l.Trend(a.compared.trend)
	t.Trends = []option{{Label: "all cases, and those that moved most"}}
	for _, row := range t.Table.Rows {
		if name := row.Line.Name(); row.Line.Timed() {
			t.Trends = append(t.Trends, option{Value: name, Label: name, On: name == a.compared.trend})
		}
	}
	return t
}

// sideMenu offers the places for a run that is on the given side, or on none.
func sideMenu(sides [][]*run, own int) []option {
	menu := []option{{Value: noSide, Label: "not compared", On: own < 0}}
	alone := own >= 0 && len(sides[own]) == 1
	if own != 0 || !alone {
		menu = append(menu, option{Value: newBase, Label: "make it the base"})
	}
	for i := range sides {
		label := "side " + strconv.Itoa(i+1)
		if i == 0 {
			label = "base"
		}
		if i != own {
			label = "join " + label
		}
		menu = append(menu, option{Value: strconv.Itoa(i), Label: label, On: i == own})
	}
	if len(sides) > 0 && (own != len(sides)-1 || !alone) {
		menu = append(menu, option{Value: strconv.Itoa(len(sides)), Label: "add as the last side"})
	}
	return menu
}
