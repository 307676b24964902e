// Package userfiles hands a user's files to the page, and hands them over again when one is saved.
package userfiles

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/headless/internal/watch"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/tensor/datafile"
)

// longestWait is how long a request for a change is held, after which the page asks again.
const longestWait = 20 * time.Second

// Sources are the files, as the command line names them.
type Sources struct {
	Paths, Kernels []string
	Op             string
	AllowOutside   bool
	// DataURL makes a data file available.
	DataURL func(path string) string
}

// Handler answers at workspace.Route.
type Handler struct{ latest atomic.Pointer[revision] }

// revision is the files as they were once read.
type revision struct {
	workspace *workspace.Workspace
	replaced  chan struct{} // closed once there is a later one
}

// Start reads the files, and watches them until the context ends.
func Start(ctx context.Context, s Sources) *Handler {
	files := watch.New(slices.Concat(s.Paths, s.Kernels), nil)
	read := func() *revision {
		w, named := s.read()
		files.Add(named)
		return &revision{w, make(chan struct{})}
	}
	h := &Handler{}
	h.latest.Store(read())
	go func() {
		for files.Wait(ctx) == nil {
			close(h.latest.Swap(read()).replaced)
		}
	}()
	return h
}

// ServeHTTP waits for a change if the parameter "after" is the present revision.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	latest := h.latest.Load()
	current := latest.workspace
	if r.URL.Query().Get("after") == current.Revision {
		select {
		case <-latest.replaced:
			current = h.latest.Load().workspace
		case <-time.After(longestWait):
			current = &workspace.Workspace{Revision: current.Revision}
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(current) // if the page is gone, nobody is left to tell
}

// read also lists the files that the others name, which must be watched whatever they are called.
func (s Sources) read() (w *workspace.Workspace, named []string) {
	w = &workspace.Workspace{Revision: rand.Text(), Paths: s.Paths, Op: s.Op, AllowOutside: s.AllowOutside}
	for _, dir := range s.Kernels {
		folder, problems := readKernels(dir, s.AllowOutside)
		w.Kernels, w.Problems = append(w.Kernels, folder), append(w.Problems, problems...)
		for name := range folder.Files {
			named = append(named, filepath.Join(dir, name))
		}
	}
	// The cases are read here too, to learn which data files the page may have.
	lib, _ := w.Library() // the page finds the same problems
	cases := suite.New(lib, s.Op)
	sending := func(open datafile.Open, sent map[string]workspace.DataFile) datafile.Open {
		return func(name string) (datafile.File, error) {
			data, err := open(name)
			if err != nil {
				sent[name] = workspace.DataFile{Error: err.Error(), Absent: errors.Is(err, fs.ErrNotExist)}
			} else {
				sent[name], named = workspace.DataFile{Path: data.Path, URL: s.DataURL(data.Path), Size: data.Size}, append(named, data.Path)
			}
			return data, err
		}
	}
	found := disk.Find(s.Paths, s.AllowOutside)
	w.Problems = append(w.Problems, found.Problems...)
	for _, file := range found.Cases {
		sent := workspace.CaseFile{Name: file.Name, Data: file.Data, Folders: file.Folders, Optional: file.Optional, Named: map[string]workspace.DataFile{}}
		before := len(cases.Calls) + len(cases.Problems)
		file.Open = sending(file.Open, sent.Named)
		cases.Add(file)
		if len(cases.Calls)+len(cases.Problems) > before { // a folder's other JSON is none of the page's business
			w.Cases = append(w.Cases, sent)
		}
	}
	for _, model := range found.Models {
		sent := workspace.Model{Name: filepath.ToSlash(model.Name), Folder: model.Folder, DataSets: model.DataSets, Named: map[string]workspace.DataFile{}}
		model.Open = sending(model.Open, sent.Named)
		cases.AddModel(model)
		w.Models = append(w.Models, sent)
	}
	for _, r := range found.Recordings {
		w.Models = append(w.Models, s.describeRecording(r))
	}
	return w, named
}

// describeRecording gives the page the files that a recording names, and no others of its folder.
func (s Sources) describeRecording(r disk.Recording) workspace.Model {
	sent := workspace.Model{Name: filepath.ToSlash(r.Index), Folder: filepath.Base(r.Folder), Named: map[string]workspace.DataFile{}}
	for _, name := range r.AllFiles() {
		path := filepath.Join(r.Folder, name)
		if info, err := os.Stat(path); err == nil { // the page misses one that has gone since it was loaded
			sent.Named[name] = workspace.DataFile{Path: path, URL: s.DataURL(path), Size: int(info.Size())}
		}
	}
	return sent
}
