package app

import (
	"cmp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/text/jsondoc"
)

// page is what the template "page" shows. It has one of the three tabs.
type page struct {
	Device   *view.Device
	NoDevice string
	Notices  []notice
	Problems jsondoc.Problems
	// Unlisted counts the problems beyond those.
	Unlisted int

	Quick, Selected int
	// Deliberate says that the user has chosen the cases, so that running them is the main action.
	Deliberate bool
	Progress   *progress
	Tabs       []option

	Picker  *picker
	Results *resultsTab
	Compare *compareTab
}

type progress struct {
	Doing       string
	Done, Total int
	Slow        bool
}

type resultsTab struct {
	// Waiting is set while a run has no results yet.
	Waiting  bool
	Runs     []option
	Formats  []format
	Device   *view.Device // nil if it is the page's own
	Stopped  bool
	Overview *view.Overview
	Families []option
	Scaling  *plot.Figure
	Troubled bool
	Table    view.Table
}

type compareTab struct {
	Runs       []runRow
	Comparison *view.Comparison
	Rows       []view.Pair
	More       int
}

type runRow struct {
	ID, Name, Where, When, Summary string
	Base, New, Running             bool
}

// Render gives the contents of the page's main element.
func (a *App) Render() (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var out strings.Builder
	err := a.renderer.Render(&out, "page", a.page())
	return out.String(), err
}

func (a *App) page() *page {
	const mostProblems = 50
	c, problems := a.choose(), a.loaded.Problems
	p := &page{
		NoDevice: a.noDevice, Notices: a.notices, Problems: problems[:min(len(problems), mostProblems)], Unlisted: max(len(problems)-mostProblems, 0),
		Quick: len(c.quick), Selected: len(c.selected), Deliberate: !c.builtin || a.query.Narrowed(),
		Tabs: []option{
			{"cases", "Cases", len(c.selected), a.query.View == ""},
			{query.ResultsView, "Results", 0, a.query.View == query.ResultsView},
			{query.CompareView, "Compare", len(a.runs), a.query.View == query.CompareView},
		},
	}
	if a.environment != nil {
		p.Device = new(view.NewDevice(a.environment))
	}
	if a.shown != nil {
		n := a.shown.File.Count()
		p.Tabs[1].Count = n.Pass + n.Fail + n.Skip + n.Error
	}
	if j := a.driver.job; j != nil {
		p.Progress = &progress{report.Printable(j.doing), j.done, len(j.calls), j.slow}
	}
	switch a.query.View {
	case query.ResultsView:
		p.Results = a.resultsTab()
	case query.CompareView:
		p.Compare = a.compareTab()
	default:
		p.Picker = a.picker()
	}
	return p
}

func (a *App) resultsTab() *resultsTab {
	j := a.driver.job
	if waiting := j != nil && j.run == nil; a.shown == nil || waiting && !j.rerun {
		return &resultsTab{Waiting: waiting}
	}
	f, r := a.shown.File, a.results(a.shown)
	a.table.Limit = a.limit
	t := &resultsTab{
		Formats: formats, Stopped: !f.Complete && (j == nil || j.run != a.shown),
		Overview: r.Overview(), Troubled: a.table.Troubled, Table: r.Table(a.table),
	}
	if a.environment == nil || report.Adapter(a.environment) != report.Adapter(&f.Environment) {
		t.Device = new(view.NewDevice(&f.Environment))
	}
	for _, run := range slices.Backward(a.runs) {
		t.Runs = append(t.Runs, option{Value: run.ID, Label: run.title(), On: run == a.shown})
	}
	families := r.Families()
	chosen := max(slices.IndexFunc(families, func(f *view.Family) bool { return f.Name == a.family }), 0)
	for i, family := range families {
		if t.Families = append(t.Families, option{Value: family.Name, Label: family.Name, On: i == chosen}); i == chosen {
			t.Scaling = r.Scaling(family)
		}
	}
	return t
}

func (r *run) title() string {
	if r.File.Label != "" {
		return report.Printable(r.Name + " (" + r.File.Label + ")")
	}
	return report.Printable(r.Name)
}

func (a *App) compareTab() *compareTab {
	t := &compareTab{}
	for _, r := range slices.Backward(a.runs) {
		t.Runs = append(t.Runs, runRow{
			ID: r.ID, Name: r.title(), Where: report.Printable(report.Adapter(&r.File.Environment)), When: cmp.Or(view.When(r.File.Started), "–"),
			Summary: report.Summary(r.File), Base: r == a.base, New: r == a.new, Running: a.driver.job != nil && a.driver.job.run == r,
		})
	}
	if c := a.compared(); c != nil {
		t.Comparison, t.Rows = c.view, c.view.Rows[:min(len(c.view.Rows), a.limit)]
		t.More = len(c.view.Rows) - len(t.Rows)
	}
	return t
}
