package disk

import (
	"io/fs"
	"path/filepath"

	"example.com/wgslbench/internal/recording"
)

// Recordings finds the folders of the recordings among the paths, at any depth.
func Recordings(paths []string) (dirs []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		_ = fs.WalkDir(Tree{Dir: path}, ".", func(name string, entry fs.DirEntry, err error) error { // CaseFiles reports what cannot be read
			dir := filepath.Dir(filepath.Join(path, name))
			if err == nil && !entry.IsDir() && entry.Name() == recording.IndexFile && !seen[identity(dir)] {
				seen[identity(dir)], dirs = true, append(dirs, dir)
			}
			return nil
		})
	}
	return dirs
}
