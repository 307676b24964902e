package app

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
)

// tuner is the state of the tab Tune.
type tuner struct {
	// caseID has the prefix draftCase if the search is to take in the draft.
	caseID, variant string
	budget          time.Duration
	// search is the latest, and shown what has been made of it.
	search *view.Search
	shown  *view.Tuning
	// file has every choice that was made in this browser.
	file *tune.File
}

const (
	tuningKey = "wgslbench.tuning"
	draftCase = "draft:"
	// candidatesAtOnce is few, so that times come in steadily and Stop is heard soon.
	candidatesAtOnce = 4
)

var budgets = []time.Duration{10 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute}

func newTuner(local storage.Storage) tuner {
	file, err := tune.Parse([]byte(local.Get(tuningKey)))
	if err != nil {
		file = &tune.File{Format: tune.Format}
	}
	return tuner{variant: result.AllVariants, budget: budgets[1], file: file}
}

// handleTune acts on the events of the tab Tune, and reports whether e was one.
func (a *App) handleTune(e Event) bool {
	t := &a.tuner
	switch e.Name {
	case "tune-case":
		t.caseID, t.variant = e.Value, result.AllVariants
	case "tune-entry":
		t.caseID, t.variant = e.Value, result.AllVariants
		a.setView(query.TuneView)
	case "tune-draft":
		a.tuneDraft()
	case "tune-variant":
		t.variant = e.Value
	case "budget":
		if d, err := time.ParseDuration(e.Value); err == nil {
			t.budget = d
		}
	case "tune":
		if strings.HasPrefix(t.caseID, draftCase) && a.editor.draft() != nil {
			a.readDraft(func(*reading) { a.tune() })
		} else {
			a.tune()
		}
	case "download-tuning":
		a.saveAs("tuning.json", t.file.Write)
	case "forget-tuning":
		t.file = &tune.File{Format: tune.Format}
		a.local.Remove(tuningKey)
	default:
		return false
	}
	return true
}

// tuneDraft chooses the draft's case and its first variant.
func (a *App) tuneDraft() {
	if r := a.editor.read; r != nil {
		if calls, _ := a.chosenCalls(r); len(calls) > 0 {
			a.tuner.caseID = draftCase + calls[0].Case.ID()
			a.tuner.variant = append(r.variantsOf(calls[0].Case.Op), result.AllVariants)[0]
		}
	}
	a.setView(query.TuneView)
}

// tunable is a case that can be tuned, with the kernels that go with it.
type tunable struct {
	id, group string
	call      *op.Call
	loaded    *workspace.Loaded
}

// tunables lists the draft's cases, then those of the tab Cases, and gives the chosen one or nil.
func (a *App) tunables() (list []tunable, chosen *tunable) {
	if r := a.editor.read; r != nil && r.draft == a.editor.draft() {
		for _, call := range slices.Concat(a.calls(r)) {
			list = append(list, tunable{draftCase + call.Case.ID(), "With your kernel " + r.draft.Name, call, r.Loaded})
		}
	}
	c := a.choose()
	for _, call := range c.all {
		list = append(list, tunable{call.Case.ID(), call.Case.Op, call, a.loaded})
	}
	ids := []string{a.tuner.caseID}
	if likely := c.selected; len(likely) > 0 {
		if !a.query.Narrowed() {
			likely = c.quick
		}
		ids = append(ids, likely[0].Case.ID())
	}
	for _, id := range ids {
		if i := slices.IndexFunc(list, func(t tunable) bool { return t.id == id }); i >= 0 {
			return list, &list[i]
		}
	}
	if len(list) == 0 {
		return nil, nil
	}
	return list, &list[0]
}

