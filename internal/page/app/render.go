package app

import (
	"strings"

	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Frame is the page at one moment.
type Frame struct {
	// HTML is the contents of the page's main element.
	HTML string
	// Target is what to bring into view once that is drawn.
	Target Target
}

// Target is an element, or nothing if ID is empty.
type Target struct {
	ID string
	// Focus gives the keyboard to the element, or to the first button or text area that shows in it.
	Focus bool
	// Line, if set, is where the caret goes in a text area.
	Line int
}

// page is what the template "page" shows. It has one of the tabs.
type page struct {
	Device   *view.Device
	NoDevice string
	Notices  []notice
	Problems jsondoc.Problems
	// Unlisted counts the problems beyond those.
	Unlisted int
	// Gone are the cases that the URL ticks, but that do not exist.
	Gone []string

	Quick, Selected int
	// Deliberate says that the user has chosen the cases, so that running them is the main action.
	Deliberate bool
	Progress   *progress
	Tabs       []option
	// Saving says that a reload would lose something.
	Saving bool

	Picker  *picker
	Models  *modelsTab
	Results *resultsTab
	Compare *compareTab
	Edit    *editTab
	Tune    *tuneTab
}

type progress struct {
	Doing          string
	Done, Total    int
	Share          float64
	Slow, Stopping bool
}

// Render gives the page as it should be now.
func (a *App) Render() (Frame, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var out strings.Builder
	err := a.renderer.Render(&out, "page", a.page())
	frame := Frame{out.String(), a.target}
	a.target = Target{}
	return frame, err
}

func (a *App) page() *page {
	const mostProblems = 50
	c, problems := a.choose(), a.loaded.Problems
	p := &page{
		NoDevice: a.noDevice, Notices: a.notices, Problems: problems[:min(len(problems), mostProblems)], Unlisted: max(len(problems)-mostProblems, 0),
		Quick: len(c.quick), Selected: len(c.selected), Deliberate: !c.builtin || a.query.Narrowed(), Saving: a.writes > 0, Tabs: a.tabs(), Gone: c.gone,
	}
	if a.environment != nil {
		p.Device = new(view.NewDevice(a.environment))
	}
	if j := a.driver.job; j != nil {
		p.Progress = &progress{report.Printable(j.doing), j.done, j.total, j.share, j.slow, j.stopping}
	}
	switch a.query.View {
	case query.ResultsView:
		p.Results = a.resultsTab()
	case query.CompareView:
		p.Compare = a.compareTab()
	case query.ModelsView:
		p.Models = a.modelsTab()
	case query.EditView:
		p.Edit = a.editTab()
	case query.TuneView:
		p.Tune = a.tuneTab()
	default:
		p.Picker = a.picker()
	}
	return p
}

func (a *App) tabs() []option {
	entries := 0
	if r := a.shown(); r != nil {
		n := r.File.Count()
		entries = n.Pass + n.Fail + n.Skip + n.Error
	}
	return []option{
		{"cases", "Cases", len(a.choose().selected), a.query.View == ""},
		{query.ModelsView, "Models", 0, a.query.View == query.ModelsView},
		{query.ResultsView, "Results", entries, a.query.View == query.ResultsView},
		{query.CompareView, "Compare", len(a.runs), a.query.View == query.CompareView},
		{query.EditView, "Edit", 0, a.query.View == query.EditView},
		{query.TuneView, "Tune", 0, a.query.View == query.TuneView},
	}
}
