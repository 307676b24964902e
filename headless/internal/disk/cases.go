// Package disk reads users' files, and writes the command's own.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/tensor/datafile"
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
		absolute, err := filepath.Abs(path)
		if seen[absolute] {
			return
		}
		seen[absolute] = true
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
		_ = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				fail(filepath.Join(path, name), err)
			} else if !entry.IsDir() && filekind.NamedJSON(name) {
				add(filepath.Join(path, name), true)
			}
			return nil
		})
	}
	return files, problems
}

// ReadLimited reads a JSON file, or enough of it to show that it is over the size limit.
func ReadLimited(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	return io.ReadAll(io.LimitReader(f, jsondoc.MaxBytes+1))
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

// dataOpener opens data files relative to the folder of a case file or a model. Links are followed before the folder is checked.
func dataOpener(dir, whose string, allowOutside bool) datafile.Open {
	return func(name string) (datafile.File, error) {
		path := filepath.FromSlash(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		outside := fmt.Errorf("%s is outside %s folder; --allow-outside permits that", name, whose)
		if !allowOutside && !inside(dir, path) {
			return datafile.File{}, outside
		}
		path, err := filepath.EvalSymlinks(path)
		if err != nil {
			return datafile.File{}, fmt.Errorf("%s: %w", name, Cause(err))
		}
		if root, err := filepath.EvalSymlinks(dir); !allowOutside && (err != nil || !inside(root, path)) {
			return datafile.File{}, outside
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return datafile.File{}, fmt.Errorf("%s is not a regular file", name)
		}
		f, err := os.Open(path)
		return datafile.File{ReaderAt: f, Closer: f, Size: int(info.Size()), Path: path}, err
	}
}

func inside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
