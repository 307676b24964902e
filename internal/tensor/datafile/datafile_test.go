package datafile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/wgslbench/internal/tensor"
)

const (
	npyHead    = "{'descr': '<f2', 'fortran_order': False, 'shape': (2, 3), }\n"
	stHead     = `{"__metadata__": {"a": "b"}, "weight": {"dtype": "F16", "shape": [2, 3], "data_offsets": [4, 16]}}`
	lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
	payload    = "twelve bytes"
)

func npy(header string) string {
	return "\x93NUMPY\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(header)))) + header + payload
}

func safetensors(header string) string {
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + "skip" + payload
}

func find(kind, contents string, offset int) (int, error) {
	open := func(path string) (File, error) {
		return File{ReaderAt: strings.NewReader(contents), Closer: io.NopCloser(nil), Size: len(contents), Path: path}, nil
	}
	_, at, err := Locate(open, "file", Want{Kind: kind, DType: tensor.Float16, Shape: tensor.Shape{2, 3}, Tensor: "weight", Offset: offset})
	return at, err
}

func TestLocate(t *testing.T) {
	for _, c := range []struct{ kind, contents string }{
		{NPY, npy(npyHead)},
		{NPY, "\x93NUMPY\x02\x00" + string(binary.LittleEndian.AppendUint32(nil, uint32(len(npyHead)))) + npyHead + payload},
		{Safetensors, safetensors(stHead)},
		{Raw, "abc" + payload},
	} {
		if at, err := find(c.kind, c.contents, 3); err != nil || c.contents[at:] != payload {
			t.Errorf("%s: offset %d, %v", c.kind, at, err)
		}
		for n := range len(c.contents) {
			if _, err := find(c.kind, c.contents[:n], 3); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Errorf("%s cut to %d bytes: %v", c.kind, n, err)
			}
		}
	}
}

func TestWrongFiles(t *testing.T) {
	npyWith := func(old, replacement string) string { return npy(strings.Replace(npyHead, old, replacement, 1)) }
	stWith := func(old, replacement string) string { return safetensors(strings.Replace(stHead, old, replacement, 1)) }
	for _, c := range []struct{ kind, contents, want string }{
		{NPY, safetensors(stHead), "not a .npy file"},
		{NPY, npyWith("<f2", "<i2"), "holds int16, but the case says float16"},
		{NPY, npyWith("<f2", ">f2"), "big-endian"},
		{NPY, npyWith("<f2", "<c8"), "not supported"},
		{NPY, npyWith("False", "True"), "Fortran order"},
		{NPY, npyWith("2, 3", "3, 2"), "holds shape [3, 2], but the case says [2, 3]"},
		{NPY, npyWith("'<f2'", "[('a', '<f2')]"), "plain array"},
		{Safetensors, npy(npyHead), "not of this kind"},
		{Safetensors, stWith("weight", "weights"), `did you mean "weights"`},
		{Safetensors, stWith("F16", "BF16"), "not supported"},
		{Safetensors, stWith("[4, 16]", "[4, 15]"), "do not match"},
		{Safetensors, stWith("[4, 16]", "[9223372036854775790, 9223372036854775802]"), "truncated"},
		{Safetensors, stWith("[2, 3]", `"big"`), "damaged"},
		{Raw, "abc" + payload, "negative"},
		{Safetensors, lfsPointer, "Git LFS pointer"},
		{NPY, lfsPointer, "Git LFS pointer"},
		{Raw, lfsPointer, "Git LFS pointer"},
	} {
		if _, err := find(c.kind, c.contents, -1); err == nil || !strings.HasPrefix(err.Error(), "file: ") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAShardedIndexIsFollowed(t *testing.T) {
	files := map[string]string{
		"m/model.safetensors.index.json": `{"weight_map": {"weight": "2.safetensors", "bias": "1.safetensors", "lost": "3.safetensors"}}`,
		"m/1.safetensors":                lfsPointer,
		"m/2.safetensors":                safetensors(stHead),
	}
	open := func(path string) (File, error) {
		if files[path] == "" {
			return File{}, errors.New(path + " is missing")
		}
		return File{ReaderAt: strings.NewReader(files[path]), Closer: io.NopCloser(nil), Size: len(files[path]), Path: path}, nil
	}
	for name, want := range map[string]string{
		"weight": payload, "bias": "m/1.safetensors: this is a Git LFS pointer", "lost": "m/3.safetensors is missing", "wieght": `did you mean "weight"`,
	} {
		path, at, err := Locate(open, "m/model.safetensors.index.json", Want{Kind: Safetensors, DType: tensor.Float16, Shape: tensor.Shape{2, 3}, Tensor: name})
		if got := fmt.Sprint(err, files[path][at:]); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzLocate(f *testing.F) {
	f.Add(npy(npyHead))
	f.Add(safetensors(stHead))
	f.Fuzz(func(t *testing.T, contents string) {
		for _, kind := range []string{NPY, Safetensors} {
			if at, err := find(kind, contents, 0); err == nil && (at < 0 || at > len(contents)-len(payload)) {
				t.Errorf("%s: offset %d is not within the %d bytes", kind, at, len(contents))
			}
		}
	})
}
