// Package disk reads users' files, and writes the command's own.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Found is what a user's paths hold.
type Found struct {
	Cases      []suite.File
	Models     []suite.ModelFile
	Recordings []Recording
	Problems   jsondoc.Problems

	allowOutside bool
	seen         map[string]bool
}

// Recording is one that was read from its folder, and from nothing outside it.
type Recording struct {
	*recording.Recording
	// Index is the path by which it was reached, and Folder is absolute.
	Index, Folder string
}

// Find reads each path. A file is a model, or else a case file of any name. A folder is searched
// at any depth for .json files, .onnx files and recordings. What is reached twice is taken once.
func Find(paths []string, allowOutside bool) *Found {
	f := &Found{allowOutside: allowOutside, seen: map[string]bool{}}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			f.search(path)
		case filekind.ByName(path) == filekind.Model:
			f.addModel(Model(path, true, allowOutside))
		default:
			f.addCases(path, false)
		}
	}
	return f
}

func (f *Found) search(root string) {
	var kernelFolders []string
	_ = fs.WalkDir(Tree{Dir: root}, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(root, name)
		switch {
		case err != nil:
			f.fail(path, Cause(err))
		case entry.IsDir():
			if KindOf(filepath.Join(path, manifest.FileName)) == filekind.Manifest {
				kernelFolders = append(kernelFolders, path)
			}
		case entry.Name() == recording.IndexFile:
			f.addRecording(filepath.Dir(path))
		case filekind.NamedJSON(name):
			f.addCases(path, true)
		case filekind.NamedONNX(name):
			m := Model(path, false, f.allowOutside)
			isKernelsReference := len(m.DataSets) == 0 && slices.ContainsFunc(kernelFolders, func(dir string) bool { return inside(dir, path) })
			if !isKernelsReference {
				f.addModel(m)
			}
		case entry.Name() == suite.FirstOutput && !hasModel(filepath.Dir(path)) && !hasModel(filepath.Join(path, "..", "..")):
			f.fail(filepath.Dir(path), errors.New("these expected outputs have no model: put its .onnx file beside their folder"))
		case filekind.ByName(name) == filekind.Unknown && isBrokenLink(path, entry):
			f.Problems = append(f.Problems, jsondoc.Problem{File: path, Message: "this link leads nowhere", Warning: true})
		}
		return nil
	})
}

func (f *Found) fail(path string, err error) {
	f.Problems = append(f.Problems, jsondoc.Problem{File: path, Message: err.Error()})
}

// isNew reports whether a path is reached for the first time.
func (f *Found) isNew(path string) bool {
	seen := f.seen[identity(path)]
	f.seen[identity(path)] = true
	return !seen
}

func (f *Found) addCases(path string, optional bool) {
	if !f.isNew(path) {
		return
	}
	data, err := ReadLimited(path)
	if err != nil {
		f.fail(path, Cause(err))
		return
	}
	dir := filepath.Dir(Absolute(path))
	f.Cases = append(f.Cases, suite.File{
		Name: path, Data: data, Optional: optional, Folders: enclosing(dir), Open: dataOpener(dir, "the case file's", f.allowOutside),
	})
}

func (f *Found) addModel(m suite.ModelFile) {
	if f.isNew(m.Name) {
		f.Models = append(f.Models, m)
	}
}

func (f *Found) addRecording(dir string) {
	if !f.isNew(dir) {
		return
	}
	r := Recording{Index: filepath.Join(dir, recording.IndexFile), Folder: Absolute(dir)}
	root, err := os.OpenRoot(r.Folder)
	if err == nil {
		defer func() { _ = root.Close() }() // nothing was written
		r.Recording, err = recording.Load(root.FS())
	}
	if err != nil {
		f.fail(r.Index, err)
		return
	}
	f.Recordings = append(f.Recordings, r)
}

// Model is an ONNX file with the data sets beside it. It is named unless it was met in a folder.
func Model(path string, named, allowOutside bool) suite.ModelFile {
	dir := filepath.Dir(Absolute(path))
	m := suite.ModelFile{Name: path, Named: named, Folder: filepath.Base(dir)}
	m.Open = func(name string) (datafile.File, error) {
		isItself := name == filepath.Base(path) // which may be a link to anywhere, since the user named it
		return dataOpener(dir, "the model's", allowOutside || isItself)(name)
	}
	beside, _ := fs.Glob(os.DirFS(dir), "*") // the patterns are valid
	below, _ := fs.Glob(os.DirFS(dir), "*/*")
	m.FindDataSets(append(beside, below...))
	return m
}

func hasModel(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed has no model to run
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return filekind.NamedONNX(entry.Name()) })
}

func isBrokenLink(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return false
	}
	_, err := os.Stat(path)
	return err != nil
}

func enclosing(dir string) (folders []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Base(dir))
	}
	return folders
}
