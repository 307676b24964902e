package userfiles

import (
	"os"
	"path/filepath"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/recording"
)

// readRecording gives the page the files that a recording names, and no others of its folder.
func (s Sources) readRecording(dir string) (workspace.Model, error) {
	sent := workspace.Model{Name: filepath.ToSlash(filepath.Join(dir, recording.IndexFile)), Named: map[string]workspace.DataFile{}}
	r, folder, err := disk.LoadRecording(dir)
	if err != nil {
		return sent, err
	}
	sent.Folder = filepath.Base(folder)
	for _, name := range r.AllFiles() {
		path := filepath.Join(folder, name)
		info, err := os.Stat(path)
		if err != nil {
			return sent, err
		}
		sent.Named[name] = workspace.DataFile{Path: path, URL: s.DataURL(path), Size: int(info.Size())}
	}
	return sent, nil
}
