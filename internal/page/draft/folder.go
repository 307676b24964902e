package draft

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/text/filekind"
)

// maxDataBytes is how much data a draft stores. All of it is written again with each key.
const maxDataBytes = 256 << 10

// Workspace has the files as `--kernels NAME NAME` would read them. A data file that the draft
// lacks may be among those that were dropped, loose or in a folder of the draft's name.
func (d *Draft) Workspace(dropped map[string]workspace.DataFile, urlOf func([]byte) string) *workspace.Workspace {
	folder := workspace.KernelFolder{Dir: d.Name, Files: map[string][]byte{}}
	w := &workspace.Workspace{Kernels: []workspace.KernelFolder{folder}, Dropped: map[string]workspace.DataFile{}, AllowOutside: true}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		folder.Files[name] = []byte(d.Files[name])
		if filekind.NamedJSON(name) && path.Base(name) != manifest.FileName {
			w.Add(workspace.CaseFile{Name: path.Join(d.Name, name), Data: folder.Files[name], Optional: true})
		}
	}
	if d.Attached == nil {
		d.Attached = map[string]workspace.DataFile{}
	}
	for name, data := range d.Data {
		folder.Files[name] = data
		if _, ok := d.Attached[name]; !ok {
			d.Attached[name] = workspace.DataFile{URL: urlOf(data), Size: len(data)}
		}
	}
	offer := func(name string, file workspace.DataFile) {
		file.Path = "./" + name // unlike that of any dropped file
		w.Dropped[path.Join(d.Name, name)] = file
	}
	for name, file := range dropped {
		offer(strings.TrimPrefix(name, d.Name+"/"), file)
	}
	for name, file := range d.Attached {
		offer(name, file)
	}
	return w
}

// DataIn gives the data files that the cases of a draft's Workspace read, by their paths in the folder.
func DataIn(w *workspace.Workspace, l *workspace.Loaded) map[string]workspace.DataFile {
	read := map[string]workspace.DataFile{}
	for _, file := range w.Dropped {
		if _, ok := l.URLs[file.Path]; ok {
			read[strings.TrimPrefix(file.Path, "./")] = file
		}
	}
	return read
}

// FetchSmall reads those of the files that the draft does not store yet, and has room for.
func (d Draft) FetchSmall(files map[string]workspace.DataFile, fetch workspace.Fetch) map[string][]byte {
	room, fetched := maxDataBytes, map[string][]byte{}
	for _, data := range d.Data {
		room -= len(data)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		if _, stored := d.Data[name]; stored || file.Size > room {
			continue
		}
		if data, err := fetch(file.URL, 0, file.Size); err == nil { // else a run or a download says why
			fetched[name], room = data, room-len(data)
		}
	}
	return fetched
}

// Keep adds files to those that the draft stores, and reports whether there were any.
func (d *Draft) Keep(files map[string][]byte) bool {
	d.Data = lists.Union(d.Data, files)
	for name := range files {
		delete(d.Attached, name) // the file on disk may change
	}
	return len(files) > 0
}

// Zip gives an archive that unpacks to the folder, with these data files.
func (d Draft) Zip(data map[string]workspace.DataFile, fetch workspace.Fetch) ([]byte, error) {
	files := lists.Union(d.Data)
	for name, text := range d.Files {
		files[name] = []byte(text)
	}
	for name, file := range data {
		if _, ok := files[name]; ok {
			continue
		}
		contents, err := fetch(file.URL, 0, file.Size)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", name, err)
		}
		files[name] = contents
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(d.Name, name), Modified: time.Now()})
		if err == nil {
			_, err = file.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
