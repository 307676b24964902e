package workspace

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/text/filekind"
)

// Model is a suite.Model that can travel.
type Model struct {
	Name     string   `json:"name"`
	Folder   string   `json:"folder,omitempty"`
	DataSets []string `json:"dataSets,omitempty"`
	// Named has the files of its folder that it needs, itself too, by their names there.
	Named map[string]DataFile `json:"named,omitempty"`
}

// addModel takes in a dropped model. The names are those of all files in its dropped folder.
func (w *Workspace) addModel(dir, name string, names []string) {
	m := Model{Name: path.Join(dir, name)}
	m.Folder = path.Base(path.Dir(m.Name))
	for _, other := range names {
		set := path.Dir(other)
		if path.Base(name) == suite.TestModel && path.Dir(set) == path.Dir(name) && strings.HasPrefix(path.Base(set), suite.DataSetPrefix) {
			m.DataSets = append(m.DataSets, path.Base(set))
		}
	}
	slices.SortFunc(m.DataSets, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	m.DataSets = slices.Compact(m.DataSets)
	w.Models = append(w.Models, m)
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
		s.AddModel(suite.Model{Name: m.Name, Folder: m.Folder, DataSets: m.DataSets, Open: w.opener(m.Name, m.Named, l, fetch)})
	}
	l.Calls, l.Problems = s.Calls, withoutFlags(s.Problems)
	return l
}

// absentError is fs.ErrNotExist in other words. A model's weights are generated if their file gives it.
type absentError string

func (e absentError) Error() string { return string(e) }

func (absentError) Unwrap() error { return fs.ErrNotExist }
