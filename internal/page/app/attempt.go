package app

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// attempt is a draft's files at one moment, and what came of them.
type attempt struct {
	number int
	draft  *draft.Draft
	files  draft.Files
	// caseID is the draft's choice of cases at that moment.
	caseID string
	// results is nil if no case ran.
	results  *view.Results
	verdict  view.Attempt
	messages []message
}

// calls lists the draft's own cases, and the user's and the built-in ones of the built-in operators that it has variants of.
func (a *App) calls(r *reading) (own, others []*op.Call) {
	seen := map[string]bool{}
	for _, call := range r.Calls {
		seen[call.Case.ID()] = true
	}
	for _, call := range slices.Concat(a.loaded.Calls, a.builtin) {
		name := call.Case.Op
		builtin := a.library.Find(name) != nil && !r.Library.Hides(name) && !a.loaded.Library.Hides(name)
		if builtin && !seen[call.Case.ID()] && len(r.variantsOf(name)) > 0 {
			seen[call.Case.ID()], others = true, append(others, call)
		}
	}
	return r.Calls, others
}

// variantsOf names those that the draft gives an operator.
func (r *reading) variantsOf(operator string) (names []string) {
	if o := r.Library.Find(operator); o != nil {
		for _, v := range o.Variants {
			if v.Folder != "" {
				names = append(names, v.Name)
			}
		}
	}
	return names
}

// chosenCalls gives the cases that the draft is tried on, and the item of the menu that stands for them.
func (a *App) chosenCalls(r *reading) ([]*op.Call, string) {
	own, others := a.calls(r)
	if r.draft.Case == draft.AllCases && len(own) > 1 {
		return own, draft.AllCases
	}
	all := slices.Concat(own, others)
	if len(all) == 0 {
		return nil, ""
	}
	i := max(slices.IndexFunc(all, func(call *op.Call) bool { return call.Case.ID() == r.draft.Case }), 0)
	return all[i : i+1], all[i].Case.ID()
}

// attempt checks the draft, and times it in turn with the default. It keeps the device and leaves out the ceilings, so as to answer soon.
func (a *App) attempt() {
	a.editor.linked = nil
	if a.editor.draft() != nil {
		a.readDraft(a.try)
	}
}

func (a *App) try(r *reading) {
	calls, caseID := a.chosenCalls(r)
	at := &attempt{draft: r.draft, files: r.files, caseID: caseID}
	if r.Problems.Err() != nil || len(calls) == 0 {
		at.verdict = view.Attempt{Status: result.Error, Word: "Not run", Reason: "There is no case to run: give one in cases.json."}
		if r.Problems.Err() != nil {
			at.verdict.Reason = "The manifest or a case has an error."
		}
		a.addAttempt(at)
		return
	}
	if !a.canLaunch(a.attempt) {
		return
	}
	j := &job{loaded: r.Loaded, options: options(a.query), total: len(calls)}
	j.options.Variant, j.options.TimeUnchecked = "", true
	if o := r.Library.Find(calls[0].Case.Op); len(o.Variants) == len(r.variantsOf(o.Name)) {
		j.options.Variant = result.AllVariants // the draft's own plain is all that there is to race
	}
	var file *result.File
	j.work = func(ctx context.Context, s *runner.Session) error {
		return a.runCalls(ctx, j, s, calls, func() { file = snapshot(s.File) })
	}
	j.end = func() {
		at.verdict = view.Attempt{Status: result.Error, Word: "Stopped"}
		if file != nil && len(file.Results) > 0 {
			at.results = view.NewResults(file, nil)
			at.verdict = at.results.Attempt(r.variantsOf)
			at.messages = messagesIn(file, r.draft.Name, r.files)
		}
		a.addAttempt(at)
	}
	a.launch(j)
}

func (a *App) addAttempt(at *attempt) {
	ed := &a.editor
	at.number = len(ed.attemptsOf(at.draft)) + 1
	if ed.attempts = append(ed.attempts, at); at.draft == ed.draft() {
		ed.showAttempt(at)
	}
}

func (e *editor) attemptsOf(d *draft.Draft) []*attempt {
	return slices.DeleteFunc(slices.Clone(e.attempts), func(at *attempt) bool { return at.draft != d })
}

// showAttempt unfolds the first row that has wrong elements.
func (e *editor) showAttempt(at *attempt) {
	e.shown, e.table = at, view.TableOptions{Open: map[string]bool{}}
	if at.results != nil {
		entries := at.results.File.Results
		if i := slices.IndexFunc(entries, func(e result.Entry) bool { return e.Failure != nil }); i >= 0 {
			e.table.Open[view.Key(&entries[i])] = true
		}
	}
}

// revisit shows an attempt's results, and may bring back its files. Edits that no attempt has are first added to the list.
func (a *App) revisit(number string, restore bool) {
	ed, d := &a.editor, a.editor.draft()
	attempts := ed.attemptsOf(d)
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 || n > len(attempts) {
		return
	}
	if restore {
		if !slices.ContainsFunc(attempts, func(at *attempt) bool { return maps.Equal(at.files, d.Files) }) {
			a.addAttempt(&attempt{draft: d, files: d.Files, verdict: view.Attempt{Status: result.Skip, Word: "Not run", Reason: "These edits were set aside by Restore."}})
		}
		a.replaceFiles(attempts[n-1].files)
	}
	ed.showAttempt(attempts[n-1])
}
