// Package draft is a kernel folder that is edited in the page: how it is stored, downloaded and carried in a link.
package draft

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/page/storage"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Format is the version of a draft, in storage and in a link. One of a later version is left as it is.
const Format = 1

const prefix = "wgslbench.draft."

// Draft is a folder of text files, and the data that they name.
type Draft struct {
	Format int `json:"format"`
	// Name is the folder's, and tells the draft from all others.
	Name  string `json:"name"`
	Files Files  `json:"files"`
	// Data has the files that are no text, by their paths. Like Files, it is never changed in place.
	Data map[string][]byte `json:"data,omitempty"`
	// Attached are data files that stay where they are, and so last only until the page is left.
	Attached map[string]workspace.DataFile `json:"-"`
	// Case is the OP/NAME that attempts take, or AllCases. If there is no such case, they take the first.
	Case string `json:"case,omitempty"`
	// Shown is the file that the editor has open. If there is no such file, it opens the first.
	Shown string `json:"shown,omitempty"`
	// Paste is set if the draft began as a pasted shader. It is never changed in place.
	Paste *scaffold.Paste `json:"paste,omitempty"`
	// Used is when it was last shown or changed, in Unix milliseconds.
	Used int64 `json:"used,omitempty"`

	// stored is what this tab last read or wrote.
	stored Files
}

// AllCases stands for all of a draft's own cases.
const AllCases = "*"

// Files are texts by their paths. They are never changed in place, so that an attempt can keep them.
type Files map[string]string

// New makes a draft of a folder's files.
func New(name string, files map[string][]byte) *Draft {
	d := &Draft{Format: Format, Name: FolderName(name), Files: Files{}, Data: map[string][]byte{}}
	for file, data := range files {
		if kind := filekind.ByName(file); kind == filekind.Unknown || kind == filekind.Shader {
			d.Files[file] = string(jsondoc.Decode(data)) // the editor has only plain line ends
		} else {
			d.Data[file] = data
		}
	}
	return d
}

// MaxNameLength leaves room in a path for the folder's files.
const MaxNameLength = 100

// FolderName is as near to a name as a folder's can be.
func FolderName(name string) string {
	name = notInNames.ReplaceAllString(path.Base(name), "")
	// A command would take a leading dash for a flag, and Windows drops a final dot.
	name = strings.TrimRight(strings.TrimLeft(name[:min(len(name), MaxNameLength)], ".-"), ".")
	return cmp.Or(name, "my-kernel")
}

// TakeOver takes the case, and any data and paste, of a newer draft with the same texts.
func (d *Draft) TakeOver(newer *Draft) {
	d.Case, d.Paste = newer.Case, cmp.Or(newer.Paste, d.Paste)
	if len(newer.Data)+len(newer.Attached) > 0 {
		d.Data, d.Attached = newer.Data, newer.Attached
	}
}

var (
	notInNames = regexp.MustCompile(`[^\w.-]`)
	filePath   = regexp.MustCompile(`^\w[\w .-]*(/\w[\w .-]*)*$`)
)

// CheckPath refuses a file's name that could not be unpacked safely everywhere.
func CheckPath(name string) error {
	if !fs.ValidPath(name) || !filePath.MatchString(name) {
		return fmt.Errorf("%.80q cannot be a file's name: use letters, digits, dots and dashes, as in part.wgsl", name)
	}
	return nil
}

// CheckNewFile also refuses a name that could not be unpacked beside the draft's files, on a disk that ignores case.
func (d *Draft) CheckNewFile(name string) error {
	wanted := strings.ToLower(name) + "/"
	for _, other := range slices.Concat(d.Files.Names(), slices.Sorted(maps.Keys(d.Data)), slices.Sorted(maps.Keys(d.Attached))) {
		if taken := strings.ToLower(other) + "/"; strings.HasPrefix(wanted, taken) || strings.HasPrefix(taken, wanted) {
			return fmt.Errorf("there is a file called %s already", other)
		}
	}
	return CheckPath(name)
}

// With returns the files with one added or replaced.
func (f Files) With(name, text string) Files { return lists.Union(f, Files{name: text}) }

// Without returns the files less one.
func (f Files) Without(name string) Files {
	changed := maps.Clone(f)
	delete(changed, name)
	return changed
}

// Names lists the shaders of the manifest's steps in its order, then the manifest, the cases, and the rest.
func (f Files) Names() []string {
	shaders := lists.Map(stepShader.FindAllStringSubmatch(f[manifest.FileName], -1), func(match []string) string { return match[1] })
	names := slices.Sorted(maps.Keys(f))
	order := lists.Distinct(shaders, []string{manifest.FileName, "cases.json"}, names)
	return lists.Filter(order, func(name string) bool { return slices.Contains(names, name) })
}

// stepShader also works on a manifest that is half typed.
var stepShader = regexp.MustCompile(`"shader"\s*:\s*"([^"]+)"`)

// Load returns the stored drafts that this version can read, the last used first.
func Load(s storage.Storage) (drafts []*Draft) {
	for _, name := range storage.Names(s, prefix) {
		d := new(Draft)
		if storage.Read(s, prefix+name, d) && d.Format == Format && d.Name == name && len(d.Files) > 0 {
			d.stored, drafts = d.Files, append(drafts, d)
		}
	}
	slices.SortStableFunc(drafts, func(a, b *Draft) int { return cmp.Compare(b.Used, a.Used) })
	return drafts
}

// Stored reports whether a draft of this name is, perhaps by another tab or a later version.
func Stored(s storage.Storage, name string) bool { return s.Get(prefix+name) != "" }

// CatchUp reports whether another tab has stored other files under the draft's name.
// It takes those on, unless this tab has changes too, which is a conflict.
func (d *Draft) CatchUp(s storage.Storage) (changed, conflict bool) {
	var newer Draft
	if !storage.Read(s, prefix+d.Name, &newer) || maps.Equal(newer.Files, d.stored) {
		return false, false
	}
	if !maps.Equal(d.Files, d.stored) || newer.Format != Format || len(newer.Files) == 0 {
		return true, true
	}
	d.Files, d.stored, d.Paste = newer.Files, newer.Files, newer.Paste
	d.Keep(newer.Data)
	return true, false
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

// Rename stores the draft under another name. It changes nothing if that fails.
func (d *Draft) Rename(s storage.Storage, name string) error {
	old := *d
	d.Name = name
	if err := d.Save(s); err != nil {
		d.Name = old.Name
		return err
	}
	old.Forget(s)
	return nil
}

// Forget removes the draft from storage.
func (d *Draft) Forget(s storage.Storage) { s.Remove(prefix + d.Name) }
