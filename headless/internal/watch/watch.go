// Package watch notices that a user saved a file. It polls, which works alike
// on every system, on network and container mounts, and for editors that save
// by renaming.
package watch

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"time"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/filekind"
)

const (
	interval = 100 * time.Millisecond
	// quietTime lets an editor finish a save that takes several steps, or touches several files.
	quietTime = 40 * time.Millisecond
)

// Files is a set of files to watch.
type Files struct {
	paths, ignored []string
	// seen is how they were when they were added, or last reported as saved.
	seen state
}

// state has the files by their absolute paths.
type state map[string]stamp

type stamp struct{ size, modified int64 }

// New watches paths, but for the files that the watcher's own work writes.
func New(paths, ignored []string) *Files {
	f := &Files{ignored: ignored}
	f.Add(paths)
	return f
}

// Add watches files of any name, and the .wgsl and .json files of folders, at any depth.
func (f *Files) Add(paths []string) {
	f.paths = lists.Distinct(f.paths, paths)
	now := f.look(paths)
	maps.Copy(now, f.seen) // a file that was saved while it was read must still count as changed
	f.seen = now
}

// look takes a file that cannot be read for absent.
func (f *Files) look(paths []string) state {
	now := state{}
	add := func(path string) {
		if info, err := os.Stat(path); err == nil {
			now[disk.Absolute(path)] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			add(root)
			continue
		}
		for _, name := range (disk.Tree{Dir: root}).VisibleFiles() {
			if filekind.NamedJSON(name) || filekind.ByName(name) == filekind.Shader {
				add(filepath.Join(root, name))
			}
		}
	}
	for _, path := range f.ignored {
		delete(now, disk.Absolute(path))
	}
	return now
}

// Wait returns once the files have changed, and have stopped changing.
func (f *Files) Wait(ctx context.Context) error {
	for last, pause := f.seen, interval; ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		now := f.look(f.paths)
		pause = quietTime
		switch {
		case maps.Equal(now, f.seen):
			pause = interval
		case maps.Equal(now, last):
			f.seen = now
			return nil
		}
		last = now
	}
}
