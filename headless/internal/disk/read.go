package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
)

// ReadLimited reads a JSON file, or enough of it to show that it is over the size limit.
func ReadLimited(path string) ([]byte, error) { return ReadAtMost(path, jsondoc.MaxBytes+1) }

// ReadAtMost reads the start of a file, or of a pipe.
func ReadAtMost(path string, bytes int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	return io.ReadAll(io.LimitReader(f, bytes))
}

// ReadPart is a gen.Fetch.
func ReadPart(path string, offset, n int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	data := make([]byte, n)
	_, err = f.ReadAt(data, int64(offset))
	return data, err
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// KindOf says what a path holds. Anything but a readable file is of unknown kind.
func KindOf(path string) filekind.Kind {
	if !IsFile(path) {
		return filekind.Unknown
	}
	if kind := filekind.ByName(path); kind != filekind.Unknown {
		return kind
	}
	data, _ := ReadLimited(path)
	return filekind.ByContents(path, data)
}

// Cause drops the operation and the path from a file system's error.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
