package workspace

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/filekind"
)

// A browser does not say which folder a loose file came from. So two files of one name may be two
// versions or two files, and a data file may belong to any file that names it. This file decides.

// Paste is a workspace with one case file, which is on no disk.
func Paste(text string) *Workspace {
	const name = "pasted.json"
	w := &Workspace{}
	w.Add(CaseFile{Name: name, Data: []byte(text), given: name, pasted: true})
	return w
}

// OnDisk reports whether the user has the file under its name.
func (f CaseFile) OnDisk() bool { return !f.pasted && (f.given == "" || f.given == f.Name) }

// HasCases leaves out other JSON, such as a model's config.json.
func (w *Workspace) HasCases() bool {
	return slices.ContainsFunc(w.Cases, func(f CaseFile) bool { return !f.Optional || filekind.ByContents(f.Name, f.Data) == filekind.Cases })
}

// Receive returns the workspace with the files of a drop or a paste. The argument loaded is what it defined before.
func (w *Workspace) Receive(more *Workspace, loaded *Loaded, fetch Fetch) *Workspace {
	sum := w.With(&Workspace{Kernels: more.Kernels, Models: more.Models, Dropped: more.Dropped})
	for _, f := range more.Cases {
		ids := caseIDs(f, sum.Dropped, loaded, fetch)
		for _, old := range w.Cases {
			if f.replaces(old, ids, loaded.caseIDs[old.Name]) {
				sum.RemoveCase(old.Name)
			}
		}
	}
	for _, f := range more.Cases {
		if f.given != "" {
			taken := lists.Map(sum.Cases, func(other CaseFile) string { return other.Name })
			f.Name, f.Named = freeName(f.given, taken), more.Dropped
		}
		sum.Add(f)
	}
	if !more.HasCases() && len(more.Kernels)+len(more.Models) == 0 {
		sum.handOut(more.Dropped)
	}
	for i := len(sum.Models) - len(more.Models); i < len(sum.Models); i++ {
		if m := &sum.Models[i]; m.loose() {
			m.give(lists.Union(w.unclaimed, more.Dropped))
			sum.unclaimed = nil
		}
	}
	return sum
}

// replaces takes a file for a new version of an older one of its name if they have a
// case in common, or if either has no valid case. A paste without one replaces only its like.
func (f CaseFile) replaces(old CaseFile, ids, oldIDs []string) bool {
	if f.given == "" || f.given != old.given {
		return false
	}
	shared := slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(oldIDs, id) })
	return shared || len(oldIDs) == 0 || len(ids) == 0 && !f.pasted && f.given == old.Name
}

// caseIDs lists the valid cases of a loose file, read by itself.
func caseIDs(f CaseFile, dropped map[string]DataFile, loaded *Loaded, fetch Fetch) []string {
	if f.given == "" {
		return nil
	}
	s := suite.New(loaded.Library, "")
	s.Add(suite.File{Name: f.Name, Data: f.Data, Open: opener(f.Name, nil, dropped, map[string]string{}, fetch)})
	return op.IDs(s.Calls)
}

// handOut gives data files that came alone to every case file, and to the last loose model or else the next.
func (w *Workspace) handOut(files map[string]DataFile) {
	for i := range w.Cases {
		w.Cases[i].Named = lists.Union(w.Cases[i].Named, files)
	}
	for i, m := range slices.Backward(w.Models) {
		if m.loose() {
			w.Models[i].give(files)
			return
		}
	}
	w.unclaimed = lists.Union(w.unclaimed, files)
}

// freeName numbers a file's name if it is taken.
func freeName(wanted string, taken []string) string {
	name, extension := wanted, path.Ext(wanted)
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(wanted, extension), n, extension)
	}
	return name
}
