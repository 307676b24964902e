package disk

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.com/wgslbench/internal/kernel/library"
)

// Tree is a folder in which a link to a folder is a folder, so that a walk goes through it.
type Tree struct {
	Dir string
	// Opened, if set, is told the path of each file that is read.
	Opened func(path string)
}

// Open implements fs.FS.
func (t Tree) Open(name string) (fs.File, error) {
	f, err := os.DirFS(t.Dir).Open(name)
	if err == nil && t.Opened != nil {
		if info, err := f.Stat(); err == nil && !info.IsDir() {
			t.Opened(filepath.Join(t.Dir, name))
		}
	}
	return f, err
}

// Stat implements fs.StatFS, so that a look at a file does not count as reading it.
func (t Tree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(os.DirFS(t.Dir), name) }

// ReadDir implements fs.ReadDirFS. It leaves out the links that would bring a walk to a folder twice.
func (t Tree) ReadDir(name string) (entries []fs.DirEntry, err error) {
	all, err := fs.ReadDir(os.DirFS(t.Dir), name)
	for _, entry := range all {
		if entry.Type()&fs.ModeSymlink != 0 {
			link := path.Join(name, entry.Name())
			if target, err := t.Stat(link); err == nil && target.IsDir() {
				if t.leadsBack(link) {
					continue
				}
				entry = fs.FileInfoToDirEntry(target)
			}
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// VisibleFiles lists the files at any depth, but for hidden ones, those of npm, and what cannot be read.
func (t Tree) VisibleFiles() (names []string) {
	_ = fs.WalkDir(t, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case entry.IsDir() && !library.IsSearched(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), "."):
			names = append(names, name)
		}
		return nil
	})
	return names
}

// leadsBack reports whether a link's target lies in, or around, a folder on the way to it.
func (t Tree) leadsBack(link string) bool {
	target := Real(filepath.Join(t.Dir, link))
	for link != "." {
		link = path.Dir(link)
		passed := Real(filepath.Join(t.Dir, link))
		if inside(passed, target) || inside(target, passed) {
			return true
		}
	}
	return false
}

// Absolute gives a path from the root.
func Absolute(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path // without a working folder, opening it will say so
	}
	return absolute
}

// Real is Absolute, with the links followed if the path exists.
func Real(path string) string {
	resolved, _ := filepath.EvalSymlinks(Absolute(path))
	return cmp.Or(resolved, Absolute(path))
}

// Within reports whether a path leads to a folder or to something in it.
func Within(dir, path string) bool { return inside(Real(dir), Real(path)) }

// Reaches reports whether a search of a path, which may be a file, has come to a file or would.
func Reaches(searched, file string) bool {
	return inside(filepath.Clean(searched), filepath.Clean(file)) || inside(Real(searched), identity(file)) || identity(searched) == identity(file)
}

// identity is equal for the paths of one file. A link to a file is a file of its own, since its folder gives it its meaning.
func identity(file string) string {
	return filepath.Join(Real(filepath.Dir(file)), filepath.Base(file))
}

func inside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
