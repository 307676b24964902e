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
	"example.com/wgslbench/internal/text/filekind"
)

const (
	interval = 100 * time.Millisecond
	// quietTime lets an editor finish a save that takes several steps, or touches several files.
	quietTime = 40 * time.Millisecond
)

// Files is a set of files to watch.
type Files struct {
	// Paths are files of any name, and folders whose .wgsl and .json files count, at any depth.
	Paths []string
	// Ignore lists files that the watcher's own work writes.
	Ignore []string
}

// State is how the files were at one moment.
type State map[string]stamp

type stamp struct{ size, modified int64 }

// State looks at every file. One that cannot be read counts as absent.
func (f Files) State() State {
	state := State{}
	add := func(path string) {
		if info, err := os.Stat(path); err == nil {
			state[absolute(path)] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	for _, root := range f.Paths {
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
	for _, path := range f.Ignore {
		delete(state, absolute(path))
	}
	return state
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// Wait returns the files' new state once it differs from the given one and has stopped changing.
func (f Files) Wait(ctx context.Context, since State) (State, error) {
	for last, pause := since, interval; ; {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		now := f.State()
		pause = quietTime
		switch {
		case maps.Equal(now, since):
			pause = interval
		case maps.Equal(now, last):
			return now, nil
		}
		last = now
	}
}
