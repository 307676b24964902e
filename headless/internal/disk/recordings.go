package disk

import (
	"io/fs"
	"os"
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

// LoadRecording reads a recording's folder, and nothing outside it. It also gives the folder's absolute path.
func LoadRecording(dir string) (r *recording.Recording, folder string, err error) {
	folder, err = filepath.Abs(dir)
	if err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, "", err
	}
	defer func() { _ = root.Close() }() // nothing was written
	r, err = recording.Load(root.FS())
	return r, folder, err
}
