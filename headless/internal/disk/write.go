package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Writable says why Write would fail for a path, so that it can be refused before a long run.
func Writable(path string) error {
	target, info := resolve(path)
	var err error
	switch _, unreachable := os.Stat(path); {
	case info == nil && !errors.Is(unreachable, fs.ErrNotExist):
		err = unreachable
	case info != nil && info.IsDir():
		err = errors.New("it is a folder")
	case info != nil && !info.Mode().IsRegular():
	case info != nil && info.Mode().Perm()&0o222 == 0:
		err = errors.New("it is read-only")
	default:
		var f *os.File
		if f, err = createBeside(target); err == nil {
			err = errors.Join(f.Close(), os.Remove(f.Name()))
		}
	}
	return cannotWrite(path, err)
}

// Write replaces a file at once: a reader sees the old contents or the new, whatever happens meanwhile.
func Write(path string, write func(io.Writer) error) error {
	target, info := resolve(path)
	if info != nil && !info.Mode().IsRegular() { // a device or a pipe cannot be replaced
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(write(f), f.Close())
		}
		return cannotWrite(path, err)
	}
	f, err := createBeside(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	if info != nil {
		_ = f.Chmod(info.Mode().Perm()) // not every file system has modes
	}
	if err = errors.Join(write(f), f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), target)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first error is the one to report
	}
	return cannotWrite(path, err)
}

// resolve follows links, so that their target is replaced and not they. Info is nil if there is no such file.
func resolve(path string) (target string, info fs.FileInfo) {
	info, _ = os.Stat(path)
	target, _ = filepath.EvalSymlinks(path)
	return cmp.Or(target, path), info
}

func createBeside(path string) (*os.File, error) {
	dir, _ := filepath.Split(path)
	return os.OpenFile(dir+".wgslbench-"+rand.Text()[:8], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func cannotWrite(path string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

// Exclusively runs a change to a file while no other wgslbench of this user runs one.
// The lock lies in the temporary folder, so that none is left among the user's files.
func Exclusively(change func() error) error {
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("wgslbench-%d.lock", os.Getuid())))
	if err := lock.Lock(); err != nil {
		return err
	}
	return errors.Join(change(), lock.Unlock())
}
