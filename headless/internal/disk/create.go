package disk

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Create writes files into a folder, which it makes if need be, and returns their
// paths. It overwrites nothing, and leaves either all the files or none.
func Create(dir string, files map[string][]byte) (paths []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := createFile(path, files[name]); err != nil {
			for _, written := range paths {
				_ = os.Remove(written) // the first error is the one to report
			}
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func createFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return cannotWrite(path, err)
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s is there already, and is never overwritten; choose another folder", path)
	} else if err != nil {
		return cannotWrite(path, err)
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path) // the first error is the one to report
	}
	return cannotWrite(path, err)
}

// FillCache makes a folder of the user's cache. Fill writes its contents to out, which lies in a folder
// for other work. That is beside dir, and out is renamed, so that no other process sees half of it.
func FillCache(dir string, fill func(work, out string) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), "unfinished-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }() // only a leftover in the cache
	out := filepath.Join(work, "out")
	if err := fill(work, out); err != nil {
		return err
	}
	err = os.Rename(out, dir)
	if _, exists := os.Stat(dir); exists == nil {
		return nil // ours, or the same from another process
	}
	return err
}
