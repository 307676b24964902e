package workspace

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Sort reads dropped files, whose paths begin with the dropped folder's name if
// they came in one. A folder with a manifest is a kernel folder, and so are loose files with one.
func Sort(files []DataFile, fetch Fetch) *Workspace {
	w := &Workspace{Dropped: map[string]DataFile{}}
	inFolder, given := map[string][]string{}, map[string]string{}
	doubled := map[string]bool{}
	for _, f := range files {
		if strings.Contains("/"+f.Path, "/.") {
			continue
		}
		dir, name, nested := strings.Cut(f.Path, "/")
		if !nested {
			dir, name = ".", freeName(f.Path, inFolder["."])
			given[name], f.Path = f.Path, name
		}
		if _, twice := w.Dropped[f.Path]; twice {
			doubled[dir] = true
		}
		w.Dropped[f.Path], inFolder[dir] = f, append(inFolder[dir], name)
	}
	for _, dir := range slices.Sorted(maps.Keys(inFolder)) {
		names := inFolder[dir]
		if doubled[dir] {
			w = w.Without(dir)
			w.Problems = append(w.Problems, jsondoc.Problem{File: dir, Message: "two folders of this name came together; drop one at a time"})
			continue
		}
		if dir != "." {
			slices.Sort(names) // loose files keep the order in which they were given
			names = w.takeRecordings(dir, names)
		}
		w.sortFolder(dir, names, func(name string) ([]byte, error) {
			f := w.Dropped[path.Join(dir, name)]
			if f.Size > jsondoc.MaxBytes {
				return nil, fmt.Errorf("the file is larger than the limit of %d MiB", jsondoc.MaxBytes>>20)
			}
			if f.Size == 0 {
				return nil, nil
			}
			return fetch(f.URL, 0, f.Size)
		})
	}
	for i, f := range w.Cases {
		w.Cases[i].given = given[f.Name]
	}
	return w
}

func (w *Workspace) sortFolder(dir string, names []string, read func(string) ([]byte, error)) {
	var kernels KernelFolder
	if slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == manifest.FileName }) {
		var problems jsondoc.Problems
		kernels, problems = ReadKernels(dir, names, read)
		w.Kernels, w.Problems = append(w.Kernels, kernels), append(w.Problems, problems...)
	}
	// Weights can have any name, so beside a model, as in a folder, only JSON is read.
	onlyJSON := dir != "." || slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".onnx") })
	for _, name := range names {
		full, kind := path.Join(dir, name), filekind.ByName(name)
		if isModel(name, kernels) {
			w.addModel(dir, name, names)
		}
		if _, taken := kernels.Files[name]; taken || kind == filekind.Model || onlyJSON && !filekind.NamedJSON(name) || kind == filekind.Tensors || kind == filekind.RawData {
			continue
		}
		data, err := read(name)
		if strings.EqualFold(path.Ext(name), ".zip") {
			err = errors.New("unpack it, and drop the folder")
		} else if kind == filekind.Shader {
			err = fmt.Errorf("a shader needs a %s; drop the folder that holds both", manifest.FileName)
		} else if isRecording(name) && filekind.ByContents(name, data) == filekind.OtherJSON {
			err = errors.New("a recording needs its shaders and data; drop the folder that holds them")
		} else if !filekind.NamedJSON(name) && filekind.ByContents(name, data) == filekind.Unknown {
			continue // a picture, or weights
		}
		if err != nil {
			w.Problems = append(w.Problems, jsondoc.Problem{File: full, Message: err.Error()})
			continue
		}
		folders := strings.Split(path.Dir(full), "/")
		slices.Reverse(folders)
		w.Add(CaseFile{Name: full, Data: data, Folders: folders, Optional: onlyJSON || name == suite.ToleranceFile}) // that may come after its model
	}
}

// Add takes in a file that was dropped or pasted.
func (w *Workspace) Add(f CaseFile) {
	w.Cases = append(w.Cases, f)
	w.Paths = lists.Distinct(w.Paths, []string{root(f.Name)})
}

// RemoveCase takes a case file out, and its folder's path if that has no other.
func (w *Workspace) RemoveCase(name string) {
	w.Cases = lists.Except(w.Cases, func(f CaseFile) bool { return f.Name == name })
	if !slices.ContainsFunc(w.Cases, func(f CaseFile) bool { return root(f.Name) == root(name) }) {
		w.Paths = lists.Except(w.Paths, func(p string) bool { return p == root(name) })
	}
}

// With returns the workspace with another's files, which replace those of the same name. A folder is replaced whole.
func (w *Workspace) With(more *Workspace) *Workspace {
	sum := *w
	inFolders := lists.Filter(slices.Collect(maps.Keys(more.Dropped)), func(name string) bool { return root(name) != name })
	for _, dir := range lists.Distinct(lists.Map(inFolders, root)) {
		sum = *sum.Without(dir)
	}
	sum.Kernels = replace(sum.Kernels, more.Kernels, func(k KernelFolder) string { return k.Dir })
	sum.Models = replace(sum.Models, more.Models, func(m Model) string { return m.Name })
	sum.Cases = replace(sum.Cases, more.Cases, func(f CaseFile) string { return f.Name })
	sum.Paths = replace(sum.Paths, more.Paths, func(p string) string { return p })
	sum.Problems, sum.Dropped = slices.Concat(w.Problems, more.Problems), lists.Union(sum.Dropped, more.Dropped)
	return &sum
}

// replace puts the newer items last, in place of any older ones of their names.
func replace[T any](older, newer []T, name func(T) string) []T {
	names := lists.Map(newer, name)
	return append(lists.Except(older, func(item T) bool { return slices.Contains(names, name(item)) }), newer...)
}

// Case finds the case file of a name.
func (w *Workspace) Case(name string) (CaseFile, bool) {
	return lists.Find(w.Cases, func(f CaseFile) bool { return f.Name == name })
}

// Without returns the workspace less one of its Roots or ModelRoots.
func (w *Workspace) Without(name string) *Workspace {
	rest := *w
	rest.Cases = lists.Except(w.Cases, func(f CaseFile) bool { return root(f.Name) == name })
	rest.Models = lists.Except(w.Models, func(m Model) bool { return root(m.Name) == name })
	rest.Kernels = lists.Except(w.Kernels, func(k KernelFolder) bool { return k.Dir == name })
	rest.Paths = lists.Except(w.Paths, func(p string) bool { return p == name })
	rest.Dropped = maps.Clone(w.Dropped)
	maps.DeleteFunc(rest.Dropped, func(file string, _ DataFile) bool { return root(file) == name })
	return &rest
}

// Roots lists the files and folders that were dropped.
func (w *Workspace) Roots() []string { return lists.Distinct(w.Paths, w.KernelDirs()) }

// KernelDirs lists the kernel folders.
func (w *Workspace) KernelDirs() []string {
	return lists.Map(w.Kernels, func(k KernelFolder) string { return k.Dir })
}

// ModelRoots lists the dropped files and folders that have a model.
func (w *Workspace) ModelRoots() []string {
	return lists.Distinct(lists.Map(w.Models, func(m Model) string { return root(m.Name) }))
}

func root(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}
