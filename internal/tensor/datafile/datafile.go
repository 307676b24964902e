// Package datafile finds a tensor's bytes in a .npy, safetensors or raw file.
// It reads headers only: the bytes themselves are streamed to the GPU later.
package datafile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/wgslbench/internal/tensor"
)

// The kinds of file, as a case spells them.
const (
	NPY         = "npy"
	Safetensors = "safetensors"
	Raw         = "raw"
)

// File is an open data file.
type File struct {
	io.ReaderAt
	io.Closer
	Size int
	// Path is where the file can be found again, from any folder.
	Path string
}

// InMemory is a file whose contents have been read.
func InMemory(path string, data []byte) File {
	return File{ReaderAt: bytes.NewReader(data), Closer: io.NopCloser(nil), Size: len(data), Path: path}
}

// Open opens the file that a case names.
type Open func(path string) (File, error)

// Want is what a case says of a file.
type Want struct {
	Kind   string
	DType  tensor.DType
	Shape  tensor.Shape
	Tensor string // the name within a safetensors file
	Offset int    // the first byte of a raw file
}

// stored is what a header says of a tensor.
type stored struct {
	dtype tensor.DType
	shape tensor.Shape
	at    int
}

// Locate checks that the file holds the wanted tensor, and gives the offset of its first byte.
func Locate(open Open, path string, want Want) (resolved string, at int, err error) {
	if open == nil {
		return "", 0, fmt.Errorf("%s: data files cannot be read from here", path)
	}
	f, err := openData(open, path)
	if err != nil {
		return "", 0, err
	}
	if want.Kind == Safetensors && strings.HasSuffix(strings.ToLower(path), ".json") {
		if f, path, err = openShard(open, f, path, want.Tensor); err != nil {
			return "", 0, err
		}
	}
	defer func() { _ = f.Close() }() // nothing was written
	if at, err = locate(f, want); err != nil {
		return "", 0, fmt.Errorf("%s: %w", path, err)
	}
	return f.Path, at, nil
}

func openData(open Open, path string) (File, error) {
	const shortestPointer, longestPointer = 50, 1024 // no other file is read here, since in the page each read is a request
	f, err := open(path)
	if err != nil || f.Size < shortestPointer || f.Size > longestPointer {
		return f, err
	}
	if head, _ := readHeader(f, 0, shortestPointer); IsLFSPointer(head) {
		_ = f.Close() // nothing was written
		return File{}, fmt.Errorf("%s: this is a Git LFS pointer, and not the file itself; `git lfs pull` fetches that", path)
	}
	return f, nil
}

// IsLFSPointer knows the start of the few lines that stand in a clone for a large file, until Git LFS fetches it.
func IsLFSPointer(head []byte) bool { return bytes.HasPrefix(head, []byte("version https://git-lfs")) }

func locate(f File, want Want) (at int, err error) {
	found := stored{want.DType, want.Shape, want.Offset}
	switch want.Kind {
	case NPY:
		found, err = npyHeader(f)
	case Safetensors:
		found, err = safetensorsHeader(f, want.Tensor)
	case Raw:
		err = refuseHeader(f, want.Offset)
	}
	need := want.DType.Bytes(want.Shape.Count())
	switch {
	case err != nil:
		return 0, err
	case found.at < 0:
		return 0, errors.New("the offset is negative")
	case found.dtype != want.DType:
		return 0, fmt.Errorf("holds %s, but the case says %s", found.dtype, want.DType)
	case !slices.Equal(found.shape, want.Shape):
		return 0, fmt.Errorf("holds shape %s, but the case says %s", found.shape, want.Shape)
	case need > f.Size-found.at:
		return 0, fmt.Errorf("truncated: the tensor needs %d bytes from offset %d, but the file has %d", need, found.at, f.Size)
	}
	return found.at, nil
}

func readHeader(f File, at int, n uint64) ([]byte, error) {
	const longest = 64 << 20
	if n > longest {
		return nil, errors.New("not of this kind: its header would be too long")
	}
	if at+int(n) > f.Size {
		return nil, fmt.Errorf("truncated: the header needs %d bytes, but the file has %d", at+int(n), f.Size)
	}
	header := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(f, int64(at), int64(n)), header)
	return header, err
}
