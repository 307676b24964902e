package app

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"sync"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
)

// userFiles are those that `wgslbench serve` sent and those that were dropped, with what they define.
type userFiles struct {
	*shell
	served, dropped *workspace.Workspace
	loaded          *workspace.Loaded
	// builtin and builtinCalls have none of them.
	builtin      *library.Library
	builtinCalls []*op.Call
	// reading is held while files are read, which must not hold up the page.
	// receiving is held from the start of a drop to its end.
	reading, receiving sync.Mutex
}

func newUserFiles(s *shell) *userFiles {
	none := &workspace.Workspace{}
	loaded := none.Load(s.host.Fetch)
	cases := suite.New(loaded.Library, "")
	cases.AddBuiltin()
	return &userFiles{shell: s, served: none, dropped: none, loaded: loaded, builtin: loaded.Library, builtinCalls: cases.Calls}
}

func (f *userFiles) all() *workspace.Workspace { return f.served.With(f.dropped) }

// reload changes the files and reads them all again, and then calls after. Both functions run under the lock.
func (f *userFiles) reload(change, after func()) {
	f.reading.Lock()
	defer f.reading.Unlock()
	var w *workspace.Workspace
	f.update(func() {
		change()
		w = f.all()
	})
	loaded := w.Load(f.host.Fetch)
	f.update(func() {
		f.loaded = loaded
		if loaded.Problems.Err() != nil {
			f.target = banners
		}
		after()
	})
}

func (f *userFiles) remove(name string) {
	f.reload(func() { f.dropped = f.dropped.Without(name) }, func() { f.changeQuery((*query.Query).Widen) })
}

func (f *userFiles) revision() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.served.Revision
}

// fetchServed asks for the served files, and calls changed if they have. Once the
// page has them, the server answers only when one changes, or after a while.
func (f *userFiles) fetchServed(changed func()) error {
	address, known := workspace.Route, f.revision()
	if known != "" {
		address += "?after=" + url.QueryEscape(known)
	}
	data, err := f.host.Fetch(address, 0, 0)
	served := &workspace.Workspace{}
	if err == nil {
		err = json.Unmarshal(data, served)
	}
	if err == nil && served.Revision != known {
		f.reload(func() { f.served = served }, changed)
	}
	return err
}

func (f *userFiles) watch(ctx context.Context, changed func()) {
	const title, retry = "The server is gone.", 3 * time.Second
	for lost := false; ctx.Err() == nil && f.revision() != ""; {
		err := f.fetchServed(changed)
		if lost != (err != nil) {
			lost = err != nil
			f.update(func() {
				f.dismiss(title)
				if lost {
					f.notify(warning, title, fmt.Sprintf("Saved files are not picked up until wgslbench serve runs on this port again (%v).", err))
				}
			})
		}
		if lost {
			time.Sleep(retry)
		}
	}
}
