package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/tensor/gen"
)

// dumper writes one browser's tensors for --dump, in DIR/OP/CASE/VARIANT.
type dumper struct {
	dir   string
	reads *disk.Reads
	// owners has the name that each path was given for, by the path in lower case, since many file systems ignore case.
	owners map[string]string
	// failure is the first dump that could not be written.
	failure error
}

// newDumper refuses a folder in which a case's dump would lie among the run's own inputs.
func newDumper(dir string, calls []*op.Call, reads *disk.Reads) (*dumper, error) {
	d := &dumper{dir: dir, reads: reads, owners: map[string]string{}}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("--dump: %w", err)
	}
	inputFolders := map[string]string{} // two levels above each input, as a case's folder is above its dump
	for _, input := range reads.Paths() {
		inputFolders[filepath.Dir(filepath.Dir(disk.Real(input)))] = input
	}
	for _, call := range calls {
		if input := inputFolders[disk.Real(d.folder(call.Case.Op, call.Case.Name))]; input != "" {
			return nil, fmt.Errorf("--dump %s: %s is an input of this run, and could be lost; give another folder", dir, input)
		}
	}
	return d, nil
}

func (d *dumper) folder(op, name string) string { return d.path(d.path(d.dir, op, ""), name, "") }

// unsafeInPath matches what could make a name a path, or what some system refuses in one.
var unsafeInPath = regexp.MustCompile(`^\.|\.$|[^\pL\pN_.=,+@-]`)

// path gives a name a file of its own in a folder. One that had to be changed, or whose file is taken, gets a hash of itself.
func (d *dumper) path(dir, name, suffix string) string {
	const longest = 200 // bytes; file systems allow 255
	safe, owner := unsafeInPath.ReplaceAllString(name, "_"), name+"/"+suffix
	path := filepath.Join(dir, safe+suffix)
	if safe != name || len(safe) > longest || cmp.Or(d.owners[strings.ToLower(path)], owner) != owner {
		safe = strings.ToValidUTF8(safe[:min(len(safe), longest)], "")
		path = filepath.Join(dir, fmt.Sprintf("%s~%.4x%s", safe, sha256.Sum256([]byte(owner)), suffix))
	}
	d.owners[strings.ToLower(path)] = owner
	return path
}

func (d *dumper) write(e *result.Entry, dump *protocol.Dump) error {
	dir := d.path(d.folder(e.Op, e.Case), e.Variant, "")
	err := os.MkdirAll(dir, 0o777)
	for _, t := range slices.Concat(dump.Inputs, dump.Results) {
		err = cmp.Or(err, d.writeFile(d.path(dir, t.Name, ".npy"), t))
	}
	for _, t := range dump.Expected {
		err = cmp.Or(err, d.writeFile(d.path(dir, t.Name, ".expected.npy"), t))
	}
	if err != nil && d.failure == nil {
		d.failure = exitError{statusFailed, fmt.Errorf("--dump: %w", err)}
	}
	return err
}

func (d *dumper) writeFile(path string, t casefile.Tensor) error {
	if err := d.reads.Spare(path); err != nil {
		return err
	}
	return disk.Write(path, func(w io.Writer) error { return writeTensor(w, t) })
}

func writeTensor(w io.Writer, t casefile.Tensor) error {
	files := gen.Files{Fetch: disk.ReadPart}
	err := datafile.WriteNPY(w, t.DType, t.Shape, t.Data.Elements(t.DType, t.Count(), files.Read))
	return cmp.Or(err, files.Err)
}
