package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/datafile"
)

// dumpFlag is --dump DIR.
type dumpFlag struct{ dir string }

// unsafeInPath matches what could make a name a path, or what some system refuses in one.
var unsafeInPath = regexp.MustCompile(`^\.|[^\pL\pN_.=,+@-]`)

func fileName(name string) string { return unsafeInPath.ReplaceAllString(name, "_") }

// write saves an entry's tensors in DIR/OP/CASE/VARIANT.
func (f *dumpFlag) write(e *result.Entry, d *protocol.Dump) error {
	dir := filepath.Join(f.dir, fileName(e.Op), fileName(e.Case), fileName(e.Variant))
	err := os.MkdirAll(dir, 0o777)
	for suffix, tensors := range map[string][]casefile.Tensor{".npy": append(d.Inputs, d.Results...), ".expected.npy": d.Expected} {
		for _, t := range tensors {
			err = cmp.Or(err, disk.Write(filepath.Join(dir, fileName(t.Name)+suffix), func(w io.Writer) error { return writeTensor(w, t) }))
		}
	}
	return err
}

func writeTensor(w io.Writer, t casefile.Tensor) error {
	var readErr error
	read := func(path string, offset, n int) []byte {
		data := make([]byte, n)
		file, err := os.Open(path)
		if err == nil {
			_, err = file.ReadAt(data, int64(offset))
			err = cmp.Or(err, file.Close())
		}
		readErr = cmp.Or(readErr, err)
		return data
	}
	err := datafile.WriteNPY(w, t.DType, t.Shape, t.Data.Elements(t.DType, t.Count(), read))
	return cmp.Or(err, readErr)
}
