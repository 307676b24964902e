package workspace

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/text/jsondoc"
)

// A recording travels as a Model that is named after its index, and whose Named has its folder's files.

func isRecording(name string) bool { return path.Base(name) == recording.IndexFile }

// takeRecordings takes in those of a dropped folder, and returns the names of the folder's other files.
func (w *Workspace) takeRecordings(dir string, names []string) (others []string) {
	others = slices.Clone(names)
	for _, index := range lists.Filter(names, isRecording) {
		m := Model{Name: path.Join(dir, index), Named: map[string]DataFile{}}
		m.Folder = path.Base(path.Dir(m.Name))
		for _, name := range beside(index, names) {
			m.Named[name] = w.Dropped[path.Join(path.Dir(m.Name), name)]
		}
		w.Models = append(w.Models, m)
		others = slices.DeleteFunc(others, func(name string) bool {
			return name == index || path.Dir(name) == path.Join(path.Dir(index), recording.ShaderFolder)
		})
	}
	return others
}

// addRecording reads a recording's index and shaders. Of its data files it notes only the URLs.
func addRecording(s *suite.Suite, m Model, urls map[string]string, fetch Fetch) {
	r, err := recording.Load(remoteFolder{m.Named, fetch})
	if err != nil {
		s.Problems = append(s.Problems, jsondoc.Problem{File: m.Name, Message: err.Error()})
		return
	}
	for _, name := range r.Files() {
		urls[path.Join(m.Name, name)] = m.Named[name].URL
	}
	s.AddRecording(m.Name, m.Folder, m.Name, r)
}

// remoteFolder is an fs.FS that fetches a file only when it is read.
type remoteFolder struct {
	files map[string]DataFile
	fetch Fetch
}

func (f remoteFolder) Open(name string) (fs.File, error) {
	file, ok := f.files[name]
	if !ok {
		return nil, absentError(name + " is missing")
	}
	return remoteFile{io.NewSectionReader(remote{file, f.fetch}, 0, int64(file.Size)), path.Base(name)}, nil
}

// remoteFile is its own fs.FileInfo.
type remoteFile struct {
	*io.SectionReader
	name string
}

func (f remoteFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f remoteFile) Name() string               { return f.name }
func (remoteFile) Close() error                 { return nil }
func (remoteFile) Mode() fs.FileMode            { return 0 }
func (remoteFile) ModTime() time.Time           { return time.Time{} }
func (remoteFile) IsDir() bool                  { return false }
func (remoteFile) Sys() any                     { return nil }
