package app

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// The most runs of each origin that are kept. Reruns are apart, so that an afternoon's editing pushes no full run out.
var kept = map[history.Origin]int{history.Started: 8, history.Rerun: 3, history.Opened: 20}

// run is a run with what has been made of it.
type run struct {
	history.Run
	results *view.Results
}

// comparison remembers the files that it was made from.
type comparison struct {
	*compare.Comparison
	view *view.Comparison
}

func (a *App) restore() {
	saved := history.Load(a.host)
	a.update(func() {
		for _, r := range saved {
			a.runs = append(a.runs, &run{Run: r})
		}
		a.mendChoices()
	})
}

func (a *App) addRun(name string, origin history.Origin, f *result.File) *run {
	id := time.Now().UnixMilli()
	for a.find(strconv.FormatInt(id, 10)) != nil {
		id++
	}
	r := &run{Run: history.Run{ID: strconv.FormatInt(id, 10), Name: name, Origin: origin, File: f}}
	a.runs, a.shown = append(a.runs, r), r
	if alike := slices.DeleteFunc(slices.Clone(a.runs), func(r *run) bool { return r.Origin != origin }); len(alike) > kept[origin] {
		a.forget(alike[0])
	}
	return r
}

func (a *App) addOwnRun(f *result.File, rerun bool) *run {
	number := 0
	for _, r := range a.runs {
		if n, err := strconv.Atoi(strings.TrimPrefix(r.Name, "Run ")); err == nil {
			number = max(number, n)
		}
	}
	origin, last := history.Started, a.shown
	if rerun {
		origin = history.Rerun
	}
	r := a.addRun(fmt.Sprintf("Run %d", number+1), origin, f)
	if a.base == nil || a.base.Origin != history.Opened {
		a.base = last
	}
	a.new = r
	a.mendChoices()
	return r
}

// open adds result files, and sets them beside the run that shows.
func (a *App) open(opened []history.Run) {
	current := a.shown
	var added []*run
	for _, o := range opened {
		if i := slices.IndexFunc(a.runs, func(r *run) bool { return r.Name == o.Name && r.File.Started == o.File.Started }); i >= 0 {
			a.forget(a.runs[i])
		}
		added = append(added, a.addRun(o.Name, history.Opened, o.File))
		a.save(added[len(added)-1])
	}
	if len(added) > 1 {
		current = added[1]
	}
	if !slices.Contains(a.runs, current) {
		a.setView(query.ResultsView)
	} else {
		a.base, a.new, a.shown = added[0], current, current
		a.setView(query.CompareView)
	}
	a.mendChoices()
}

func (a *App) save(r *run) {
	removed, err := history.Save(a.host, r.Run)
	if err != nil && r.Origin != history.Opened { // an opened file is still on its disk
		a.notify("warn", "This run will not survive a reload.", "Download it to keep it: "+err.Error()+".")
	}
	var names []string
	for _, id := range removed {
		if old := a.find(id); old != nil {
			names = append(names, old.Name)
		}
	}
	if names != nil {
		a.notify("warn", "The browser's storage is full.", "These will be gone after a reload, unless you download them: "+strings.Join(names, ", ")+".")
	}
}

func (a *App) find(id string) *run {
	if i := slices.IndexFunc(a.runs, func(r *run) bool { return r.ID == id }); i >= 0 {
		return a.runs[i]
	}
	return nil
}

func (a *App) forget(gone *run) {
	history.Forget(a.host, gone.ID)
	a.runs = slices.DeleteFunc(a.runs, func(r *run) bool { return r == gone })
	a.mendChoices()
}

// mendChoices makes the newest runs stand in for any choice that is missing.
func (a *App) mendChoices() {
	mend := func(choice **run, not *run) {
		if *choice != not && slices.Contains(a.runs, *choice) {
			return
		}
		*choice = nil
		for _, r := range a.runs {
			if r != not {
				*choice = r
			}
		}
	}
	mend(&a.shown, nil)
	mend(&a.new, nil)
	mend(&a.base, a.new)
}

// before is the run that the page made before this one, if their times can be set side by side.
func (a *App) before(r *run) *run {
	for _, earlier := range slices.Backward(a.runs[:slices.Index(a.runs, r)]) {
		if r.Origin != history.Opened && earlier.Origin != history.Opened &&
			earlier.File.Environment.Adapter == r.File.Environment.Adapter && earlier.File.Settings.Cache == r.File.Settings.Cache {
			return earlier
		}
	}
	return nil
}

func (a *App) results(r *run) *view.Results {
	if r.results == nil {
		var changes map[*result.Entry]view.Change
		if earlier := a.before(r); earlier != nil {
			changes = view.Changes(earlier.File, r.File)
		}
		r.results = view.NewResults(r.File, changes)
	}
	return r.results
}

// compared is nil unless there are two runs.
func (a *App) compared() *comparison {
	if a.base == nil || a.new == nil {
		return nil
	}
	if c := a.comparison; c == nil || c.Base.Runs[0] != a.base.File || c.New.Runs[0] != a.new.File {
		sides := compare.Sides(compare.One(a.base.Name, a.base.File), compare.One(a.new.Name, a.new.File), compare.DefaultThreshold)
		a.comparison = &comparison{sides, view.NewComparison(sides)}
	}
	return a.comparison
}

// handleRuns acts on the events of the results and the comparison, and reports whether e was one.
func (a *App) handleRuns(e Event) bool {
	switch r := a.find(e.Value); {
	case e.Name == "show" && r != nil:
		a.shown = r
		a.setView(query.ResultsView)
	case e.Name == "forget" && r != nil:
		if j := a.driver.job; j == nil || j.run != r {
			a.forget(r)
		}
	case e.Name == "base" && r != nil && r != a.new:
		a.base = r
	case e.Name == "new" && r != nil && r != a.base:
		a.new = r
	case e.Name == "base" || e.Name == "new":
		a.base, a.new = a.new, a.base
	case e.Name == "sort":
		a.sort(e.Value)
	case e.Name == "troubled":
		a.table.Troubled = e.On
	case e.Name == "family":
		a.family = e.Value
	case e.Name == "open" || e.Name == "reveal":
		if i, ok := view.RowIndex(e.Value); ok && a.shown != nil && i < len(a.shown.File.Results) {
			key := view.Key(&a.shown.File.Results[i])
			a.table.Open[key] = e.Name == "reveal" || !a.table.Open[key]
		}
	case e.Name == "download":
		a.download(e.Value)
	default:
		return false
	}
	return true
}

// sort goes from ascending to descending, and then back to the order of the run.
func (a *App) sort(column string) {
	switch t := &a.table; {
	case t.Sort != column:
		t.Sort, t.Descending = column, false
	case t.Descending:
		t.Sort, t.Descending = "", false
	default:
		t.Descending = true
	}
}
