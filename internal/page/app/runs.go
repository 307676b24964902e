package app

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// savedRuns are the page's own runs and the result files that were opened. How they are stored is in saved.go.
type savedRuns struct {
	*shell
	list    []*run // in the order of their coming
	choices choices

	history history.History
	// restored closes once the saved runs are in. Until then, restoring is set, and waiting may have a run to start.
	restored  chan struct{}
	restoring bool
	waiting   func()
	// writes counts those that the database has yet to finish, and written closes after the last.
	writes  int
	written chan struct{}
}

type run struct {
	history.Run
	// unsaved says that the browser would not store it.
	unsaved bool
}

func (r *run) title() string {
	if r.File.Label != "" {
		return report.Printable(r.Name + " (" + r.File.Label + ")")
	}
	return report.Printable(r.Name)
}

// comparableTo reports whether two runs' times say something about their kernels.
func (r *run) comparableTo(other *run) bool {
	return r.File.Environment.Adapter == other.File.Environment.Adapter && r.File.Settings.Cache == other.File.Settings.Cache
}

// findRun gives nil if none has the ID.
func findRun(runs []*run, id string) *run {
	r, _ := lists.Find(runs, func(r *run) bool { return r.ID == id })
	return r
}

// withIDs leaves out any run that is gone.
func (s *savedRuns) withIDs(ids []string) []*run {
	runs := lists.Map(ids, func(id string) *run { return findRun(s.list, id) })
	return lists.Filter(runs, func(r *run) bool { return r != nil })
}

func idsOf(runs []*run) []string { return lists.Map(runs, func(r *run) string { return r.ID }) }

// byID sorts runs in the order of their coming.
func byID(runs []*run) []*run {
	return slices.SortedFunc(slices.Values(runs), func(x, y *run) int { return strings.Compare(x.ID, y.ID) })
}

// byAge sorts runs by their start. Where the files do not tell, the order stays.
func byAge(runs []*run) []*run {
	started := map[*run]time.Time{}
	for _, r := range runs {
		t, err := time.Parse(time.RFC3339, r.File.Started)
		if err != nil {
			return runs
		}
		started[r] = t
	}
	return slices.SortedStableFunc(slices.Values(runs), func(x, y *run) int { return started[x].Compare(started[y]) })
}

// shown is the run that Results and its downloads are about. It is nil only if there is none.
func (s *savedRuns) shown() *run {
	if r := findRun(s.list, s.choices.Shown); r != nil || len(s.list) == 0 {
		return r
	}
	return s.list[len(s.list)-1]
}

func (s *savedRuns) show(r *run) {
	s.choices.Shown = r.ID
	s.saveChoices()
}

// before is the last run that the page made before this one, of those that are comparable to it.
func (s *savedRuns) before(r *run) *run {
	for _, earlier := range slices.Backward(s.list[:slices.Index(s.list, r)]) {
		if earlier.Origin != history.Opened && earlier.comparableTo(r) {
			return earlier
		}
	}
	return nil
}

func (s *savedRuns) insert(r *run) { s.list = byID(append(s.list, r)) }

func (s *savedRuns) add(name string, origin history.Origin, f *result.File) *run {
	id := time.Now().UnixMilli()
	if len(s.list) > 0 {
		last, _ := strconv.ParseInt(s.list[len(s.list)-1].ID, 10, 64) // 0 does no harm
		id = max(id, last+1)
	}
	r := &run{Run: history.Run{ID: strconv.FormatInt(id, 10), Name: name, Origin: origin, File: f}}
	s.insert(r)
	return r
}

// addOwn shows a run that the page has begun.
func (s *savedRuns) addOwn(f *result.File, origin history.Origin) *run {
	r := s.add(fmt.Sprintf("Run %d", s.takeNumber()), origin, f)
	s.show(r)
	return r
}

// addOpened takes result files, which are named by their paths, and shows the newest.
func (s *savedRuns) addOpened(files []history.Run) (opened []*run) {
	for _, f := range files {
		r, known := s.findFile(f)
		if !known {
			r = s.add(s.freeName(f.Name, files), history.Opened, f.File)
			s.save(r)
		}
		opened = append(opened, r)
	}
	opened = lists.Distinct(opened)
	s.show(byAge(opened)[len(opened)-1])
	return opened
}

// findFile returns the run that is this very file, opened before under this name.
func (s *savedRuns) findFile(f history.Run) (*run, bool) {
	text := func(f *result.File) []byte {
		var out bytes.Buffer
		_ = f.Write(&out) // it was read from JSON
		return out.Bytes()
	}
	return lists.Find(s.list, func(r *run) bool {
		return strings.HasPrefix(path.Base(r.Name), path.Base(f.Name)) && r.File.Started == f.File.Started && bytes.Equal(text(r.File), text(f.File))
	})
}

// freeName is a file's own name, or else its path, or else that with a number: the first that tells it from all others.
func (s *savedRuns) freeName(file string, others []history.Run) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(s.list, func(r *run) bool { return r.Name == name })
	}
	namesake := func(other history.Run) bool { return other.Name != file && path.Base(other.Name) == path.Base(file) }
	if !taken(path.Base(file)) && !slices.ContainsFunc(others, namesake) {
		return path.Base(file)
	}
	name := file
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s (%d)", file, n)
	}
	return name
}
