// Package workspace is a user's case files, kernel folders and data files as
// the page holds them, whether `wgslbench serve` sent them or they were dropped.
package workspace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Route is where the page asks for its workspace. The static site has an empty one there.
const Route = "workspace.json"

// Workspace is plain data, which travels as JSON.
type Workspace struct {
	// Revision changes when any file does. It is empty unless a server is watching the files.
	Revision string `json:"revision,omitempty"`
	// Paths, AllowOutside and Op are what the command would be given to read the same cases.
	Paths        []string       `json:"paths,omitempty"`
	AllowOutside bool           `json:"allowOutside,omitempty"`
	Op           string         `json:"op,omitempty"`
	Cases        []CaseFile     `json:"cases,omitempty"`
	Kernels      []KernelFolder `json:"kernels,omitempty"`
	Models       []Model        `json:"models,omitempty"`
	// Problems are those met in reading the files.
	Problems jsondoc.Problems `json:"problems,omitempty"`
	// Dropped has the files that a case file may name relative to its own folder, by path.
	Dropped map[string]DataFile `json:"-"`
	// unclaimed are data files that came before any model that they could belong to.
	unclaimed map[string]DataFile
}

// CaseFile is a suite.File that can travel.
type CaseFile struct {
	Name     string   `json:"name"`
	Data     []byte   `json:"data"`
	Folders  []string `json:"folders,omitempty"`
	Optional bool     `json:"optional,omitempty"`
	// Named has the data files that its cases name, by those names.
	Named map[string]DataFile `json:"named,omitempty"`

	// given is the name that a loose file or a paste came with, which Name may have numbered.
	given  string
	pasted bool
}

// DataFile is a file that stays where it is, and is fetched in parts.
type DataFile struct {
	Path string `json:"path"`
	URL  string `json:"url"`
	Size int    `json:"size"`
	// Error says why it cannot be had, and Absent that it does not exist.
	Error  string `json:"error,omitempty"`
	Absent bool   `json:"absent,omitempty"`
}

// KernelFolder has the manifests and shaders of a folder, by their paths within it.
type KernelFolder struct {
	Dir   string            `json:"dir"`
	Files map[string][]byte `json:"files"`
}

// Fetch reads a part of what a URL holds.
type Fetch func(url string, offset, n int) ([]byte, error)

// ReadKernels takes what a library can need of a folder: its manifests and .wgsl files, and any file that those mention.
func ReadKernels(dir string, names []string, read func(name string) ([]byte, error)) (KernelFolder, jsondoc.Problems) {
	folder := KernelFolder{Dir: dir, Files: map[string][]byte{}}
	var problems jsondoc.Problems
	var take func(wanted func(name string) bool)
	take = func(wanted func(name string) bool) {
		for _, name := range names {
			if _, taken := folder.Files[name]; taken || !wanted(name) {
				continue
			}
			data, err := read(name)
			folder.Files[name] = data
			if err != nil {
				problems = append(problems, jsondoc.Problem{File: path.Join(dir, name), Message: err.Error()})
			}
			take(func(other string) bool { return bytes.Contains(data, []byte(path.Base(other)+`"`)) })
		}
	}
	take(func(name string) bool {
		return path.Base(name) == manifest.FileName || filekind.ByName(name) == filekind.Shader
	})
	return folder, problems
}

// Arguments give the command the same kernels and, if asked for, the same cases.
func (w *Workspace) Arguments(withCases bool) (words []string) {
	for _, k := range w.Kernels {
		words = append(words, "--kernels", k.Dir)
	}
	if w.AllowOutside {
		words = append(words, "--allow-outside")
	}
	if !withCases {
		return words
	}
	if w.Op != "" {
		words = append(words, "--op", w.Op)
	}
	return append(words, w.Paths...)
}

// Loaded is what a workspace's files define.
type Loaded struct {
	Library  *library.Library
	Calls    []*op.Call
	Problems jsondoc.Problems
	// GivesCases says that some file was meant as a case file, even if none of its cases is valid.
	GivesCases bool
	// HasErrors marks the case files that do.
	HasErrors map[string]bool
	// URLs has the data files that the calls name, by path.
	URLs map[string]string

	caseIDs map[string][]string // by file
}

