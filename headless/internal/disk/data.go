package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/wgslbench/internal/tensor/datafile"
)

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
		if !allowOutside && !inside(Real(dir), path) && !isBlobOf(Real(dir), path) {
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

// isBlobOf reports whether a file holds contents for a folder in Hugging Face's cache. There each file under
// CACHE/REPO/snapshots/REVISION is a link into REPO/blobs, and may lead on into CACHE/blobs, which repositories share.
func isBlobOf(dir, file string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(filepath.Dir(dir)) != "snapshots" {
			continue
		}
		repo := filepath.Join(dir, "..", "..")
		inCache := strings.Contains(filepath.Base(repo), "--") // as in models--OWNER--NAME
		if inside(filepath.Join(repo, "blobs"), file) || inCache && inside(filepath.Join(repo, "..", "blobs"), file) {
			return true
		}
	}
	return false
}
