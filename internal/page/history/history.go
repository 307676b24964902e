// Package history keeps runs, whole, in a browser's database.
package history

import (
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/result"
)

// Format is the version of a saved run. One of a later version is left as it is.
const Format = 1

const prefix = "wgslbench.run."

// History is the saved runs. Its methods wait for the browser.
type History struct {
	Database storage.Storage
	// Local is where the first release kept runs. Those are moved, or read in place if the database will not take them.
	Local storage.Storage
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
	// ID sorts runs in the order in which they came to the page.
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Origin Origin       `json:"origin"`
	File   *result.File `json:"file"`
}

type record struct {
	Format int `json:"format"`
	Run
}

// IDs lists the saved runs, the oldest first.
func (h History) IDs() []string {
	return lists.SortedSet(storage.Names(h.Database, prefix), storage.Names(h.Local, prefix))
}

// Load reads a run, and reports whether this version can.
func (h History) Load(id string) (Run, bool) {
	key := prefix + id
	run, ok := read(h.Local, id)
	if !ok {
		return read(h.Database, id)
	}
	if h.Database.Set(key, h.Local.Get(key)) == nil { // the very text, so that nothing can be lost on the way
		h.Local.Remove(key)
	}
	return run, true
}

func read(s storage.Storage, id string) (Run, bool) {
	var r record
	ok := storage.Read(s, prefix+id, &r) && r.Format == Format && r.ID == id && r.File != nil && r.File.Format <= result.Format
	return r.Run, ok
}

// Save never gives up another run, or a part of this one, to make room.
func (h History) Save(run Run) error {
	return storage.Put(h.Database, prefix+run.ID, record{Format, run})
}

// Forget removes a run.
func (h History) Forget(id string) {
	h.Database.Remove(prefix + id)
	h.Local.Remove(prefix + id)
}