func (a *App) tune() {
	_, chosen := a.tunables()
	if chosen == nil || !a.canLaunch(a.tune) {
		return
	}
	t, search := &a.tuner, &view.Search{Case: chosen.call.Case.ID()}
	j := &job{loaded: chosen.loaded, options: options(a.query), windsDown: true}
	j.options.Variant, t.search, t.shown = t.variant, search, nil
	budget := t.budget
	j.work = func(ctx context.Context, s *runner.Session) error {
		return a.search(ctx, j, s, chosen.call, budget, search)
	}
	j.end = func() { search.Ended, t.shown = true, nil }
	a.launch(j)
}

// search fills in what the page shows as it goes, and adds its choice to the tuning file.
func (a *App) search(ctx context.Context, j *job, s *runner.Session, call *op.Call, budget time.Duration, shown *view.Search) error {
	starts, err := s.Starts(call)
	if err != nil {
		a.update(func() { shown.Refused = err.Error() })
		return nil
	}
	deadline := time.Now().Add(budget)
	search := tune.Search{Starts: starts, Batch: candidatesAtOnce}
	search.Spent = func() (spent bool) {
		a.update(func() {
			j.share = 1 - float64(time.Until(deadline))/float64(budget)
			spent, shown.Stopped = j.stopping || j.share >= 1, j.stopping
		})
		return spent
	}
	search.Try = func(plans []*plan.Plan, quick bool) (entries []result.Entry, err error) {
		doing := "Timing the fastest again, beside the default"
		if quick {
			doing = "Tuning " + call.Case.ID()
		}
		a.step(j, doing, func() []result.Entry {
			entries, err = s.Try(ctx, call, plans, quick)
			return entries
		})
		if quick {
			a.update(func() { shown.Tried, a.tuner.shown = append(shown.Tried, entries...), nil })
		}
		return entries, err
	}
	out, err := search.Run()
	if err != nil {
		return err
	}
	a.update(func() {
		if shown.Outcome = &out; out.Best.Status == result.Pass {
			file := newTuner(a.local).file // another tab may have added to it
			for _, choice := range append(a.tuner.file.Choices, *s.Choice(call, out)) {
				file.Put(choice)
			}
			a.tuner.file = file
			if err := storage.Put(a.local, tuningKey, a.tuner.file); err != nil {
				a.notify("warn", "The tuning file will not survive a reload.", refusal(err)+" Download it to keep it.")
			}
		}
	})
	return nil
}

type tuneTab struct {
	Cases             []optionGroup
	Variants, Budgets []option
	Ready             bool
	Tuning            *view.Tuning
	Choices           []view.Choice
}

// optionGroup is a part of a menu.
type optionGroup struct {
	Label   string
	Options []option
}

func (a *App) tuneTab() *tuneTab {
	t := &a.tuner
	list, chosen := a.tunables()
	tab := &tuneTab{Ready: chosen != nil && a.environment != nil && a.driver.job == nil, Choices: view.Choices(t.file)}
	for i, item := range list {
		if i == 0 || item.group != list[i-1].group {
			tab.Cases = append(tab.Cases, optionGroup{Label: report.Printable(item.group)})
		}
		group := &tab.Cases[len(tab.Cases)-1]
		group.Options = append(group.Options, option{Value: item.id, Label: report.Printable(item.call.Case.ID()), On: item.id == chosen.id})
	}
	tab.Variants = []option{{Value: result.AllVariants, Label: "all variants"}}
	if chosen != nil {
		for _, v := range chosen.loaded.Library.Find(chosen.call.Case.Op).Variants {
			tab.Variants = append(tab.Variants, option{Value: v.Name, Label: report.Printable(v.Name), On: v.Name == t.variant})
		}
	}
	for _, d := range budgets {
		tab.Budgets = append(tab.Budgets, option{Value: d.String(), Label: strings.NewReplacer("m0s", " min", "s", " s").Replace(d.String()), On: d == t.budget})
	}
	if t.shown == nil && t.search != nil {
		t.shown = view.NewTuning(t.search)
	}
	tab.Tuning = t.shown
	return tab
}
