package app

import (
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// resultsTab shows one run.
type resultsTab struct {
	*sides
	picker   *picker
	launcher *launcher

	table  entryTable
	family string
	// results were made from source.
	results *view.Results
	source  resultsSource
}

type resultsSource struct {
	file      *result.File
	baseIDs   string
	threshold float64
}

func newResultsTab(p *picker, s *sides, l *launcher) *resultsTab {
	t := &resultsTab{sides: s, picker: p, launcher: l}
	t.table.Workable = t.workable
	return t
}

func (t *resultsTab) handlers() handlers {
	h := t.table.handlers(t.shell)
	h["family"] = func(e Event) { t.family = e.Value }
	h["download"] = t.downloadShown
	h["troubled"] = func(e Event) {
		t.table.Troubled = e.On
		clear(t.table.Open) // an open row would stay
	}
	h["show"] = func(e Event) {
		if r := findRun(t.list, e.Value); r != nil {
			t.show(r)
			t.setView(query.ResultsView)
		}
	}
	return h
}

var notInFileNames = regexp.MustCompile(`(\.json|[^\pL\pN._])+`)

func (t *resultsTab) downloadShown(e Event) {
	if r := t.shown(); r != nil {
		name := strings.Trim(notInFileNames.ReplaceAllString(strings.ToLower(r.Name), "-"), "-")
		downloadAs(t.shell, "wgslbench-"+strings.TrimPrefix(name, "wgslbench-"), e.Value, runFormats, r.File)
	}
}

// workable reports whether the page has an entry's case and variant, so that they can be edited and tuned.
func (t *resultsTab) workable(e *result.Entry) bool {
	o := t.picker.files.loaded.Library.Find(e.Op)
	if o == nil {
		return false
	}
	v, ok := o.Variant(e.Variant)
	return ok && v.Parts == nil && slices.ContainsFunc(t.picker.selection().all, func(call *op.Call) bool { return call.Case.ID() == e.ID() })
}

type resultsView struct {
	// Waiting is set while a run has no results yet.
	Waiting, Restoring bool
	Runs               []option
	Formats            []format[*result.File]
	Device             *view.Device // nil if it is the page's own
	Stopped            bool
	// Verdict is that of the comparison in which this run is set against the base, or is the base of one other side.
	Verdict  *view.SideVerdict
	Overview *view.Overview
	Families []option
	Scaling  *plot.Figure
	Table    view.Table
}

func (t *resultsTab) view() *resultsView {
	shown, live := t.shown(), t.launcher.live
	waiting := live != nil && live.run == nil
	if shown == nil || waiting && live.origin != history.Rerun {
		return &resultsView{Waiting: waiting, Restoring: t.restoring}
	}
	f, results := shown.File, t.resultsOf(shown)
	t.table.Limit = t.limit
	v := &resultsView{
		Formats: runFormats, Stopped: !f.Complete && !t.launcher.isRunning(shown), Verdict: t.verdictOn(shown),
		Overview: results.Overview(), Table: t.table.view(results),
	}
	if own := t.picker.driver.environment; own == nil || report.Adapter(own) != report.Adapter(&f.Environment) {
		v.Device = new(view.NewDevice(&f.Environment))
	}
	for _, r := range slices.Backward(t.list) {
		v.Runs = append(v.Runs, option{Value: r.ID, Label: r.title(), On: r == shown})
	}
	families := results.Families()
	if len(families) > 0 {
		chosen := families[max(slices.IndexFunc(families, func(f *view.Family) bool { return f.Name == t.family }), 0)]
		v.Families = lists.Map(families, func(f *view.Family) option { return named(f.Name, f == chosen) })
		v.Scaling = chosen.Scaling()
	}
	return v
}

// baseOf gives what the rows of a run are set against: the base of its verdict, or without one the run before it.
func (t *resultsTab) baseOf(r *run) []*run {
	switch {
	case r.Origin == history.Opened:
	case t.sideOf(r) > 0:
		return t.all()[0]
	case t.verdictOn(r) == nil && t.before(r) != nil:
		return []*run{t.before(r)}
	}
	return nil
}

func (t *resultsTab) resultsOf(r *run) *view.Results {
	base := t.baseOf(r)
	source := resultsSource{r.File, strings.Join(idsOf(base), " "), t.query.Share()}
	if source != t.source {
		t.source, t.results = source, view.NewResults(r.File)
		if base != nil {
			t.results.SetAgainst(newSide(base), source.threshold)
		}
	}
	return t.results
}

func (t *resultsTab) verdictOn(r *run) *view.SideVerdict {
	side := t.sideOf(r)
	if side < 0 || t.launcher.isRunning(r) || t.lineup() == nil {
		return nil
	}
	l, i := t.lineup(), max(side-1, 0)
	if side == 0 && len(l.Verdicts) > 1 || len(l.Source.Comparisons[i].Rows) == 0 {
		return nil
	}
	return &l.Verdicts[i]
}
