package app

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
)

// editTab shows the current draft, and the attempts with it.
type editTab struct {
	*drafts
	starter  *starter
	attempts *attempts
	counts   *counts

	// The rest is about this draft, and starts afresh for another.
	about *draft.Draft
	// asking names the small form that is unfolded, and answer is what has been typed in it.
	asking, answer string
	// refusal says why the answer was not taken.
	refusal string

	// numbers tell the drafts apart for the editor.
	numbers map[*draft.Draft]int
	// A text area stands in for the editor until its script has loaded.
	hasEditor, editorFailed bool
}

func newEditTab(s *starter) *editTab {
	return &editTab{
		drafts: s.drafts, starter: s, numbers: map[*draft.Draft]int{},
		attempts: &attempts{drafts: s.drafts, guesses: &guesses{drafts: s.drafts}, driver: s.driver},
		counts:   &counts{drafts: s.drafts, driver: s.driver},
	}
}

// The small forms.
const (
	askFile    = "file"
	askDelete  = "delete"
	askName    = "name"
	askGuesses = "guesses"
)

func (t *editTab) handlers() handlers {
	h := handlers{
		"text":       func(e Event) { t.takeText(e.Key, e.Value) },
		"file":       func(e Event) { t.open(e.Value) },
		"go-to-line": func(e Event) { t.goToMessage(e.Value) },
		"draft": func(e Event) {
			if d, ok := lists.Find(t.list, func(d *draft.Draft) bool { return d.Name == e.Value }); ok {
				t.show(d)
			}
		},
		"draft-case": func(e Event) {
			t.current().Case = e.Value
			t.save()
		},
		"attempt": func(Event) {
			if t.query.View == query.EditView && !t.starting {
				t.asking = ""
				t.attempts.start()
			}
		},
		"show-attempt":    t.onAttempt(t.attempts.show),
		"restore-attempt": t.onAttempt(t.attempts.restore),
		"ask":             func(e Event) { t.ask(e.Value) },
		"answer":          func(e Event) { t.answer = e.Value },
		"fold":            func(Event) { t.fold() },
		"add-file":        t.onAnswer(t.addFile),
		"rename-draft":    t.onAnswer(t.rename),
		"guess":           func(e Event) { t.attempts.guesses.answer(e.Key, e.Value) },
		"counts":          func(Event) { t.counts.toggle() },
		"search":          func(Event) { t.search() },
		"remove-file":     func(Event) { t.replaceFiles(t.current().Files.Without(t.current().Shown)) },
		"download-draft":  func(Event) { t.downloadZip() },
		"share":           func(Event) { t.share() },
		"delete-draft":    func(Event) { t.deleteCurrent() },
	}
	for name, handle := range h {
		h[name] = func(e Event) {
			if t.follow() {
				handle(e)
			}
		}
	}
	h["editor-loaded"] = func(e Event) { t.hasEditor, t.editorFailed = e.On, !e.On }
	maps.Copy(h, t.attempts.table.handlers(t.shell))
	return h
}

// follow turns to the current draft, and reports whether there is one.
func (t *editTab) follow() bool {
	d := t.current()
	if d != t.about {
		t.about, t.asking = d, ""
		t.numbers[d] = cmp.Or(t.numbers[d], len(t.numbers)+1)
	}
	if d == nil {
		return false
	}
	if _, ok := d.Files[d.Shown]; !ok {
		d.Shown = d.Files.Names()[0]
	}
	return true
}

func (t *editTab) open(file string) { t.current().Shown, t.asking = file, "" }

// onAttempt makes a handler for an event whose value is an attempt's number.
func (t *editTab) onAttempt(act func(*attempt)) func(Event) {
	return func(e Event) {
		attempts := t.attempts.of(t.current())
		if n, err := strconv.Atoi(e.Value); err == nil && n >= 1 && n <= len(attempts) {
			act(attempts[n-1])
		}
	}
}

// ask unfolds a form, or folds it again.
func (t *editTab) ask(form string) {
	if t.asking == form {
		form = ""
	}
	t.asking, t.answer, t.refusal, t.target = form, "", "", Target{ID: "answer", Focus: true}
	if form == askName {
		t.answer = t.current().Name
	}
}

