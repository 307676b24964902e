package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/filekind"
)

// readResults reads at least one file for each argument: a file, a folder of them, or several joined by commas.
func (a *app) readResults(args []string) (parts []result.Part, err error) {
	for _, arg := range args {
		paths := []string{arg}
		if info, err := os.Stat(arg); err != nil {
			paths = strings.Split(arg, ",")
		} else if info.IsDir() {
			if paths, err = jsonFiles(arg); err != nil {
				return nil, err
			}
		}
		for _, path := range paths {
			f, err := readResult(path)
			if err != nil {
				return nil, err
			}
			a.reads.Add(path)
			parts = append(parts, result.Part{Name: path, File: f})
		}
	}
	return parts, nil
}

func jsonFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); filekind.NamedJSON(name) && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("%s has no .json files", dir)
	}
	return paths, err
}

func readResult(path string) (f *result.File, err error) {
	const mostBytes = 512 << 20
	data, err := disk.ReadAtMost(path, mostBytes+1)
	if err == nil && len(data) > mostBytes {
		err = fmt.Errorf("a result file may have at most %d MiB", mostBytes>>20)
	}
	if err == nil {
		f, err = result.Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, disk.Cause(err))
	}
	return f, nil
}
