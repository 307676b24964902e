package disk

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/filekind"
)

// Models finds the models among the paths, and returns the paths that may still have case files.
// In a folder, they are its test folders and its .onnx files at any depth, but for a kernel's own references.
func Models(paths []string, allowOutside bool) (models []suite.Model, others []string) {
	seen := map[string]bool{}
	add := func(path string, dataSets []string) {
		absolute, _ := filepath.Abs(path) // without a working folder, opening it will say so
		if !seen[absolute] {
			dir := filepath.Dir(absolute)
			models = append(models, suite.Model{Name: path, Folder: filepath.Base(dir), DataSets: dataSets, Open: modelOpener(absolute, allowOutside)})
		}
		seen[absolute] = true
	}
	for _, path := range paths {
		if info, err := os.Stat(path); (err != nil || !info.IsDir()) && filekind.ByName(path) == filekind.Model {
			add(path, nil)
			continue
		}
		others = append(others, path)
		files, kernelFolders := os.DirFS(path), []string(nil)
		_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // CaseFiles reports what cannot be read
			full := filepath.Join(path, name)
			switch {
			case err != nil:
			case entry.IsDir() && KindOf(filepath.Join(full, manifest.FileName)) == filekind.Manifest:
				kernelFolders = append(kernelFolders, full)
			case entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".onnx") || strings.HasPrefix(entry.Name(), "._"):
			case entry.Name() == suite.TestModel && dataSets(filepath.Dir(full)) != nil:
				add(full, dataSets(filepath.Dir(full)))
			case !slices.ContainsFunc(kernelFolders, func(dir string) bool { return inside(dir, full) }):
				add(full, nil)
			}
			return nil
		})
	}
	return models, others
}

// dataSets lists a folder's data sets by their numbers.
func dataSets(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), suite.DataSetPrefix+"*") // the pattern is valid
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	return names
}

// modelOpener lets the model itself be a link to anywhere, since the user named it.
func modelOpener(model string, allowOutside bool) datafile.Open {
	return func(name string) (datafile.File, error) {
		return dataOpener(filepath.Dir(model), "the model's", allowOutside || name == filepath.Base(model))(name)
	}
}
