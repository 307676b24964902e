// Package disk reads users' files, and writes the command's own.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// CaseFiles reads each path: a file of any name, or a folder's .json files at
// any depth. A file that is reached twice is read once.
func CaseFiles(paths []string, allowOutside bool) (files []suite.File, problems jsondoc.Problems) {
	seen := map[string]bool{}
	fail := func(path string, err error) {
		problems = append(problems, jsondoc.Problem{File: path, Message: Cause(err).Error()})
	}
	add := func(path string, optional bool) {
		if seen[identity(path)] {
			return
		}
		seen[identity(path)] = true
		absolute, err := filepath.Abs(path)
		var data []byte
		if err == nil {
			data, err = ReadLimited(path)
		}
		if err != nil {
			fail(path, err)
			return
		}
		files = append(files, suite.File{
			Name: path, Data: data, Optional: optional, Folders: enclosing(absolute), Open: dataOpener(filepath.Dir(absolute), "the case file's", allowOutside),
		})
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			add(path, false)
			continue
		}
		_ = fs.WalkDir(Tree{Dir: path}, ".", func(name string, entry fs.DirEntry, err error) error {
			full := filepath.Join(path, name)
			switch {
			case err != nil:
				fail(full, err)
			case entry.IsDir(), entry.Name() == recording.IndexFile:
			case filekind.NamedJSON(name):
				add(full, true)
			case entry.Name() == suite.FirstOutput && !hasModel(filepath.Dir(full)) && !hasModel(filepath.Join(full, "..", "..")):
				fail(filepath.Dir(full), errors.New("these expected outputs have no model: put its .onnx file beside their folder"))
			case filekind.ByName(name) == filekind.Unknown && isBrokenLink(full, entry):
				problems = append(problems, jsondoc.Problem{File: full, Message: "this link leads nowhere", Warning: true})
			}
			return nil
		})
	}
	return files, problems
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

// Cause drops the operation and the path from a file system's error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func enclosing(path string) (folders []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Base(dir))
	}
	return folders
}
