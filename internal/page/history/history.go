// Package history keeps runs in a browser's storage, which is small and may be switched off.
package history

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"example.com/wgslbench/internal/result"
)

// Format is the version of a saved run. One of a later version is left as it is.
const Format = 1

const prefix = "wgslbench.run."

// Storage is text by key.
type Storage interface {
	Keys() []string
	Get(key string) string
	// Set fails if there is no room, and then changes nothing.
	Set(key, value string) error
	Remove(key string)
}

// Origin says how a run came to the page.
type Origin string

// The origins.
const (
	Started Origin = "started"
	Rerun   Origin = "rerun" // because a file was saved
	Opened  Origin = "opened"
)

// Run is a result file under a name.
type Run struct {
	// ID sorts runs from the oldest to the newest.
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Origin Origin       `json:"origin"`
	File   *result.File `json:"file"`
}

type record struct {
	Format int `json:"format"`
	Run
}

// Load returns the runs that this version can read, the oldest first.
func Load(s Storage) (runs []Run) {
	for _, key := range keys(s) {
		if run, ok := read(s, key); ok {
			runs = append(runs, run)
		}
	}
	return runs
}

func keys(s Storage) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(s.Keys(), func(key string) bool { return !strings.HasPrefix(key, prefix) })))
}

func read(s Storage, key string) (Run, bool) {
	var r record
	err := json.Unmarshal([]byte(s.Get(key)), &r)
	return r.Run, err == nil && r.Format == Format && r.File != nil && r.File.Format <= result.Format && key == prefix+r.ID
}

func write(s Storage, run Run) error {
	data, err := json.Marshal(record{Format, run})
	if err != nil {
		return err
	}
	return s.Set(prefix+run.ID, string(data))
}

// Forget removes a run.
func Forget(s Storage, id string) { s.Remove(prefix + id) }

// Checkpoint saves a run in progress without its WGSL, and gives nothing else up for it.
func Checkpoint(s Storage, run Run) error { return write(s, lean(run)) }

// ErrNoRoom says that a run would not fit even if it were the only one.
var ErrNoRoom = errors.New("the browser's storage is too small for it, or switched off")

// mostCode is more WGSL than any browser's storage holds.
const mostCode = 4 << 20

// Save makes room by giving up the least first: the WGSL of older runs, then
// this run's, then the oldest runs. It returns the IDs of the runs that it removed.
func Save(s Storage, run Run) (removed []string, err error) {
	if codeSize(run.File) > mostCode {
		run = lean(run)
	}
	if write(s, run) == nil {
		return nil, nil
	}
	others := slices.DeleteFunc(Load(s), func(other Run) bool { return other.ID == run.ID })
	for _, other := range others {
		if codeSize(other.File) > 0 && write(s, lean(other)) == nil && write(s, run) == nil {
			return nil, nil
		}
	}
	data, err := json.Marshal(record{Format, lean(run)})
	if err != nil {
		return nil, err
	}
	for s.Set(prefix+run.ID, string(data)) != nil {
		if len(removed) == len(others) {
			for _, other := range others {
				_ = write(s, lean(other)) // it fitted a moment ago
			}
			return nil, ErrNoRoom
		}
		removed = append(removed, others[len(removed)].ID)
		Forget(s, removed[len(removed)-1])
	}
	return removed, nil
}

func codeSize(f *result.File) (size int) {
	for i := range f.Results {
		if p := f.Results[i].Plan; p != nil {
			for _, step := range p.AllSteps() {
				size += len(step.Code)
			}
		}
	}
	return size
}

// lean is a copy of the run without the text of its shaders. Their hashes and dispatch sizes stay.
func lean(run Run) Run {
	f := *run.File
	f.Results, run.File = slices.Clone(f.Results), &f
	for i := range f.Results {
		if f.Results[i].Plan == nil {
			continue
		}
		p := *f.Results[i].Plan
		p.Prepare, p.Steps, f.Results[i].Plan = slices.Clone(p.Prepare), slices.Clone(p.Steps), &p
		for step := range p.Prepare {
			p.Prepare[step].Code = ""
		}
		for step := range p.Steps {
			p.Steps[step].Code = ""
		}
	}
	return run
}
