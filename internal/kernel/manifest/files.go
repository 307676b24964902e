package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/kernels"
)

// MaxBytes is the most that any one file of a kernel may have. So may all that the variants of a manifest include.
const MaxBytes = 4 << 20

// Folder is a tree of kernels' files, or after Sub one folder within that.
type Folder struct {
	Dir   string // shown in messages
	Files fs.FS  // the whole tree
	// ReadOutside, if set, lets a manifest name files outside its own folder. It reads
	// those that are outside the tree too, by a path from its root that begins with "../".
	ReadOutside func(name string) ([]byte, error)

	within string // the path in Files
}

// Sub gives a folder within this one.
func (f Folder) Sub(dir string) Folder {
	f.Dir, f.within = path.Join(f.Dir, dir), path.Join(f.within, dir)
	return f
}

// ReadLimited reads a file of a kernel. It refuses one that is too large, or that could have no end.
func ReadLimited(files fs.FS, name string) ([]byte, error) { return readUpTo(files, name, MaxBytes) }

func readUpTo(files fs.FS, name string, limit int) ([]byte, error) {
	info, err := fs.Stat(files, name) // opening a pipe would wait
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)+1))
	if len(data) > limit {
		return data, fmt.Errorf("it is larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

// File is a shader, or a file that a shader or a variant includes.
type File struct {
	// Name is what it was asked for by, and Path is what messages call it.
	Name, Path string
	Data       []byte
	// Shared says that it is one of those that come with wgslbench.
	Shared bool
}

// Text decodes the file.
func (f File) Text() string { return strings.ReplaceAll(string(jsondoc.Decode(f.Data)), "\ufeff", "") }

// ReadFile reads a file from the folder, or else from those that all kernels share.
func (f Folder) ReadFile(name string) (file File, err error) {
	name = path.Clean(name)
	file = File{Name: name, Path: path.Join(f.Dir, name)}
	switch inTree := path.Join(f.within, name); {
	case path.IsAbs(name):
		return file, fmt.Errorf("%q must be a path from the manifest's folder", name)
	case !fs.ValidPath(name) && f.ReadOutside == nil:
		return file, fmt.Errorf("%q is outside the manifest's folder; --allow-outside permits that", name)
	case fs.ValidPath(inTree):
		file.Data, err = ReadLimited(f.Files, inTree)
	default:
		file.Data, err = f.ReadOutside(inTree)
	}
	if errors.Is(err, fs.ErrNotExist) && fs.ValidPath(name) {
		if data, err := fs.ReadFile(kernels.Files, path.Join("common", name)); err == nil {
			return File{Name: name, Path: path.Join("kernels/common", name), Data: data, Shared: true}, nil
		}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return file, fmt.Errorf("cannot read %s: %w", file.Path, err)
	}
	return file, nil
}

// ReadIncluded looks for a file beside the one that includes it, and then as ReadFile does.
func (f Folder) ReadIncluded(from File, name string) (File, error) {
	if from.Shared {
		return f.ReadFile(name)
	}
	beside, err := f.ReadFile(path.Join(path.Dir(from.Name), name))
	if errors.Is(err, fs.ErrNotExist) {
		return f.ReadFile(name)
	}
	return beside, err
}

// missing is the error for a file that a manifest names. It suggests one of those that match a pattern.
func (f Folder) missing(name, pattern string) error {
	own, _ := fs.Sub(f.Files, path.Clean(f.within)) // the path is valid, and so is the pattern
	present, _ := fs.Glob(own, pattern)
	return fmt.Errorf("cannot read %q beside the manifest%s", name, spell.Hint(name, present))
}

// shader checks that a step's file can be read.
func (v *Variant) shader(node jsondoc.Node) string {
	name := path.Clean(node.Required().Text())
	if !node.IsText() || v.reading.shaders[name] {
		return name
	}
	_, err := v.Home.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && fs.ValidPath(name) {
		err = v.Home.missing(name, "*.wgsl")
	}
	if err != nil {
		node.Errorf("%v", err)
	}
	v.reading.shaders[name] = true
	return name
}
