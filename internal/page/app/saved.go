package app

import (
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/report"
)

const (
	choicesKey    = "wgslbench.choices"
	choicesFormat = 1
	// lastNumberKey holds the number of the last run that any tab began.
	lastNumberKey = "wgslbench.last-run"
)

// choices say what to do with the saved runs. They name runs by ID, which means nothing in another browser, so they are not in the URL.
type choices struct {
	Format int    `json:"format"`
	Shown  string `json:"shown"`
	// Sides are those of the comparison, the base first.
	Sides [][]string `json:"sides"`
	// ByHand says that the user arranged them. Otherwise they are the Opened files, if there are several.
	ByHand bool     `json:"byHand,omitempty"`
	Opened []string `json:"opened,omitempty"`
}

func readChoices(local storage.Storage) choices {
	var c choices
	if !storage.Read(local, choicesKey, &c) || c.Format != choicesFormat {
		return choices{Format: choicesFormat}
	}
	if len(c.Opened) < 2 { // one file from an earlier visit begins no line-up
		c.Opened, c.ByHand = nil, c.ByHand || len(c.Sides) > 2
	}
	return c
}

func newSavedRuns(s *shell, database storage.Storage) *savedRuns {
	restored := make(chan struct{})
	return &savedRuns{
		shell: s, choices: readChoices(s.local), history: history.History{Database: database, Local: s.local},
		restored: restored, restoring: true, written: restored,
	}
}

func (s *savedRuns) saveChoices() {
	if err := storage.Put(s.local, choicesKey, s.choices); err != nil {
		s.notify(warning, "Your choice of runs will not survive a reload.", refusal(err))
	}
}

// takeNumber gives one that no run has, in this tab or another.
func (s *savedRuns) takeNumber() int {
	last, _ := strconv.Atoi(s.local.Get(lastNumberKey)) // 0 before the first
	for _, r := range s.list {
		if n, err := strconv.Atoi(strings.TrimPrefix(r.Name, "Run ")); err == nil {
			last = max(last, n)
		}
	}
	_ = s.local.Set(lastNumberKey, strconv.Itoa(last+1)) // saving the choices tells of a refusal
	return last + 1
}

// restore brings in the saved runs one by one: first the chosen ones, then from the newest back.
func (s *savedRuns) restore(chosen choices) {
	defer close(s.restored)
	ids := s.history.IDs()
	order := slices.Concat(ids, slices.Concat(chosen.Sides...), []string{chosen.Shown})
	slices.Reverse(order)
	unread := 0
	for _, id := range lists.Filter(lists.Distinct(order), func(id string) bool { return slices.Contains(ids, id) }) {
		if saved, ok := s.history.Load(id); ok {
			s.update(func() { s.insert(&run{Run: saved}) })
		} else {
			unread++
		}
	}
	s.update(func() {
		s.restoring = false
		if unread > 0 {
			s.notify(warning, report.Count(unread, "saved run")+" cannot be read.", "A later version may have written them. They are left as they are.")
		}
		if s.waiting != nil {
			s.waiting()
		}
	})
}

// whenRestored reports whether the saved runs are in. If not, again is called once they are.
func (s *savedRuns) whenRestored(again func()) bool {
	s.waiting = again
	return !s.restoring
}

// store writes to the database after all earlier writes, without holding up the page.
func (s *savedRuns) store(write func()) {
	earlier, done := s.written, make(chan struct{})
	s.written = done
	s.writes++
	go func() {
		<-earlier
		write()
		s.update(func() { s.writes-- })
		close(done)
	}()
}

func (s *savedRuns) save(r *run) {
	saved := r.Run
	s.store(func() {
		err := s.history.Save(saved)
		s.update(func() {
			r.unsaved = err != nil
			if r.unsaved {
				s.notify(warning, r.Name+" will not survive a reload.", refusal(err)+" Download it, or remove other runs under Compare to make room.")
			}
		})
	})
}

func (s *savedRuns) forget(gone *run) {
	s.store(func() { s.history.Forget(gone.ID) })
	s.list = slices.DeleteFunc(s.list, func(r *run) bool { return r == gone })
}
