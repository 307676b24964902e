package datafile

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
)

// refuseHeader keeps the header of another kind of file from being read as raw elements. An offset may pass over it.
func refuseHeader(f File, offset int) error {
	const shortestHeader = 10
	if f.Size < shortestHeader {
		return nil
	}
	head, err := readHeader(f, 0, shortestHeader)
	switch {
	case err != nil:
		return err
	case bytes.HasPrefix(head, []byte("\x93NUMPY")):
		if found, err := npyHeader(f); offset == 0 || err == nil && offset < found.at {
			return errors.New(`this is a NumPy file, whose header would be read as elements; give "kind": "npy"`)
		}
	case offset > 0:
	case bytes.HasSuffix(head, []byte("\x00\x00\x00\x00{\"")):
		return errors.New(`this is a safetensors file, whose header would be read as elements; give "kind": "safetensors"`)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return errors.New("this is a ZIP archive, as .npz and PyTorch files are; save the tensor with numpy.save")
	case bytes.HasPrefix(head, []byte("GGUF")), strings.EqualFold(filepath.Ext(f.Path), ".pb"):
		return errors.New(`this file's header would be read as elements; give the "offset" of the tensor's first byte`)
	}
	return nil
}
