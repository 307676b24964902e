package app

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/wgsl"
)

// Drop takes files that were dropped or chosen: result files, case files, kernel folders, models, recordings and data files.
// A shader on its own goes to the editor.
func (a *App) Drop(files []workspace.DataFile) {
	if len(files) == 1 && filekind.ByName(files[0].Path) == filekind.Shader && files[0].Size <= wgsl.MaxBytes {
		if code, err := a.host.Fetch(files[0].URL, 0, files[0].Size); err == nil {
			a.update(func() { a.starter.offer(string(jsondoc.Decode(code))) })
			return
		}
	}
	a.take(workspace.Sort(files, a.host.Fetch))
}

// Paste takes the text of a case file, a result file or a shader. Cases with an error stay in their box, to be mended.
func (a *App) Paste(text string) {
	switch trimmed := strings.TrimSpace(text); {
	case trimmed == "":
	case !strings.HasPrefix(trimmed, "{") && len(wgsl.Parse(text).Entries) > 0:
		a.update(func() { a.starter.offer(text) })
	default:
		a.take(workspace.Paste(text))
		a.update(func() {
			cases := a.files.dropped.Cases
			if slices.ContainsFunc(cases, func(f workspace.CaseFile) bool { return string(f.Data) == text && a.files.loaded.HasErrors[f.Name] }) {
				a.cases.pasted, a.cases.pasting = text, true
			} else if a.cases.pasted == text {
				a.cases.pasted, a.cases.pasting = "", false
			}
		})
	}
}

// take opens the result files among what was given, and adds the rest to the user's files.
func (a *App) take(given *workspace.Workspace) {
	results := takeResults(given)
	problems := given.Problems
	given.Problems = nil
	hasCases := given.HasCases()
	<-a.runs.restored // a file may be among the saved runs

	a.files.receiving.Lock()
	defer a.files.receiving.Unlock()
	var before *workspace.Workspace
	var loaded *workspace.Loaded
	a.update(func() { before, loaded = a.files.dropped, a.files.loaded })
	after := before.Receive(given, loaded, a.host.Fetch)
	a.files.reload(func() { a.files.dropped = after }, func() {
		const refused = "Not everything could be opened."
		a.dismiss(refused)
		unused := len(given.Kernels)+len(results)+len(after.Models) == 0 && !a.files.loaded.GivesCases && a.query.View != query.EditView
		if problems != nil {
			a.notify(failure, refused, problems.Error())
		} else if unused && a.files.loaded.Problems == nil {
			a.notify(warning, refused, "There was no case, result file, model, recording or kernel folder among the files.")
		}
		a.offerUndo(before, loaded)
		a.drafts.load(nil) // it may have lacked a data file
		switch {
		case hasCases && !a.files.loaded.GivesCases:
			a.setView("cases")
		case hasCases:
			a.changeQuery(func(q *query.Query) {
				q.Widen()
				q.View, q.Builtin = "", false
			})
		case len(given.Models) > 0:
			a.setView(query.ModelsView)
		case len(given.Kernels) > 0:
			a.setView("cases")
		}
		if results != nil {
			a.sides.open(results)
		}
	})
}

// takeResults moves the result files out of a workspace.
func takeResults(w *workspace.Workspace) (runs []history.Run) {
	for _, f := range slices.Clone(w.Cases) {
		if filekind.ByContents(f.Name, f.Data) != filekind.Results {
			continue
		}
		w.RemoveCase(f.Name)
		if file, err := result.Parse(f.Data); err != nil {
			w.Problems = append(w.Problems, jsondoc.Problem{File: f.Name, Message: err.Error()})
		} else {
			runs = append(runs, history.Run{Name: f.Name, File: file})
		}
	}
	return runs
}

// offerUndo tells of the cases that went with the files that a drop replaced.
func (a *App) offerUndo(before *workspace.Workspace, loaded *workspace.Loaded) {
	const title = "What you opened took the place of an earlier file."
	a.dismiss(title)
	gone := loaded.CasesNotIn(a.files.loaded)
	if len(gone) == 0 {
		return
	}
	text := gone[0]
	if len(gone) > 1 {
		text += " and " + report.Count(len(gone)-1, "other case")
	}
	a.notify(neutral, title, text+" went with it.").Undo = func() { go a.files.reload(func() { a.files.dropped = before }, func() {}) }
}
