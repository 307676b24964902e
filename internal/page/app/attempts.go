package app

import (
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// attempts checks and times drafts, and lists what came of each time.
type attempts struct {
	drafts  *drafts
	guesses *guesses
	driver  *driver

	list      []*attempt
	lastShown *attempt
	table     entryTable
}

// attempt is a draft's files at one moment, and what came of them.
type attempt struct {
	number int
	draft  *draft.Draft
	files  draft.Files
	// caseID is the draft's choice of cases at that moment.
	caseID string
	paste  *scaffold.Paste
	// results is nil if no case ran.
	results  *view.Results
	verdict  view.Attempt
	messages []message
	// blamesGuesses says that a pasted shader did not pass as it came.
	blamesGuesses bool
}

func (s *attempts) of(d *draft.Draft) []*attempt {
	return lists.Filter(s.list, func(at *attempt) bool { return at.draft == d })
}

// shown is nil unless it is an attempt with the current draft.
func (s *attempts) shown() *attempt {
	if s.lastShown == nil || s.lastShown.draft != s.drafts.current() {
		return nil
	}
	return s.lastShown
}

// start checks the draft, and times it in turn with the default. It keeps the device and leaves out the ceilings, so as to answer soon.
func (s *attempts) start() {
	if s.drafts.current() == nil { // it was deleted while this waited for the device
		return
	}
	s.drafts.linked = nil
	s.guesses.recall()
	s.drafts.load(func(l *loadedDraft) { s.try(l, s.finish) })
}

func (s *attempts) try(l *loadedDraft, finish func(*attempt)) {
	calls, caseID := s.drafts.chosenCalls(l)
	at := &attempt{draft: l.draft, files: l.files, caseID: caseID, paste: l.draft.Paste}
	switch {
	case l.Problems.Err() != nil:
		at.verdict = view.Attempt{Status: result.Error, Word: "Not run", Reason: "The manifest or a case has an error."}
		finish(at)
	case len(calls) == 0:
		at.verdict = view.Attempt{Status: result.Error, Word: "Not run", Reason: "There is no case to run: give one in cases.json."}
		s.add(at)
	case s.driver.idle(s.start):
		t := &task{loaded: l.Loaded, options: s.driver.draftOptions()}
		if o := l.Library.Find(calls[0].Case.Op); len(o.Variants) == len(l.variantsOf(o.Name)) {
			t.options.Variant = result.AllVariants // the draft's own plain is all that there is to race
		}
		at.verdict = view.Attempt{Status: result.Error, Word: "Stopped"}
		t.end = func() { finish(at) }
		s.driver.runCases(t, calls, result.Given{}, func(f *result.File) {
			at.results = view.NewResults(f)
			at.verdict = at.results.Attempt(l.variantsOf)
			at.verdict.Reason = strings.ReplaceAll(at.verdict.Reason, l.draft.Name+"/", "") // as the editor names its files
			at.messages = messagesIn(f, l.draft.Name, l.files)
		})
	}
}

// finish lists an attempt, unless it is to be made again.
func (s *attempts) finish(at *attempt) {
	switch editsPaste := s.guesses.editsPaste(at); {
	case editsPaste && s.guesses.didNotCompile(at):
		s.guesses.adopt(at, "did not compile")
		s.start()
	case editsPaste && at.referenceFailed():
		s.tryAlone(at)
	default:
		at.blamesGuesses = s.guesses.blame(at)
		s.add(at)
	}
}

// tryAlone checks an edit with itself as the reference, since the pasted shader is none. Only an edit that passes
// takes that one's place: a guess may be at fault, and then the pasted shader is needed once the guess is right.
func (s *attempts) tryAlone(first *attempt) {
	finish := func(at *attempt) {
		at.blamesGuesses = s.guesses.blame(at)
		if at.verdict.Status != result.Pass {
			at.files = first.files
		} else if s.guesses.editsPaste(first) {
			s.guesses.adopt(at, "did not pass")
			at.paste = at.draft.Paste
		}
		s.add(at)
	}
	files := first.files.With(scaffold.UnchangedShader, first.files[scaffold.PastedShader])
	s.drafts.loadWith(first.draft, files, func(l *loadedDraft) { s.try(l, finish) })
}

func (s *attempts) add(at *attempt) {
	at.number = len(s.of(at.draft)) + 1
	s.list = append(s.list, at)
	if at.draft == s.drafts.current() {
		s.show(at)
	}
}

// show unfolds the first row that has wrong elements.
func (s *attempts) show(at *attempt) {
	s.lastShown, s.table = at, entryTable{}
	if at.results == nil {
		return
	}
	if e, ok := lists.Find(at.results.File.Entries(), func(e *result.Entry) bool { return e.Failure != nil }); ok {
		s.table.setOpen(e, true)
	}
}

// restore brings back an attempt's files. Edits that no attempt has are first added to the list.
func (s *attempts) restore(at *attempt) {
	d := at.draft
	if !slices.ContainsFunc(s.of(d), func(other *attempt) bool { return maps.Equal(other.files, d.Files) }) {
		s.add(&attempt{draft: d, files: d.Files, paste: d.Paste, verdict: view.Attempt{Status: result.Skip, Word: "Not run", Reason: "These edits were set aside by Restore."}})
	}
	d.Paste = at.paste
	s.drafts.replaceFiles(at.files)
	s.show(at)
}

type attemptRow struct {
	view.Attempt
	Number int
	Case   string
	// Current says that the editor has this attempt's files. Fastest is among those that passed on the same cases.
	Shown, Current, Fastest bool
}

// rows lists the current draft's attempts, the newest first.
func (s *attempts) rows() (rows []attemptRow) {
	d := s.drafts.current()
	attempts := s.of(d)
	for _, at := range slices.Backward(attempts) {
		rivals := lists.Filter(attempts, func(other *attempt) bool { return other != at && other.caseID == at.caseID && other.verdict.Passed() })
		beaten := slices.ContainsFunc(rivals, func(other *attempt) bool { return other.verdict.TimeUs < at.verdict.TimeUs })
		_, name, _ := strings.Cut(at.caseID, "/")
		if at.caseID == draft.AllCases {
			name = "all cases"
		}
		rows = append(rows, attemptRow{
			Attempt: at.verdict, Number: at.number, Case: report.Printable(name),
			Shown: at == s.shown(), Current: maps.Equal(at.files, d.Files), Fastest: at.verdict.Passed() && len(rivals) > 0 && !beaten,
		})
	}
	return rows
}
