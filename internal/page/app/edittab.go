package app

import (
	"html/template"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/draft"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
)

type editTab struct {
	// Starter is set in place of all the rest while a draft is being started.
	Starter *starterForm

	Name                  string
	Drafts                []option
	OwnCases, OtherCases  []option
	Linked, Deleting      bool
	Link                  string
	Copied, Ready, Busy   bool
	Files                 []fileTab
	Adding, CanRemoveFile bool
	Messages              []message

	Attempts []attemptRow
	Shown    *attemptRow
	Table    *view.Table
}

type fileTab struct {
	Name, Text string
	// Revision is in the ID of its text area. Each file keeps its own, and with it what can be undone.
	Revision int
	Errors   int
	// Lines are set for the file that shows.
	Lines template.HTML
}

type attemptRow struct {
	view.Attempt
	Number int
	Case   string
	// Current says that the editor has this attempt's files. Fastest is among those that passed on the same cases.
	Shown, Current, Fastest bool
}

func (a *App) editTab() *editTab {
	ed, d := &a.editor, a.editor.draft()
	if d == nil || ed.starter.open {
		return &editTab{Starter: a.starterForm()}
	}
	t := &editTab{
		Name: d.Name, Linked: ed.linked == d, Deleting: ed.deleting, Link: ed.link, Copied: a.copied, Adding: ed.adding,
		Ready: a.environment != nil, Busy: a.driver.job != nil, Messages: ed.messages(), Attempts: ed.attemptRows(),
	}
	for _, other := range ed.drafts {
		t.Drafts = append(t.Drafts, option{Value: other.Name, Label: other.Name, On: other == d})
	}
	sortOptions(t.Drafts)
	t.Files = ed.fileTabs(t.Messages)
	t.CanRemoveFile = ed.file != manifest.FileName && d.Files[ed.file] == ""
	if r := ed.read; r != nil && r.draft == d {
		own, others := a.calls(r)
		_, chosen := a.chosenCalls(r)
		if t.OwnCases, t.OtherCases = caseOptions(own, chosen), caseOptions(others, chosen); len(own) > 1 {
			t.OwnCases = append(t.OwnCases, option{Value: draft.AllCases, Label: "all " + report.Count(len(own), "case"), On: chosen == draft.AllCases})
		}
	}
	if i := slices.IndexFunc(t.Attempts, func(row attemptRow) bool { return row.Shown }); i >= 0 {
		if t.Shown = &t.Attempts[i]; ed.shown.results != nil {
			t.Table = new(ed.shown.results.Table(ed.table))
		}
	}
	return t
}

func caseOptions(calls []*op.Call, chosen string) (options []option) {
	for _, call := range calls {
		options = append(options, option{Value: call.Case.ID(), Label: report.Printable(call.Case.Name), On: call.Case.ID() == chosen})
	}
	return options
}

func (e *editor) fileTabs(messages []message) (tabs []fileTab) {
	files := e.draft().Files
	names := files.Names()
	if !slices.Contains(names, e.file) {
		e.file = names[0]
	}
	for _, name := range names {
		tab, atLines := fileTab{Name: name, Text: files[name], Revision: e.revision}, map[int]string{}
		for _, m := range messages {
			if m.File == name && !m.Warning {
				tab.Errors++
				atLines[m.Line] = strings.TrimPrefix(atLines[m.Line]+"; "+m.Text, "; ")
			}
		}
		if name == e.file {
			tab.Lines = view.Marked(tab.Text, atLines)
		}
		tabs = append(tabs, tab)
	}
	return tabs
}

// attemptRows lists the newest first.
func (e *editor) attemptRows() (rows []attemptRow) {
	attempts := e.attemptsOf(e.draft())
	for _, at := range slices.Backward(attempts) {
		rivals := slices.DeleteFunc(slices.Clone(attempts), func(other *attempt) bool {
			return other == at || other.caseID != at.caseID || !other.verdict.Passed()
		})
		beaten := slices.ContainsFunc(rivals, func(other *attempt) bool { return other.verdict.TimeUs < at.verdict.TimeUs })
		_, name, _ := strings.Cut(at.caseID, "/")
		if at.caseID == draft.AllCases {
			name = "all cases"
		}
		rows = append(rows, attemptRow{
			Attempt: at.verdict, Number: at.number, Case: report.Printable(name),
			Shown: at == e.shown, Current: maps.Equal(at.files, e.draft().Files), Fastest: at.verdict.Passed() && len(rivals) > 0 && !beaten,
		})
	}
	return rows
}
