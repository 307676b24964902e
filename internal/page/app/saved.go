package app

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/report"
)

const (
	choicesKey    = "wgslbench.choices"
	choicesFormat = 1
)

// choices say what to do with the saved runs. They name runs by ID, which means nothing in another browser, so they are not in the URL.
type choices struct {
	Format int    `json:"format"`
	Shown  string `json:"shown"`
	// Sides are those of the comparison, the base first.
	Sides [][]string `json:"sides"`
}

func readChoices(local storage.Storage) choices {
	var c choices
	if !storage.Read(local, choicesKey, &c) || c.Format != choicesFormat {
		return choices{Format: choicesFormat}
	}
	return c
}

func (a *App) saveChoices() {
	if err := storage.Put(a.local, choicesKey, a.choices); err != nil {
		a.notify("warn", "Your choice of runs will not survive a reload.", refusal(err))
	}
}

func refusal(err error) string { return "The browser would not store it: " + err.Error() + "." }

// restore brings in the saved runs one by one: first the chosen ones, then from the newest back.
func (a *App) restore(chosen choices) {
	defer close(a.restored)
	ids := a.history.IDs()
	order := slices.Concat(ids, slices.Concat(chosen.Sides...), []string{chosen.Shown})
	unread := 0
	for _, id := range slices.Backward(order) {
		i := slices.Index(ids, id)
		if i < 0 {
			continue
		}
		ids = slices.Delete(ids, i, i+1)
		saved, ok := a.history.Load(id)
		if !ok {
			unread++
			continue
		}
		a.update(func() {
			a.runs = append(a.runs, &run{Run: saved})
			slices.SortFunc(a.runs, func(x, y *run) int { return strings.Compare(x.ID, y.ID) })
		})
	}
	a.update(func() {
		for _, r := range a.runs {
			r.results = nil // the run before it may have come since
		}
		if a.restoring = false; unread > 0 {
			a.notify("warn", report.Count(unread, "saved run")+" cannot be read.", "A later version may have written them. They are left as they are.")
		}
	})
}

// store writes to the database after all earlier writes, without holding up the page.
func (a *App) store(write func()) {
	earlier, done := a.written, make(chan struct{})
	a.written = done
	a.writes++
	go func() {
		<-earlier
		write()
		a.update(func() { a.writes-- })
		close(done)
	}()
}

func (a *App) save(r *run) {
	saved := r.Run
	a.store(func() {
		err := a.history.Save(saved)
		a.update(func() {
			if r.unsaved = err != nil; r.unsaved {
				a.notify("warn", r.Name+" will not survive a reload.", refusal(err)+" Download it, or remove other runs under Compare to make room.")
			}
		})
	})
}