// fold closes the form, and gives the keyboard back to the editor.
func (t *editTab) fold() {
	t.asking = ""
	t.focusEditor(0)
}

// onAnswer makes a handler that folds the form, unless its answer is refused.
func (t *editTab) onAnswer(take func(answer string) error) func(Event) {
	return func(Event) {
		if err := take(strings.TrimSpace(t.answer)); err != nil {
			t.refusal = report.Printable(err.Error())
		} else {
			t.fold()
		}
	}
}

func (t *editTab) addFile(name string) error {
	if err := t.current().CheckNewFile(name); err != nil {
		return err
	}
	t.current().Shown = name
	t.replaceFiles(t.current().Files.With(name, ""))
	return nil
}

func (t *editTab) messages() []message {
	return slices.Concat(currentMessages(t.current(), t.loaded(), t.attempts.shown()), t.counts.shown())
}

// goToMessage takes the message's place in the list.
func (t *editTab) goToMessage(index string) {
	messages := t.messages()
	if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(messages) {
		t.open(messages[i].File)
		t.focusEditor(messages[i].Line)
	}
}

type editView struct {
	// Starter is set in place of all the rest while a draft is being started.
	Starter *starterView

	Name, Link, Asking, Answer, Refusal string
	Drafts                              []option
	OwnCases, OtherCases                []option
	Linked, Copied, Ready, Busy         bool
	Files                               []option
	Untimed, Counted                    bool
	CanRemoveFile                       bool
	HasEditor, EditorFailed             bool
	Questions                           []scaffold.Question
	// Guessing unfolds them. It is also set unasked: before the first attempt, and after one that they may have spoilt.
	Guessing bool
	// Unstored names the data files that a reload would lose, and Unlinked those that the Link lacks.
	Unstored, Unlinked string
	Sheet              *Sheet
	// Listed says that some of the Messages are no counts, and so are listed under the editor too.
	Listed   bool
	Messages []message

	Attempts []attemptRow
	Shown    *attemptRow
	Table    *view.Table
}

func (t *editTab) view() *editView {
	if !t.follow() || t.starting {
		return &editView{Starter: t.starter.view()}
	}
	d, driver := t.current(), t.attempts.driver
	v := &editView{
		Name: d.Name, Link: t.link, Asking: t.asking, Answer: t.answer, Refusal: t.refusal, Linked: t.linked == d, Copied: t.copied,
		HasEditor: t.hasEditor, EditorFailed: t.editorFailed,
		Ready: driver.ready() || driver.noDevice != "", Untimed: driver.noDevice != "", Counted: t.counts.shown() != nil, Busy: driver.task != nil,
		Messages: t.messages(), Attempts: t.attempts.rows(), CanRemoveFile: d.Shown != manifest.FileName && d.Files[d.Shown] == "",
	}
	v.Drafts = lists.Map(t.list, func(other *draft.Draft) option { return named(other.Name, other == d) })
	sortOptions(v.Drafts)
	v.Files, v.Sheet = t.fileTabs(v.Messages), t.sheet(v.Messages)
	v.Listed = slices.ContainsFunc(v.Messages, func(m message) bool { return m.Kind != countsKind })
	v.Unstored, v.Unlinked = strings.Join(t.unstored(), ", "), strings.Join(t.linkLacks, ", ")
	v.Questions = t.attempts.guesses.open()
	v.Guessing = t.asking == askGuesses || len(v.Attempts) == 0 || t.attempts.shown() != nil && t.attempts.shown().blamesGuesses
	if l := t.loaded(); l != nil {
		own, others := t.calls(l)
		_, chosen := t.chosenCalls(l)
		item := func(call *op.Call) option {
			return option{Value: call.Case.ID(), Label: report.Printable(call.Case.Name), On: call.Case.ID() == chosen}
		}
		v.OwnCases, v.OtherCases = lists.Map(own, item), lists.Map(others, item)
		if len(own) > 1 {
			v.OwnCases = append(v.OwnCases, option{Value: draft.AllCases, Label: "all " + report.Count(len(own), "case"), On: chosen == draft.AllCases})
		}
	}
	if at := t.attempts.shown(); at != nil {
		v.Shown = &v.Attempts[len(v.Attempts)-at.number]
		if at.results != nil {
			v.Table = new(t.attempts.table.view(at.results))
		}
	}
	return v
}
