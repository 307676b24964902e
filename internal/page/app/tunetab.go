package app

import (
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/tune"
)

// tuneTab searches for a case's fastest kernel, and keeps the choices in a tuning file.
type tuneTab struct {
	*picker
	drafts *drafts

	// caseID has the prefix draftCase if the search is to take in the draft.
	caseID, variant string
	budget          time.Duration
	search          *view.Search // the latest
	// file has every choice that was made in this browser.
	file *tune.File
	// unsaved are those that the browser would not store.
	unsaved []tune.Choice
}

const (
	tuningKey = "wgslbench.tuning"
	draftCase = "draft:"
)

var budgets = []time.Duration{10 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute}

func newTuneTab(p *picker, d *drafts) *tuneTab {
	return &tuneTab{picker: p, drafts: d, variant: result.AllVariants, budget: budgets[1], file: storedTuning(p.local)}
}

func storedTuning(local storage.Storage) *tune.File {
	if file, err := tune.Parse([]byte(local.Get(tuningKey))); err == nil {
		return file
	}
	return &tune.File{Format: tune.Format}
}

func (t *tuneTab) handlers() handlers {
	choose := func(e Event) {
		t.caseID, t.variant = e.Value, result.AllVariants
		t.setView(query.TuneView)
	}
	return handlers{
		"tune-case":    choose,
		"tune-entry":   choose,
		"tune-draft":   func(Event) { t.chooseDraft() },
		"tune-variant": func(e Event) { t.variant = e.Value },
		"budget": func(e Event) {
			if d, err := time.ParseDuration(e.Value); err == nil {
				t.budget = d
			}
		},
		"tune": func(Event) {
			if strings.HasPrefix(t.caseID, draftCase) && t.drafts.current() != nil {
				t.drafts.load(func(*loadedDraft) { t.start() })
			} else {
				t.start()
			}
		},
		"download-tuning": func(Event) { t.download("tuning.json", t.file.Write) },
		"forget-tuning":   func(Event) { t.empty() },
	}
}

// chooseDraft takes the draft's case and its first variant.
func (t *tuneTab) chooseDraft() {
	t.setView(query.TuneView)
	l := t.drafts.loaded()
	if l == nil {
		return
	}
	if calls, _ := t.drafts.chosenCalls(l); len(calls) > 0 {
		t.caseID = draftCase + calls[0].Case.ID()
		t.variant = append(l.variantsOf(calls[0].Case.Op), result.AllVariants)[0]
	}
}

// tunable is a case that can be tuned, with the kernels that go with it.
type tunable struct {
	id, group string
	call      *op.Call
	loaded    *workspace.Loaded
}

// tunables lists the draft's cases, then those of the tab Cases, and gives the chosen one or nil.
func (t *tuneTab) tunables() (list []tunable, chosen *tunable) {
	if l := t.drafts.loaded(); l != nil {
		for _, call := range slices.Concat(t.drafts.calls(l)) {
			list = append(list, tunable{draftCase + call.Case.ID(), "With your kernel " + l.draft.Name, call, l.Loaded})
		}
	}
	s := t.selection()
	for _, call := range s.all {
		list = append(list, tunable{call.Case.ID(), call.Case.Op, call, t.files.loaded})
	}
	if len(list) == 0 {
		return nil, nil
	}
	likely := s.quick
	if t.query.Narrowed() {
		likely = s.selected
	}
	i := slices.IndexFunc(list, func(item tunable) bool { return item.id == t.caseID })
	if i < 0 && len(likely) > 0 {
		i = slices.IndexFunc(list, func(item tunable) bool { return item.id == likely[0].Case.ID() })
	}
	return list, &list[max(i, 0)]
}

func (t *tuneTab) start() {
	_, chosen := t.tunables()
	if chosen == nil || !t.driver.canLaunch(t.start) {
		return
	}
	options := runOptions(t.query)
	options.Variant = result.AllVariants // which the menu shows if the chosen variant has gone, as with its draft
	if _, ok := chosen.loaded.Library.Find(chosen.call.Case.Op).Variant(t.variant); ok {
		options.Variant = t.variant
	}
	t.search = &view.Search{Case: chosen.call.Case.ID()}
	t.driver.tuneCase(&task{loaded: chosen.loaded, options: options}, chosen.call, t.budget, t.search, func(c tune.Choice) { t.keep(c) })
}

// keep adds choices to the stored file, which another tab may have changed.
func (t *tuneTab) keep(choices ...tune.Choice) {
	choices = slices.Concat(t.unsaved, choices)
	t.file, t.unsaved = storedTuning(t.local), nil
	for _, c := range choices {
		t.file.Put(c)
	}
	if err := storage.Put(t.local, tuningKey, t.file); err != nil {
		t.unsaved = choices
		t.notify(warning, "The tuning file will not survive a reload.", refusal(err)+" Download it to keep it.")
	}
}

func (t *tuneTab) empty() {
	t.keep()
	gone := t.file.Choices
	t.file, t.unsaved = &tune.File{Format: tune.Format}, nil
	t.local.Remove(tuningKey)
	if len(gone) > 0 {
		t.notify(neutral, "The tuning file is empty now.", "It had "+report.Count(len(gone), "choice")+".").Undo = func() {
			t.keep(slices.Concat(gone, storedTuning(t.local).Choices, t.unsaved)...) // later choices win
		}
	}
}

type tuneView struct {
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

func (t *tuneTab) view() *tuneView {
	list, chosen := t.tunables()
	v := &tuneView{
		Ready: chosen != nil && t.driver.ready() && t.driver.task == nil, Choices: view.Choices(t.file),
		Variants: []option{{Value: result.AllVariants, Label: "all variants"}},
	}
	for _, group := range lists.GroupBy(list, func(item tunable) string { return item.group }) {
		v.Cases = append(v.Cases, optionGroup{report.Printable(group[0].group), lists.Map(group, func(item tunable) option {
			return option{Value: item.id, Label: report.Printable(item.call.Case.ID()), On: item.id == chosen.id}
		})})
	}
	if chosen != nil {
		for _, variant := range chosen.loaded.Library.Find(chosen.call.Case.Op).Variants {
			v.Variants = append(v.Variants, named(variant.Name, variant.Name == t.variant))
		}
	}
	for _, d := range budgets {
		v.Budgets = append(v.Budgets, option{Value: d.String(), Label: strings.NewReplacer("m0s", " min", "s", " s").Replace(d.String()), On: d == t.budget})
	}
	if t.search != nil {
		v.Tuning = t.search.View()
	}
	return v
}
