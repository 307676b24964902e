package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/filekind"
)

// Models finds the models among the paths, and returns the paths that may still have case files.
// In a folder, they are its .onnx files at any depth, but for a kernel's own references, which have no data sets.
func Models(paths []string, allowOutside bool) (models []suite.ModelFile, others []string) {
	seen := map[string]bool{}
	add := func(m suite.ModelFile) {
		if !seen[identity(m.Name)] {
			models = append(models, m)
		}
		seen[identity(m.Name)] = true
	}
	for _, path := range paths {
		if info, err := os.Stat(path); (err != nil || !info.IsDir()) && filekind.ByName(path) == filekind.Model {
			add(Model(path, true, allowOutside))
			continue
		}
		others = append(others, path)
		var kernelFolders []string
		_ = fs.WalkDir(Tree{Dir: path}, ".", func(name string, entry fs.DirEntry, err error) error { // CaseFiles reports what cannot be read
			full := filepath.Join(path, name)
			switch {
			case err != nil:
			case entry.IsDir() && KindOf(filepath.Join(full, manifest.FileName)) == filekind.Manifest:
				kernelFolders = append(kernelFolders, full)
			case !entry.IsDir() && filekind.NamedONNX(name):
				m := Model(full, false, allowOutside)
				if len(m.DataSets) > 0 || !slices.ContainsFunc(kernelFolders, func(dir string) bool { return inside(dir, full) }) {
					add(m)
				}
			}
			return nil
		})
	}
	return models, others
}

// Model is an ONNX file with the data sets beside it. It is named unless it was met in a folder.
func Model(path string, named, allowOutside bool) suite.ModelFile {
	absolute, _ := filepath.Abs(path) // without a working folder, opening it will say so
	dir := filepath.Dir(absolute)
	m := suite.ModelFile{Name: path, Named: named, Folder: filepath.Base(dir), Open: modelOpener(absolute, allowOutside)}
	beside, _ := fs.Glob(os.DirFS(dir), "*") // the patterns are valid
	below, _ := fs.Glob(os.DirFS(dir), "*/*")
	m.FindDataSets(append(beside, below...))
	return m
}

// modelOpener lets the model itself be a link to anywhere, since the user named it.
func modelOpener(model string, allowOutside bool) datafile.Open {
	return func(name string) (datafile.File, error) {
		return dataOpener(filepath.Dir(model), "the model's", allowOutside || name == filepath.Base(model))(name)
	}
}
