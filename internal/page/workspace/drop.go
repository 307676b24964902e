package workspace

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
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
			dir, name = ".", freeName(f.Path, func(name string) bool { return given[name] != "" })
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
		if kind == filekind.Shader {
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
		w.Add(CaseFile{Name: full, Data: data, Folders: folders, Optional: onlyJSON})
	}
}

// Add takes in a file that was dropped or pasted.
func (w *Workspace) Add(f CaseFile) {
	w.Cases = append(w.Cases, f)
	if !slices.Contains(w.Paths, root(f.Name)) {
		w.Paths = append(w.Paths, root(f.Name))
	}
}

// RemoveCase takes a case file out, and its folder's path if that has no other.
func (w *Workspace) RemoveCase(name string) {
	w.Cases = slices.DeleteFunc(slices.Clone(w.Cases), func(f CaseFile) bool { return f.Name == name })
	if !slices.ContainsFunc(w.Cases, func(f CaseFile) bool { return root(f.Name) == root(name) }) {
		w.Paths = slices.DeleteFunc(slices.Clone(w.Paths), func(p string) bool { return p == root(name) })
	}
}

// With returns the workspace with another's files, which replace those of the same name. A folder is replaced whole.
func (w *Workspace) With(more *Workspace) *Workspace {
	sum := *w
	for _, dir := range more.folders() {
		sum = *sum.Without(dir)
	}
	for _, k := range more.Kernels {
		sum.Kernels = slices.DeleteFunc(slices.Clone(sum.Kernels), func(old KernelFolder) bool { return old.Dir == k.Dir })
	}
	replaced := map[string]bool{}
	for _, f := range more.Cases {
		replaced[f.Name] = true
	}
	for _, m := range more.Models {
		replaced[m.Name] = true
	}
	sum.Models = append(slices.DeleteFunc(slices.Clone(sum.Models), func(m Model) bool { return replaced[m.Name] }), more.Models...)
	sum.Cases = append(slices.DeleteFunc(slices.Clone(sum.Cases), func(f CaseFile) bool { return replaced[f.Name] }), more.Cases...)
	sum.Kernels, sum.Problems = slices.Concat(sum.Kernels, more.Kernels), slices.Concat(w.Problems, more.Problems)
	sum.Paths = append(slices.DeleteFunc(slices.Clone(sum.Paths), func(p string) bool { return slices.Contains(more.Paths, p) }), more.Paths...)
	sum.Dropped = union(sum.Dropped, more.Dropped)
	return &sum
}

// folders lists those that were dropped.
func (w *Workspace) folders() (dirs []string) {
	for name := range w.Dropped {
		if root(name) != name && !slices.Contains(dirs, root(name)) {
			dirs = append(dirs, root(name))
		}
	}
	return dirs
}

// Case returns the case file of a name, or nil.
func (w *Workspace) Case(name string) *CaseFile {
	if i := slices.IndexFunc(w.Cases, func(f CaseFile) bool { return f.Name == name }); i >= 0 {
		return &w.Cases[i]
	}
	return nil
}

// Without returns the workspace less one of its Roots or ModelRoots.
func (w *Workspace) Without(name string) *Workspace {
	rest := *w
	rest.Cases = slices.DeleteFunc(slices.Clone(w.Cases), func(f CaseFile) bool { return root(f.Name) == name })
	rest.Models = slices.DeleteFunc(slices.Clone(w.Models), func(m Model) bool { return root(m.Name) == name })
	rest.Kernels = slices.DeleteFunc(slices.Clone(w.Kernels), func(k KernelFolder) bool { return k.Dir == name })
	rest.Paths = slices.DeleteFunc(slices.Clone(w.Paths), func(p string) bool { return p == name })
	rest.Dropped = maps.Clone(w.Dropped)
	maps.DeleteFunc(rest.Dropped, func(file string, _ DataFile) bool { return root(file) == name })
	return &rest
}

// Roots lists the files and folders that were dropped.
func (w *Workspace) Roots() []string {
	names := slices.Clone(w.Paths)
	for _, k := range w.Kernels {
		if !slices.Contains(names, k.Dir) {
			names = append(names, k.Dir)
		}
	}
	return names
}

// ModelRoots lists the dropped files and folders that have a model.
func (w *Workspace) ModelRoots() (names []string) {
	for _, m := range w.Models {
		names = append(names, root(m.Name))
	}
	return slices.Compact(names)
}

func root(name string) string {
	first, _, _ := strings.Cut(name, "/")
	return first
}
