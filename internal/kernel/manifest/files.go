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

// OutsideFS is a folder whose manifest may name files outside it.
type OutsideFS interface {
	fs.FS
	// ReadOutside reads a file whose name begins with "../".
	ReadOutside(name string) ([]byte, error)
}

// ReadLimited reads a file of a kernel. It refuses one that is too large, or that could have no end.
func ReadLimited(files fs.FS, name string) ([]byte, error) {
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
	data, err := io.ReadAll(io.LimitReader(f, MaxBytes+1))
	if len(data) > MaxBytes {
		return data, fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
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

// ReadFile reads a file from the variant's folder, or else from those that all kernels share.
func (v *Variant) ReadFile(name string) (File, error) {
	name = path.Clean(name)
	f := File{Name: name, Path: path.Join(v.Dir, name)}
	var err error
	outside, mayLeave := v.Files.(OutsideFS)
	switch {
	case path.IsAbs(name):
		return f, fmt.Errorf("%q must be a path from the manifest's folder", name)
	case !strings.HasPrefix(name, "../"):
		f.Data, err = ReadLimited(v.Files, name)
	case mayLeave:
		f.Data, err = outside.ReadOutside(name)
	default:
		return f, fmt.Errorf("%q is outside the manifest's folder; --allow-outside permits that", name)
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
		return f, fmt.Errorf("cannot read %s: %w", f.Path, err)
	}
	return f, nil
}

// ReadIncluded looks for a file beside the one that includes it, and then as ReadFile does.
func (v *Variant) ReadIncluded(from File, name string) (File, error) {
	if from.Shared {
		return v.ReadFile(name)
	}
	beside, err := v.ReadFile(path.Join(path.Dir(from.Name), name))
	if errors.Is(err, fs.ErrNotExist) {
		return v.ReadFile(name)
	}
	return beside, err
}

// shader checks that a step's file can be read.
func (v *Variant) shader(node jsondoc.Node) string {
	name := path.Clean(node.Required().Text())
	if !node.IsText() || v.reading.shaders[name] {
		return name
	}
	_, err := v.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) && fs.ValidPath(name) {
		present, _ := fs.Glob(v.Files, "*.wgsl") // the pattern is valid
		node.Errorf("cannot read %q beside the manifest%s", name, spell.Hint(name, present))
	} else if err != nil {
		node.Errorf("%v", err)
	}
	v.reading.shaders[name] = true
	return name
}
