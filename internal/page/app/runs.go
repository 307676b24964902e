package app

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// keptReruns is how many of the runs that saving a file caused are kept. All other runs stay until they are removed.
const keptReruns = 3

// run is a run with what has been made of it.
type run struct {
	history.Run
	// unsaved says that the browser would not store it.
	unsaved bool
	results *view.Results
}

func (r *run) title() string {
	if r.File.Label != "" {
		return report.Printable(r.Name + " (" + r.File.Label + ")")
	}
	return report.Printable(r.Name)
}

func (a *App) find(id string) *run {
	if i := slices.IndexFunc(a.runs, func(r *run) bool { return r.ID == id }); i >= 0 {
		return a.runs[i]
	}
	return nil
}

// shown is the run that Results and its downloads are about. It is nil only if there is none.
func (a *App) shown() *run {
	if r := a.find(a.choices.Shown); r != nil || len(a.runs) == 0 {
		return r
	}
	return a.runs[len(a.runs)-1]
}

func (a *App) show(r *run) {
	a.choices.Shown = r.ID
	a.saveChoices()
}

func (a *App) addRun(name string, origin history.Origin, f *result.File) *run {
	id := time.Now().UnixMilli()
	if len(a.runs) > 0 {
		last, _ := strconv.ParseInt(a.runs[len(a.runs)-1].ID, 10, 64) // 0 does no harm
		id = max(id, last+1)
	}
	r := &run{Run: history.Run{ID: strconv.FormatInt(id, 10), Name: name, Origin: origin, File: f}}
	a.runs = append(a.runs, r)
	return r
}

func (a *App) addOwnRun(f *result.File, rerun bool) *run {
	number := 0
	for _, r := range a.runs {
		if n, err := strconv.Atoi(strings.TrimPrefix(r.Name, "Run ")); err == nil {
			number = max(number, n)
		}
	}
	origin, last := history.Started, a.shown()
	if rerun {
		origin = history.Rerun
	}
	r := a.addRun(fmt.Sprintf("Run %d", number+1), origin, f)
	a.sideOwnRun(last, r)
	a.show(r)
	spare := slices.DeleteFunc(slices.Clone(a.runs), func(r *run) bool { return r.Origin != history.Rerun })
	for _, old := range spare[:max(len(spare)-keptReruns, 0)] {
		if a.sideOf(old) < 0 {
			a.forget(old)
		}
	}
	return r
}

// open adds result files, which are named by their paths. It shows the newest, and compares them.
func (a *App) open(files []history.Run) {
	last := a.shown()
	var opened []*run
	for _, f := range files {
		r := a.findFile(f)
		if r == nil {
			r = a.addRun(a.freeName(f.Name, files), history.Opened, f.File)
			a.save(r)
		}
		if !slices.Contains(opened, r) {
			opened = append(opened, r)
		}
	}
	a.show(byAge(opened)[len(opened)-1])
	if a.sideOpened(last, opened) {
		a.setView(query.CompareView)
	} else if a.query.View != query.CompareView || len(a.sides()) < 2 {
		a.setView(query.ResultsView)
	}
}

// findFile returns the run that is this very file, opened before under this name.
func (a *App) findFile(f history.Run) *run {
	text := func(f *result.File) []byte {
		var out bytes.Buffer
		_ = f.Write(&out) // it was read from JSON
		return out.Bytes()
	}
	for _, r := range a.runs {
		if strings.HasPrefix(path.Base(r.Name), path.Base(f.Name)) && r.File.Started == f.File.Started && bytes.Equal(text(r.File), text(f.File)) {
			return r
		}
	}
	return nil
}

// freeName is a file's own name, or else its path, or else that with a number: the first that tells it from all others.
func (a *App) freeName(file string, others []history.Run) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(a.runs, func(r *run) bool { return r.Name == name })
	}
	namesake := func(other history.Run) bool { return other.Name != file && path.Base(other.Name) == path.Base(file) }
	if name := path.Base(file); !taken(name) && !slices.ContainsFunc(others, namesake) {
		return name
	}
	name := file
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s (%d)", file, n)
	}
	return name
}

func (a *App) forget(gone *run) {
	a.store(func() { a.history.Forget(gone.ID) })
	a.runs = slices.DeleteFunc(a.runs, func(r *run) bool { return r == gone })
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
			changes = view.Changes(earlier.File, r.File, a.query.Share())
		}
		r.results = view.NewResults(r.File, changes)
	}
	return r.results
}
