package library

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Folder holds manifests, at any depth, and their shaders.
type Folder = manifest.Folder

// source is a manifest, with the document that gathers its problems and the label of its folder.
type source struct {
	*manifest.Manifest
	doc   *jsondoc.Doc
	label string
}

// IsSearched reports whether a folder inside a kernel folder can hold manifests.
func IsSearched(name string) bool { return !strings.HasPrefix(name, ".") && name != "node_modules" }

// readFolder reads every manifest. The problems are those of the folder itself.
func readFolder(folder Folder, label string) (sources []source, problems jsondoc.Problems) {
	err := fs.WalkDir(folder.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !IsSearched(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || entry.Name() != manifest.FileName:
			return nil
		}
		shown := path.Join(folder.Dir, name)
		data, err := manifest.ReadLimited(folder.Files, name)
		doc := jsondoc.Parse(shown, data)
		switch {
		case len(data) > 0 && isForeign(doc, data):
			problems = append(problems, jsondoc.Problem{
				File: shown, Message: `passed over, since it has no "op" and no "variants"`, Warning: true, Note: true,
			})
		case err != nil:
			problems = append(problems, jsondoc.Problem{File: shown, Message: err.Error()})
		default:
			sources = append(sources, source{manifest.Read(doc, folder.Sub(path.Dir(name))), doc, label})
		}
		return nil
	})
	if err != nil {
		problems = append(problems, jsondoc.Problem{File: folder.Dir, Message: err.Error()})
	} else if len(sources) == 0 && problems.Err() == nil {
		problems = append(problems, jsondoc.Problem{File: folder.Dir, Message: "the folder has no " + manifest.FileName + " of a kernel"})
	}
	return sources, problems
}

var (
	kernelKey = regexp.MustCompile(`(?i)\b(op|variants)["']?\s*:`)
	anyKey    = regexp.MustCompile(`"\s*:`)
)

// isForeign tells the manifest.json of a web app, an extension or a bundler from a kernel's, even a broken one.
func isForeign(doc *jsondoc.Doc, data []byte) bool {
	root := doc.Root()
	if !root.Present() {
		text := jsondoc.Decode(data)
		return !kernelKey.Match(text) && len(anyKey.FindAll(text, 3)) == 3 // a shorter one may be a kernel's, just begun
	}
	if !root.IsObject() {
		return !kernelKey.Match(data)
	}
	return !slices.ContainsFunc(root.Members(), func(m jsondoc.Member) bool {
		return slices.Contains([]string{"op", "variants", "define"}, strings.ToLower(m.Name))
	})
}

// UserFiles lists the path of every manifest in users' folders, and of each file that their variants can read.
func (l *Library) UserFiles() (paths []string) {
	for _, m := range l.usersManifests {
		paths = append(paths, m.Node.Where().File)
		for _, f := range m.Sources() {
			if !f.Shared {
				paths = append(paths, f.Path)
			}
		}
	}
	return lists.SortedSet(paths)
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
		label := part(folder, back)
		if !slices.ContainsFunc(all, same) && strings.Trim(label, ".") != "" {
			return label
		}
	}
	return "local"
}
