package disk

import (
	"fmt"
	"os"
	"slices"
	"sync"

	"example.com/wgslbench/internal/tensor/datafile"
)

// Reads is the list of the files that a command has read, none of which it may replace.
type Reads struct{ paths sync.Map }

// Add notes a file.
func (r *Reads) Add(path string) { r.paths.Store(path, true) }

// Noting is open, but adds each file to the list.
func (r *Reads) Noting(open datafile.Open) datafile.Open {
	return func(name string) (datafile.File, error) {
		f, err := open(name)
		if err == nil {
			r.Add(f.Path)
		}
		return f, err
	}
}

// Paths lists the files in order.
func (r *Reads) Paths() (paths []string) {
	for path := range r.paths.Range {
		paths = append(paths, path.(string))
	}
	slices.Sort(paths)
	return paths
}

// Spare refuses a path to write if it leads to one of the files, under whatever name.
func (r *Reads) Spare(path string) error {
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() {
		return nil
	}
	for _, input := range r.Paths() {
		if info, err := os.Stat(input); err == nil && os.SameFile(old, info) {
			return fmt.Errorf("%s is an input of this run, and would be lost; give another name", path)
		}
	}
	return nil
}
