package app

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result/compare"
)

// compareTab lists the runs, and shows the line-up of their sides.
type compareTab struct {
	*sides
	launcher *launcher

	options view.LineupOptions
	// trend names the line whose time is plotted over the runs.
	trend string
	// removed runs keep their rows until the page is left, so that a second click finds no other run there.
	removed []*run
}

// The items of a run's menu of sides, besides their numbers.
const (
	noSide  = "none"
	newBase = "base"
)

func (t *compareTab) handlers() handlers {
	return handlers{
		"side": func(e Event) { t.move(findRun(t.list, e.Key), e.Value) },
		"swap": func(Event) {
			sides := t.all()
			slices.Reverse(sides)
			t.arrange(sides)
		},
		"line-up": func(e Event) {
			if g, ok := lists.Find(groupings, func(g grouping) bool { return g.Value == e.Value }); ok {
				t.arrange(lists.GroupBy(byAge(t.list), g.key))
			}
		},
		"forget": func(e Event) {
			if r := findRun(t.list, e.Value); r != nil && !t.launcher.isRunning(r) {
				t.forget(r)
				t.removed = append(t.removed, r)
				t.focusRow(r)
			}
		},
		"bring-back": func(e Event) {
			if r := findRun(t.removed, e.Value); r != nil {
				t.removed = slices.DeleteFunc(t.removed, func(other *run) bool { return other == r })
				t.insert(r)
				t.save(r)
				t.focusRow(r)
			}
		},
		"notable": func(e Event) { t.options = view.LineupOptions{Notable: e.On} },
		"trend":   func(e Event) { t.trend = e.Value },
		"reveal":  func(e Event) { t.options.Kept, t.target = e.Value, Target{ID: e.Value} },
		"download-lineup": func(e Event) {
			if l := t.lineup(); l != nil {
				downloadAs(t.shell, "wgslbench-comparison", e.Value, lineupFormats, l.Source)
			}
		},
	}
}

// focusRow gives the keyboard to a run's Undo or menu, since the button that had it is gone or disabled.
func (t *compareTab) focusRow(r *run) { t.target = Target{ID: "run-" + r.ID, Focus: true} }

// move takes an item of the run's menu. A side's number may be one past the last.
func (t *compareTab) move(r *run, to string) {
	if r == nil {
		return
	}
	sides := append(t.without(r), nil)
	if i, err := strconv.Atoi(to); err == nil && i >= 0 && i < len(sides) {
		sides[i] = append(sides[i], r)
	} else if to == newBase {
		sides = slices.Insert(sides, 0, []*run{r})
	}
	t.arrange(sides)
}

// grouping is a way to line up all runs: those with the same key share a side.
type grouping struct {
	Value, Label string
	key          func(*run) string
}

var groupings = []grouping{
	{"runs", "One by one", func(r *run) string { return r.ID }},
	{"browsers", "By browser", func(r *run) string { return report.Adapter(&r.File.Environment) }},
	{"labels", "By label", func(r *run) string {
		if r.File.Label == "" {
			return r.ID
		}
		return r.File.Label + " " + report.Adapter(&r.File.Environment)
	}},
}

type compareView struct {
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
	Formats []format[*compare.Lineup]
}

type runRow struct {
	ID, Name, Where, When, Summary string
	Sides                          []option
	// Apart says that it is not compared.
	Apart, Running, Unsaved, Removed bool
}

func (t *compareTab) view() *compareView {
	sides := t.all()
	v := &compareView{
		Groupings: groupings, Swappable: len(sides) == 2, Threshold: strconv.FormatFloat(100*t.query.Share(), 'g', 4, 64),
		Notable: t.options.Notable, Formats: lineupFormats,
	}
	for _, r := range slices.Backward(byAge(byID(slices.Concat(t.list, t.removed)))) {
		side := slices.IndexFunc(sides, func(side []*run) bool { return slices.Contains(side, r) })
		if r.Origin == history.Rerun {
			v.Reruns = keptReruns
		}
		v.Runs = append(v.Runs, runRow{
			ID: r.ID, Name: r.title(), Where: report.Printable(report.Adapter(&r.File.Environment)), When: cmp.Or(view.When(r.File.Started), "–"),
			Summary: report.Summary(r.File), Sides: sideMenu(sides, side),
			Apart: side < 0, Running: t.launcher.isRunning(r), Unsaved: r.unsaved, Removed: slices.Contains(t.removed, r),
		})
	}
	l := t.lineup()
	if l == nil {
		return v
	}
	t.options.Limit = t.limit
	v.Table, v.Trend = l.Table(t.options), l.Trend(t.trend)
	v.Trends = []option{{Label: "all cases, and those that moved most"}}
	for _, row := range v.Table.Rows {
		if row.Line.Timed() {
			v.Trends = append(v.Trends, named(row.Line.Name(), row.Line.Name() == t.trend))
		}
	}
	return v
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
