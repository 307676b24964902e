package library

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Folder holds manifests, at any depth, and their shaders.
type Folder struct {
	Dir   string // shown in messages
	Files fs.FS
}

// source is a manifest, with the document that gathers its problems and the label of its folder.
type source struct {
	*manifest.Manifest
	doc   *jsondoc.Doc
	label string
}

// readFolder reads every manifest. The problems are those of the folder itself.
func readFolder(folder Folder, label string) (sources []source, problems jsondoc.Problems) {
	err := fs.WalkDir(folder.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if err != nil || entry.Name() != manifest.FileName {
			return err
		}
		data, err := fs.ReadFile(folder.Files, name)
		if err != nil {
			return err
		}
		files, err := fs.Sub(folder.Files, path.Dir(name))
		if err != nil {
			return err
		}
		doc := jsondoc.Parse(path.Join(folder.Dir, name), data)
		sources = append(sources, source{manifest.Read(doc, files, path.Join(folder.Dir, path.Dir(name))), doc, label})
		return nil
	})
	if err != nil {
		problems = append(problems, jsondoc.Problem{File: folder.Dir, Message: err.Error()})
	} else if len(sources) == 0 {
		problems = append(problems, jsondoc.Problem{File: folder.Dir, Message: "the folder has no " + manifest.FileName})
	}
	return sources, problems
}

// folderLabels gives each folder a short name of its own.
func folderLabels(folders []Folder) (labels []string) {
	for _, folder := range folders {
		label := folderLabel(folder, folders)
		if slices.Contains(labels, label) {
			label += strconv.Itoa(len(labels) + 1)
		}
		labels = append(labels, label)
	}
	return labels
}

// folderLabel is the last part of a folder's path that tells it from the others.
func folderLabel(folder Folder, all []Folder) string {
	part := func(f Folder, back int) string {
		parts := strings.Split(path.Clean(f.Dir), "/")
		return parts[max(len(parts)-1-back, 0)]
	}
	for back := range strings.Count(folder.Dir, "/") + 1 {
		same := func(other Folder) bool { return other.Dir != folder.Dir && part(other, back) == part(folder, back) }
		if label := part(folder, back); !slices.ContainsFunc(all, same) && strings.Trim(label, ".") != "" {
			return label
		}
	}
	return "local"
}
