package app

import (
	"slices"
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
	// Sheet is what the editor shows, if the page has it.
	Sheet *Sheet
}

// Target is an element, or nothing if ID is empty.
type Target struct {
	ID string
	// Focus gives the keyboard to the element, or to the first control in it.
	Focus bool
}

// pageView is what the template "page" shows. It has one of the tabs.
type pageView struct {
	Device   *view.Device
	NoDevice string
	Notices  []*notice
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

	Cases   *casesView
	Models  *modelsView
	Results *resultsView
	Compare *compareView
	Edit    *editView
	Tune    *tuneView
}

// option is a box, a radio button or an item of a menu.
type option struct {
	Value, Label string
	Count        int
	On           bool
}

// named is an option that shows its value.
func named(value string, on bool) option {
	return option{Value: value, Label: report.Printable(value), On: on}
}

func sortOptions(options []option) {
	slices.SortFunc(options, func(a, b option) int { return strings.Compare(strings.ToLower(a.Value), strings.ToLower(b.Value)) })
}

// Render gives the page as it should be now.
func (a *App) Render() (Frame, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var out strings.Builder
	v := a.view()
	err := a.renderer.Render(&out, "page", v)
	frame := Frame{HTML: out.String(), Target: a.target}
	if v.Edit != nil {
		frame.Sheet = v.Edit.Sheet
	}
	a.target = Target{}
	return frame, err
}

func (a *App) view() *pageView {
	const mostProblems = 50
	s, problems := a.picker.selection(), a.files.loaded.Problems
	v := &pageView{
		NoDevice: a.driver.noDevice, Notices: a.notices, Gone: s.gone,
		Problems: problems[:min(len(problems), mostProblems)], Unlisted: max(len(problems)-mostProblems, 0),
		Quick: len(s.quick), Selected: len(s.selected), Deliberate: a.picker.deliberate(), Saving: a.runs.writes > 0, Tabs: a.tabs(),
	}
	if a.driver.ready() {
		v.Device = new(view.NewDevice(a.driver.environment))
	}
	if a.driver.task != nil {
		v.Progress = &a.driver.task.progress
	}
	switch a.query.View {
	case query.ResultsView:
		v.Results = a.results.view()
	case query.CompareView:
		v.Compare = a.compare.view()
	case query.ModelsView:
		v.Models = a.models.view()
	case query.EditView:
		v.Edit = a.edit.view()
	case query.TuneView:
		v.Tune = a.tune.view()
	default:
		v.Cases = a.cases.view()
	}
	return v
}

func (a *App) tabs() []option {
	entries := 0
	if r := a.runs.shown(); r != nil {
		n := r.File.Count()
		entries = n.Pass + n.Fail + n.Skip + n.Error
	}
	return []option{
		{"cases", "Cases", len(a.picker.selection().selected), a.query.View == ""},
		{query.ModelsView, "Models", 0, a.query.View == query.ModelsView},
		{query.ResultsView, "Results", entries, a.query.View == query.ResultsView},
		{query.CompareView, "Compare", len(a.runs.list), a.query.View == query.CompareView},
		{query.EditView, "Edit", 0, a.query.View == query.EditView},
		{query.TuneView, "Tune", 0, a.query.View == query.TuneView},
	}
}
