package app

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

type resultsTab struct {
	// Waiting is set while a run has no results yet.
	Waiting, Restoring bool
	Runs               []option
	Formats            []format
	Device             *view.Device // nil if it is the page's own
	Stopped            bool
	// Verdict is that of the comparison in which this run is set against the base, or is the base of one other side.
	Verdict  *view.SideVerdict
	Overview *view.Overview
	Families []option
	Scaling  *plot.Figure
	Troubled bool
	Table    view.Table
}

func (a *App) resultsTab() *resultsTab {
	shown, s := a.shown(), a.driver.sweep()
	if waiting := s != nil && s.run == nil; shown == nil || waiting && !s.rerun {
		return &resultsTab{Waiting: waiting, Restoring: a.restoring}
	}
	f, r := shown.File, a.results(shown)
	a.table.Limit, a.table.Workable = a.limit, a.workable
	t := &resultsTab{
		Formats: formats, Stopped: !f.Complete && !a.isRunning(shown), Verdict: a.verdictOn(shown),
		Overview: r.Overview(), Troubled: a.table.Troubled, Table: r.Table(a.table),
	}
	if a.environment == nil || report.Adapter(a.environment) != report.Adapter(&f.Environment) {
		t.Device = new(view.NewDevice(&f.Environment))
	}
	for _, run := range slices.Backward(a.runs) {
		t.Runs = append(t.Runs, option{Value: run.ID, Label: run.title(), On: run == shown})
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

// workable reports whether the page has an entry's case and variant, so that they can be edited and tuned.
func (a *App) workable(e *result.Entry) bool {
	o := a.loaded.Library.Find(e.Op)
	if o == nil {
		return false
	}
	v, ok := o.Variant(e.Variant)
	return ok && v.Parts == nil && slices.ContainsFunc(a.choose().all, func(call *op.Call) bool { return call.Case.ID() == e.ID() })
}

func (a *App) verdictOn(r *run) *view.SideVerdict {
	side := a.sideOf(r)
	if side < 0 || a.isRunning(r) || a.lineup() == nil {
		return nil
	}
	if i := max(side-1, 0); (side > 0 || len(a.compared.view.Verdicts) == 1) && len(a.compared.source.Comparisons[i].Rows) > 0 {
		return &a.compared.view.Verdicts[i]
	}
	return nil
}

// handleResults acts on the events about runs and their tables, and reports whether e was one.
func (a *App) handleResults(e Event) bool {
	switch r := a.find(e.Value); {
	case e.Name == "show" && r != nil:
		a.show(r)
		a.setView(query.ResultsView)
	case e.Name == "forget" && r != nil:
		if !a.isRunning(r) {
			a.forget(r)
		}
	case e.Name == "sort":
		a.sort(e.Value)
	case e.Name == "troubled":
		a.table.Troubled = e.On
		clear(a.table.Open) // an open row would stay
	case e.Name == "family":
		a.family = e.Value
	case e.Name == "reveal" && a.query.View == query.CompareView:
		a.compared.options.Kept, a.target = e.Value, Target{ID: e.Value}
	case e.Name == "reveal":
		a.openRow(e.Value, true)
		a.target = Target{ID: e.Value, Focus: true}
	case e.Name == "unfold":
		a.target = Target{ID: e.Value}
	case e.Name == "open":
		a.openRow(e.Value, false)
	case e.Name == "download":
		a.download(e.Value)
	default:
		return false
	}
	return true
}

// tableShown gives the table of the tab that shows, and its entries.
func (a *App) tableShown() (*view.TableOptions, []result.Entry) {
	if at := a.editor.shown; a.query.View == query.EditView && at != nil && at.results != nil {
		return &a.editor.table, at.results.File.Results
	} else if r := a.shown(); r != nil {
		return &a.table, r.File.Results
	}
	return &a.table, nil
}

// openRow folds a row that is open, unless it is to stay so.
func (a *App) openRow(id string, stay bool) {
	table, entries := a.tableShown()
	if i, ok := view.RowIndex(id); ok && i < len(entries) {
		key := view.Key(&entries[i])
		table.Open[key] = stay || !table.Open[key]
	}
}

// sort goes from ascending to descending, and then back to the order of the run.
func (a *App) sort(column string) {
	switch t, _ := a.tableShown(); {
	case t.Sort != column:
		t.Sort, t.Descending = column, false
	case t.Descending:
		t.Sort, t.Descending = "", false
	default:
		t.Descending = true
	}
}
