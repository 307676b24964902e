package record

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/tensor/gen"
)

// Folder is a recording while it is written. It has another name until it is whole.
type Folder struct {
	// Dir is where its files are now.
	Dir   string
	final string
}

// NewFolder begins a recording in a place that must be free, or an empty folder.
func NewFolder(dir string) (*Folder, error) {
	final := disk.Absolute(dir)
	entries, err := os.ReadDir(final)
	if len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is there already, and no file is ever overwritten", dir)
	}
	f := &Folder{Dir: filepath.Join(filepath.Dir(final), "."+filepath.Base(final)+"-unfinished-"+rand.Text()[:8]), final: final}
	for _, part := range []string{recording.ShaderFolder, recording.DataFolder} {
		if err := os.MkdirAll(filepath.Join(f.Dir, part), 0o777); err != nil {
			f.Discard()
			return nil, f.cannotWrite(err)
		}
	}
	return f, nil
}

func (f *Folder) cannotWrite(err error) error {
	if _, ofFile := errors.AsType[*fs.PathError](err); ofFile {
		return fmt.Errorf("cannot write %s: %w", f.final, disk.Cause(err))
	}
	return err
}

// WriteFile writes a file of the recording.
func (f *Folder) WriteFile(name string, data []byte) error {
	return f.cannotWrite(os.WriteFile(filepath.Join(f.Dir, filepath.FromSlash(name)), data, 0o666))
}

// Store keeps contents under a name that follows from them, and so only once. The name is "" for zeros, which need no file.
func (f *Folder) Store(contents io.Reader) (name string, err error) {
	file, err := os.Create(filepath.Join(f.Dir, "next"))
	if err != nil {
		return "", f.cannotWrite(err)
	}
	hash, zeros := sha256.New(), zeroWatcher(true)
	_, err = io.Copy(io.MultiWriter(file, hash, &zeros), contents)
	if err = cmp.Or(err, file.Close()); err != nil || zeros {
		return "", f.cannotWrite(cmp.Or(err, os.Remove(file.Name())))
	}
	name = fmt.Sprintf("%s/%x.bin", recording.DataFolder, hash.Sum(nil)[:16])
	return name, f.cannotWrite(os.Rename(file.Name(), filepath.Join(f.Dir, filepath.FromSlash(name))))
}

// zeroWatcher stays true while all that is written to it is zero.
type zeroWatcher bool

func (z *zeroWatcher) Write(data []byte) (int, error) {
	*z = *z && bytes.Count(data, []byte{0}) == len(data)
	return len(data), nil
}

// AddWrites has a session find what each dispatch writes, and stores that.
func (f *Folder) AddWrites(ctx context.Context, s *runner.Session, r *recording.Recording) error {
	for next := 0; next < len(r.Commands); {
		traced, err := s.Trace(ctx, r, f.Dir, next)
		if err != nil {
			return fmt.Errorf("replaying the step: %w", err)
		}
		for _, one := range traced {
			for i := range one.Writes {
				w := &one.Writes[i]
				w.Data, err = f.Store(bytes.NewReader(one.Contents[i]))
				if err == nil && len(one.Masks[i]) > 0 {
					w.Mask, err = f.Store(bytes.NewReader(one.Masks[i]))
				}
				if err != nil {
					return err
				}
			}
			r.Commands[next].Writes = one.Writes
			next++
		}
	}
	return r.FindGroups(ReaderOf(f.Dir))
}

// ReaderOf reads the data files of the recording in a folder.
func ReaderOf(dir string) gen.Fetch {
	return func(name string, offset, n int) ([]byte, error) {
		return disk.ReadPart(filepath.Join(dir, filepath.FromSlash(name)), offset, n)
	}
}

// Finish writes the index, and gives the folder its name.
func (f *Folder) Finish(r *recording.Recording) error {
	index, err := r.Encode()
	if err == nil {
		err = f.WriteFile(recording.IndexFile, index)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(f.final) // an empty folder, if anything
	if err := os.Rename(f.Dir, f.final); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.final, errors.Unwrap(err))
	}
	f.Dir = f.final
	return nil
}

// Discard removes a folder that was not finished.
func (f *Folder) Discard() {
	if f.Dir != f.final {
		_ = os.RemoveAll(f.Dir) // what is left has no index, and so is no recording
	}
}
