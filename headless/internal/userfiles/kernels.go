package userfiles

import (
	"path/filepath"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/text/jsondoc"
)

// KernelFolder is a folder on disk as a library reads it.
func KernelFolder(tree disk.Tree, allowOutside bool) library.Folder {
	folder := library.Folder{Dir: filepath.ToSlash(filepath.Clean(tree.Dir)), Files: tree}
	if allowOutside {
		folder.ReadOutside = func(name string) ([]byte, error) {
			path := filepath.Join(tree.Dir, name)
			return manifest.ReadLimited(disk.Tree{Dir: filepath.Dir(path), Opened: tree.Opened}, filepath.Base(path))
		}
	}
	return folder
}

// readKernels takes what the page can need of a kernel folder.
func readKernels(dir string, allowOutside bool) (workspace.KernelFolder, jsondoc.Problems) {
	tree := disk.Tree{Dir: dir}
	onDisk := KernelFolder(tree, allowOutside)
	// A folder that cannot be read has no manifest, which the library reports.
	folder, problems := workspace.ReadKernels(onDisk.Dir, tree.VisibleFiles(), func(name string) ([]byte, error) {
		data, err := disk.ReadLimited(filepath.Join(dir, name))
		return data, disk.Cause(err)
	})
	if allowOutside {
		addOutsideFiles(folder, onDisk)
	}
	return folder, problems
}

// addOutsideFiles adds those that the manifests lead to, under names that begin with "../".
func addOutsideFiles(folder workspace.KernelFolder, onDisk library.Folder) {
	read := onDisk.ReadOutside
	onDisk.ReadOutside = func(name string) ([]byte, error) {
		data, err := read(name)
		if err == nil {
			folder.Files[name] = data
		}
		return data, err
	}
	lib, _ := library.Load(onDisk) // the page finds the same problems
	lib.UserFiles()                // reads them
}