// CasesNotIn lists the cases that a later reading lacks.
func (l *Loaded) CasesNotIn(later *Loaded) []string {
	kept := map[string]bool{}
	for _, id := range op.IDs(later.Calls) {
		kept[id] = true
	}
	return slices.DeleteFunc(op.IDs(l.Calls), func(id string) bool { return kept[id] })
}

var builtinLibrary = sync.OnceValues(func() (*library.Library, jsondoc.Problems) { return library.Load() })

// Library reads the kernels. All workspaces that have none share one.
func (w *Workspace) Library() (*library.Library, jsondoc.Problems) {
	if len(w.Kernels) == 0 {
		return builtinLibrary()
	}
	var folders []library.Folder
	for _, k := range w.Kernels {
		files := fstest.MapFS{}
		for name, data := range k.Files {
			files[name] = &fstest.MapFile{Data: data}
		}
		folder := library.Folder{Dir: k.Dir, Files: files}
		if w.AllowOutside {
			folder.ReadOutside = k.readOutside
		}
		folders = append(folders, folder)
	}
	return library.Load(folders...)
}

// readOutside gives a file that was sent along with the folder, under a name that begins with "../".
func (k KernelFolder) readOutside(name string) ([]byte, error) {
	data, sent := k.Files[name]
	if !sent {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// Load reads the kernels and the cases, but not the models. What is valid is kept even if something else is not.
func (w *Workspace) Load(fetch Fetch) *Loaded {
	lib, problems := w.Library()
	l := &Loaded{Library: lib, URLs: map[string]string{}, HasErrors: map[string]bool{}, caseIDs: map[string][]string{}}
	s := suite.New(lib, w.Op)
	for _, f := range w.Cases {
		calls, problems := len(s.Calls), len(s.Problems)
		s.Add(suite.File{Name: f.Name, Data: f.Data, Folders: f.Folders, Optional: f.Optional, Open: opener(f.Name, f.Named, w.Dropped, l.URLs, fetch)})
		l.caseIDs[f.Name], l.HasErrors[f.Name] = op.IDs(s.Calls[calls:]), s.Problems[problems:].Err() != nil
		l.GivesCases = l.GivesCases || len(s.Calls) > calls || f.meantToHaveCases(len(s.Problems) > problems)
	}
	l.Calls, l.Problems = s.Calls, slices.Concat(w.Problems, problems, s.Problems)
	return l
}

// meantToHaveCases is for a file that gave none. Stray text that was dropped or pasted is no reason to hide the built-in ones.
func (f CaseFile) meantToHaveCases(hasProblems bool) bool {
	if f.given != "" {
		return hasProblems && filekind.ByContents(f.Name, f.Data) == filekind.Cases
	}
	return hasProblems || !f.Optional
}

// opener opens the files that a file names: those that came with it, or else any dropped beside it. It notes their URLs.
func opener(file string, named, dropped map[string]DataFile, urls map[string]string, fetch Fetch) datafile.Open {
	return func(name string) (datafile.File, error) {
		found, ok := named[name]
		beside := path.Join(path.Dir(file), strings.ReplaceAll(name, `\`, "/"))
		if !ok {
			found, ok = named[beside]
		}
		if !ok {
			found, ok = dropped[beside]
		}
		switch {
		case !ok:
			return datafile.File{}, absentError(name + " is missing; drop it too, or the folder that holds both files")
		case found.Absent:
			return datafile.File{}, absentError(found.Error)
		case found.Error != "":
			return datafile.File{}, errors.New(found.Error)
		}
		if url, ok := urls[found.Path]; ok && url != found.URL { // another file came with one of this name
			found.Path = path.Join(file, found.Path)
		}
		urls[found.Path] = found.URL
		return datafile.File{ReaderAt: remote{found, fetch}, Closer: io.NopCloser(nil), Size: found.Size, Path: found.Path}, nil
	}
}

type remote struct {
	DataFile
	fetch Fetch
}

func (r remote) ReadAt(p []byte, offset int64) (int, error) {
	var data []byte
	var err error
	if n := min(len(p), r.Size-int(offset)); n > 0 {
		data, err = r.fetch(r.URL, int(offset), n)
	}
	if err == nil && len(data) < len(p) {
		err = io.EOF
	}
	return copy(p, data), err
}
