// Package draft is a kernel folder that is edited in the page: how it is stored, downloaded and carried in a link.
package draft

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"time"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Format is the version of a draft, in storage and in a link. One of a later version is left as it is.
const Format = 1

const prefix = "wgslbench.draft."

// Draft is a folder of text files.
type Draft struct {
	Format int `json:"format"`
	// Name is the folder's, and tells the draft from all others.
	Name  string `json:"name"`
	Files Files  `json:"files"`
	// Case is the OP/NAME that attempts take, or AllCases. If there is no such case, they take the first.
	Case string `json:"case,omitempty"`
	// Used is when it was last shown or changed, in Unix milliseconds.
	Used int64 `json:"used,omitempty"`

	// stored is what this tab last read or wrote.
	stored Files
}

// AllCases stands for all of a draft's own cases.
const AllCases = "*"

// Files are texts by their paths. They are never changed in place, so that an attempt can keep them.
type Files map[string]string

// New makes a draft, whose name is as near to the given one as a folder's can be.
func New(name string, files map[string][]byte) *Draft {
	d := &Draft{Format: Format, Name: cmp.Or(notInNames.ReplaceAllString(path.Base(name), ""), "my-kernel"), Files: Files{}}
	for file, data := range files {
		d.Files[file] = string(jsondoc.Decode(data)) // a text area has only plain line ends
	}
	return d
}

var (
	notInNames = regexp.MustCompile(`^\.+|[^\w.-]`)
	filePath   = regexp.MustCompile(`^\w[\w .-]*(/\w[\w .-]*)*$`)
)

// CheckPath refuses a file's name that could not be unpacked safely everywhere.
func CheckPath(name string) error {
	if !fs.ValidPath(name) || !filePath.MatchString(name) {
		return fmt.Errorf("%.80q cannot be a file's name: use letters, digits, dots and dashes, as in part.wgsl", name)
	}
	return nil
}

// With returns the files with one added or replaced.
func (f Files) With(name, text string) Files {
	changed := maps.Clone(f)
	changed[name] = text
	return changed
}

// Without returns the files less one.
func (f Files) Without(name string) Files {
	changed := maps.Clone(f)
	delete(changed, name)
	return changed
}

// Names lists the shaders of the manifest's steps in its order, then the manifest, the cases, and the rest.
func (f Files) Names() []string {
	var first []string
	for _, m := range stepShader.FindAllStringSubmatch(f[manifest.FileName], -1) {
		first = append(first, m[1])
	}
	first = append(first, manifest.FileName, "cases.json")
	rank := func(name string) int {
		if i := slices.Index(first, name); i >= 0 {
			return i
		}
		return len(first)
	}
	return slices.SortedFunc(maps.Keys(f), func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
}

// stepShader also works on a manifest that is half typed.
var stepShader = regexp.MustCompile(`"shader"\s*:\s*"([^"]+)"`)

// Workspace has the files as `--kernels NAME NAME` would read them.
func (d *Draft) Workspace() *workspace.Workspace {
	folder := workspace.KernelFolder{Dir: d.Name, Files: map[string][]byte{}}
	w := &workspace.Workspace{}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		data := []byte(d.Files[name])
		folder.Files[name] = data
		if filekind.NamedJSON(name) && path.Base(name) != manifest.FileName {
			w.Add(workspace.CaseFile{Name: path.Join(d.Name, name), Data: data, Optional: true})
		}
	}
	w.Kernels = []workspace.KernelFolder{folder}
	return w
}

// WriteZip writes an archive that unpacks to the folder.
func (d *Draft) WriteZip(w io.Writer) error {
	archive := zip.NewWriter(w)
	for _, name := range d.Files.Names() {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(d.Name, name), Modified: time.Now()})
		if err == nil {
			_, err = io.WriteString(file, d.Files[name])
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// Load returns the stored drafts that this version can read, the last used first.
func Load(s storage.Storage) (drafts []*Draft) {
	for _, key := range storage.Keys(s, prefix) {
		d := new(Draft)
		if storage.Read(s, key, d) && d.Format == Format && key == prefix+d.Name && len(d.Files) > 0 {
			d.stored, drafts = d.Files, append(drafts, d)
		}
	}
	slices.SortStableFunc(drafts, func(a, b *Draft) int { return cmp.Compare(b.Used, a.Used) })
	return drafts
}

// Stored reports whether a draft of this name is, perhaps by another tab or a later version.
func Stored(s storage.Storage, name string) bool { return s.Get(prefix+name) != "" }

// ChangedElsewhere reports whether another tab has stored other files under the draft's name.
func (d *Draft) ChangedElsewhere(s storage.Storage) bool {
	var stored Draft
	return storage.Read(s, prefix+d.Name, &stored) && !maps.Equal(stored.Files, d.stored)
}

// Save stores the draft, as the last used.
func (d *Draft) Save(s storage.Storage) error {
	d.Used = time.Now().UnixMilli()
	err := storage.Put(s, prefix+d.Name, d)
	if err == nil {
		d.stored = d.Files
	}
	return err
}

// Forget removes the draft from storage.
func (d *Draft) Forget(s storage.Storage) { s.Remove(prefix + d.Name) }
