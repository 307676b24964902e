package cli

import (
	"path/filepath"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// dataFiles lists the files that the cases' tensors come from.
func dataFiles(calls []*op.Call) (paths []string) {
	for _, call := range calls {
		for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
			if t.Data != nil && t.Data.Kind == gen.File {
				paths = append(paths, t.Data.Path)
			}
		}
	}
	return paths
}

// namedFiles lists the data files and shaders that the cases and manifests name.
func namedFiles(in *input) []string {
	paths := dataFiles(in.calls)
	for _, o := range in.library.Operators {
		for _, v := range o.Variants {
			for _, step := range slices.Concat(v.Prepare, v.Steps) {
				if v.Folder != "" {
					paths = append(paths, filepath.Join(v.Dir, step.Shader))
				}
			}
		}
	}
	return paths
}

// mayRead keeps a result file, which may come from anyone, from reading any file that it likes.
func (f *inputFlags) mayRead(resultFile, dataFile string) bool {
	return f.allowOutside || within(".", dataFile) || within(filepath.Dir(resultFile), dataFile)
}

func within(dir, path string) bool {
	resolve := func(path string) string {
		absolute, _ := filepath.Abs(path)
		resolved, _ := filepath.EvalSymlinks(absolute) // an empty path is within nothing
		return resolved
	}
	relative, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}
