package workspace

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/filekind"
)

// Model is a suite.ModelFile or a recording that can travel.
type Model struct {
	Name     string   `json:"name"`
	Folder   string   `json:"folder,omitempty"`
	DataSets []string `json:"dataSets,omitempty"`
	// Named has the files of its folder that it needs, itself too, by their names there.
	Named map[string]DataFile `json:"named,omitempty"`
}

func (m Model) loose() bool { return root(m.Name) == m.Name }

// addModel takes in a dropped model. The names are those of all files in its dropped folder.
func (w *Workspace) addModel(dir, name string, names []string) {
	full := path.Join(dir, name)
	found := suite.ModelFile{Name: full, Folder: path.Base(path.Dir(full))}
	found.FindDataSets(beside(name, names))
	w.Models = append(w.Models, Model{Name: full, Folder: found.Folder, DataSets: found.DataSets})
}

// give adds files to those of a loose model. Having no folder, it names its data sets after itself.
func (m *Model) give(files map[string]DataFile) {
	m.Named = lists.Union(m.Named, files)
	found := suite.ModelFile{Name: m.Name}
	found.FindDataSets(slices.Collect(maps.Keys(m.Named)))
	m.Folder, m.DataSets = "dropped", found.DataSets
	if len(m.DataSets) > 0 {
		m.Folder = strings.TrimSuffix(m.Name, path.Ext(m.Name))
	}
}

// beside gives the names that lie in a file's folder or below it, as seen from there.
func beside(file string, names []string) []string {
	folder, _ := path.Split(file)
	inside := lists.Filter(names, func(name string) bool { return strings.HasPrefix(name, folder) })
	return lists.Map(inside, func(name string) string { return name[len(folder):] })
}

// isModel leaves out a kernel's own references, which lie under its manifest.
func isModel(name string, kernels KernelFolder) bool {
	for file := range kernels.Files {
		if dir := path.Dir(file); dir == "." || strings.HasPrefix(name, dir+"/") {
			return false
		}
	}
	return filekind.ByName(name) == filekind.Model
}

// LoadModels gives a call for each step of the workspace's models, and for each of their data sets.
func (w *Workspace) LoadModels(lib *library.Library, sizes suite.Sizes, fetch Fetch) *Loaded {
	l, s := &Loaded{Library: lib, URLs: map[string]string{}}, suite.New(lib, "")
	s.Sizes = sizes
	for _, m := range w.Models {
		if isRecording(m.Name) {
			addRecording(s, m, l.URLs, fetch)
			continue
		}
		dropped := w.Dropped
		if m.loose() {
			dropped = nil // another model's weights may have the same name
		}
		s.AddModel(suite.ModelFile{Name: m.Name, Folder: m.Folder, DataSets: m.DataSets, Open: opener(m.Name, m.Named, dropped, l.URLs, fetch)})
	}
	l.Calls, l.Problems = s.Calls, s.Problems
	return l
}

// ModelNames stands in for the calls of the models that its Arguments may name, which take long to read.
func (w *Workspace) ModelNames() (calls []*op.Call) {
	for _, m := range w.Models {
		if !m.loose() || slices.Contains(w.Paths, m.Name) || slices.Contains(w.Paths, ".") {
			calls = append(calls, &op.Call{Case: &casefile.Case{Op: graph.ModelOp, Name: m.Name}})
		}
	}
	return calls
}

// absentError is fs.ErrNotExist in other words. A model's weights are generated if their file gives it.
type absentError string

func (e absentError) Error() string { return string(e) }

func (absentError) Unwrap() error { return fs.ErrNotExist }
