package plan

import (
	"errors"
	"io/fs"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/wgsl"
)

// sources reads a variant's shaders and includes, each once.
type sources struct {
	folder manifest.Folder
	budget *budget
	found  map[fileRequest]*sourceFile
	byPath map[string]*sourceFile
}

type sourceFile struct {
	manifest.File
	text string
}

// fileRequest names a file. From is the path of the one that includes it, if it is to be sought beside that.
type fileRequest struct{ from, name string }

func newSources(folder manifest.Folder, b *budget) *sources {
	return &sources{folder: folder, budget: b, found: map[fileRequest]*sourceFile{}, byPath: map[string]*sourceFile{}}
}

// read charges for a file each time, so that includes which multiply soon stop.
func (s *sources) read(request fileRequest) (*sourceFile, error) {
	const leastCost = 1 << 10
	file, known := s.found[request]
	if !known {
		var from manifest.File
		if includer, ok := s.byPath[request.from]; ok {
			from = includer.File
		}
		found, err := s.folder.ReadIncluded(from, request.name)
		if err != nil {
			return nil, err
		}
		file = &sourceFile{File: found, text: found.Text()}
		s.found[request], s.byPath[found.Path] = file, file
	}
	return file, s.budget.spendText(max(len(file.text), leastCost))
}

// readForTemplate looks in the manifest's folder first, where #include looks beside the including file first.
func (s *sources) readForTemplate(from, name string) (*sourceFile, error) {
	file, err := s.read(fileRequest{name: name})
	if errors.Is(err, fs.ErrNotExist) {
		return s.read(fileRequest{from, name})
	}
	return file, err
}

// include reads a file for #include.
func (s *sources) include(from, name string) (wgsl.Source, error) {
	file, err := s.read(fileRequest{from, name})
	if err != nil {
		return wgsl.Source{}, err
	}
	return wgsl.File(file.Path, file.text), nil
}
