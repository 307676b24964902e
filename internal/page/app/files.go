package app

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/wgsl"
)

// Drop takes files that were dropped or chosen: result files, case files, kernel folders, models and data files.
// A shader on its own goes to the editor.
func (a *App) Drop(files []workspace.DataFile) {
	if len(files) == 1 && filekind.ByName(files[0].Path) == filekind.Shader && files[0].Size <= wgsl.MaxBytes {
		if code, err := a.host.Fetch(files[0].URL, 0, files[0].Size); err == nil {
			a.update(func() { a.offerShader(string(jsondoc.Decode(code))) })
			return
		}
	}
	a.take(workspace.Sort(files, a.host.Fetch))
}

// Paste takes the text of a case file, a result file or a shader.
func (a *App) Paste(text string) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") && len(wgsl.Parse(text).Entries) > 0 {
		a.update(func() { a.offerShader(text) })
		return
	}
	var name string
	a.update(func() { name = a.pasteName(text) })
	w := &workspace.Workspace{}
	w.Add(workspace.CaseFile{Name: name, Data: []byte(text), Pasted: true})
	a.take(w)
	a.update(func() {
		if a.pasted == text && a.loaded.CallsOf[name] > 0 {
			a.pasted, a.pasting = "", false
		}
	})
}

// pasteName is a new one, unless the text is there already or can take the place of a paste that gave no case.
func (a *App) pasteName(text string) string {
	name := "pasted.json"
	for n := 2; ; n++ {
		f := a.dropped.Case(name)
		if f == nil || string(f.Data) == text || f.Pasted && a.loaded.CallsOf[name] == 0 {
			return name
		}
		name = fmt.Sprintf("pasted-%d.json", n)
	}
}

// take opens the result files among what was given, and adds the rest to the workspace.
func (a *App) take(given *workspace.Workspace) {
	rest := &workspace.Workspace{Kernels: given.Kernels, Models: given.Models, Dropped: given.Dropped}
	var opened []history.Run
	for _, f := range given.Cases {
		if filekind.ByContents(f.Name, f.Data) != filekind.Results {
			rest.Add(f)
		} else if file, err := result.Parse(f.Data); err != nil {
			given.Problems = append(given.Problems, jsondoc.Problem{File: f.Name, Message: err.Error()})
		} else {
			opened = append(opened, history.Run{Name: f.Name, File: file})
		}
	}
	hasCases := slices.ContainsFunc(rest.Cases, func(f workspace.CaseFile) bool {
		return !f.Optional || filekind.ByContents(f.Name, f.Data) == filekind.Cases
	})
	hasSources := hasCases || len(rest.Kernels) > 0
	<-a.restored // a file may be among the saved runs
	a.reload(func() { a.dropped = a.dropped.With(rest) }, func() {
		const refused = "Not everything could be opened."
		if a.dismiss(refused); given.Problems != nil {
			a.notify("bad", refused, given.Problems.Error())
		} else if !hasSources && opened == nil && !a.loaded.GivesCases && len(a.dropped.Models) == 0 && a.loaded.Problems == nil {
			a.notify("warn", refused, "There was no case file, result file, model or kernel folder among the files.")
		}
		if len(rest.Models) > 0 && !hasCases {
			a.setView(query.ModelsView)
		} else if hasSources {
			q := a.query
			if q.View = ""; hasCases {
				q = q.Widened()
				q.Builtin = false
			}
			a.setQuery(q)
		}
		if opened != nil {
			a.open(opened)
		}
	})
}

// reload changes the files and reads them all again, and then calls after. Both functions run under the lock.
func (a *App) reload(change, after func()) {
	a.reading.Lock()
	defer a.reading.Unlock()
	var w *workspace.Workspace
	a.update(func() {
		change()
		w = a.served.With(a.dropped)
	})
	loaded := w.Load(a.host.Fetch)
	a.update(func() {
		if a.loaded, a.choice = loaded, nil; loaded.Problems.Err() != nil {
			a.target = banners
		}
		after()
	})
}

// handleFiles acts on the events about the user's own files, and reports whether e was one.
func (a *App) handleFiles(e Event) bool {
	switch e.Name {
	case "pasting":
		a.pasting = !a.pasting
	case "pasted":
		a.pasted = e.Value
	case "add-pasted":
		go a.Paste(a.pasted)
	case "save-pasted":
		if f := a.dropped.Case(e.Value); f != nil {
			a.host.Download(f.Name, f.Data)
		}
	case "remove":
		go a.reload(func() { a.dropped = a.dropped.Without(e.Value) }, func() { a.setQuery(a.query.Widened()) })
	default:
		return false
	}
	return true
}

func (a *App) revision() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.served.Revision
}

// fetchServed asks for the served files. Once it has them, the server answers only when one changes, or after a while.
func (a *App) fetchServed() error {
	address, known := workspace.Route, a.revision()
	if known != "" {
		address += "?after=" + url.QueryEscape(known)
	}
	data, err := a.host.Fetch(address, 0, 0)
	served := &workspace.Workspace{}
	if err == nil {
		err = json.Unmarshal(data, served)
	}
	if err != nil || served.Revision == known {
		return err
	}
	a.reload(func() { a.served = served }, func() {
		if known == "" && len(served.Models) > 0 && !a.loaded.GivesCases && a.query.View == "" {
			a.setView(query.ModelsView)
		}
		if known == "" || a.loaded.Problems.Err() != nil {
			return
		}
		if last := a.driver.last; last != nil {
			a.start(request{quick: last.quick, model: last.model, rerun: true})
		} else if !a.choose().builtin || a.query.Narrowed() {
			a.start(request{rerun: true})
		}
	})
	return nil
}

func (a *App) watch(ctx context.Context) {
	const title, retry = "The server is gone.", 3 * time.Second
	for lost := false; ctx.Err() == nil && a.revision() != ""; {
		err := a.fetchServed()
		if lost != (err != nil) {
			lost = err != nil
			a.update(func() {
				if a.dismiss(title); lost {
					a.notify("warn", title, fmt.Sprintf("Saved files are not picked up until wgslbench serve runs on this port again (%v).", err))
				}
			})
		}
		if lost {
			time.Sleep(retry)
		}
	}
}
