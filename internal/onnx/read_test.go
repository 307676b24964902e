package onnx_test

import (
	"bytes"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const sample = `
	in x float16[batch,4]
	const axes [1,-2]
	weight w float16[4,1024]
	y,,z = com.microsoft.Op(x,,w) count=-3 scale=0.1 mode="tanh" perm=[0,2,1] factors=[0.5,1.5]
	value z int64[]
	out y float16[batch,1024]`

func read(folder onnxtest.Folder) (*onnx.File, error) {
	f, _ := folder.Open("m.onnx")
	return onnx.Read(f, folder.Open)
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	want := onnxtest.Model(sample)
	got, err := read(onnxtest.Folder{"m.onnx": want.Encode()})
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAConstantKeepsItsInfinities(t *testing.T) {
	m := onnxtest.Model("y = Constant() value_floats=[-1e99,0.5]\nout y")
	got, err := read(onnxtest.Folder{"m.onnx": m.Encode()})
	want := onnxtest.Tensor("", tensor.Float32, tensor.Shape{2}, math.Inf(-1), 0.5)
	if err != nil || !reflect.DeepEqual(got.Nodes[0].Attr("value").Tensor, &want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASparseWeightIsFilledWithZeros(t *testing.T) {
	const graphField, sparseField = 7, 15
	field := func(number protowire.Number, value []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), value)
	}
	with := func(shape tensor.Shape, indices ...float64) (*onnx.File, error) {
		values, places := onnxtest.Tensor("w", tensor.Uint8, tensor.Shape{2}, 7, 9), onnxtest.Tensor("", tensor.Int64, shape, indices...)
		sparse := slices.Concat(field(1, values.Encode()), field(2, places.Encode()), field(3, []byte{2, 3}))
		return read(onnxtest.Folder{"m.onnx": append(onnxtest.Model("out w").Encode(), field(graphField, field(sparseField, sparse))...)})
	}
	flat, errFlat := with(tensor.Shape{2}, 1, 5)
	byAxis, errByAxis := with(tensor.Shape{2, 2}, 0, 1, 1, 2)
	if errFlat != nil || errByAxis != nil || !reflect.DeepEqual(flat, byAxis) || !bytes.Equal(flat.Initializers[0].Data.Packed, []byte{0, 7, 0, 0, 0, 9}) {
		t.Errorf("got %+v, %v and %+v, %v", flat, errFlat, byAxis, errByAxis)
	}
	if _, err := with(tensor.Shape{2}, 1, 6); err == nil || !strings.Contains(err.Error(), "outside its shape") {
		t.Errorf("got %v", err)
	}
}

func TestGraphsNestOnlySoDeep(t *testing.T) {
	m := onnxtest.Model("out y")
	for range 40 {
		outer := onnxtest.Model("y = If(c)\nout y")
		outer.Nodes[0].Attrs, m = []onnx.Attr{{Name: "then_branch", Graph: m}}, outer
	}
	if _, err := read(onnxtest.Folder{"m.onnx": m.Encode()}); err == nil || !strings.Contains(err.Error(), "nest deeper") {
		t.Errorf("got %v", err)
	}
}

func TestLargeTensorsStayInTheirFiles(t *testing.T) {
	m := onnxtest.Model(sample)
	inline := onnxtest.Tensor("inline", tensor.Float32, tensor.Shape{1000}, make([]float64, 1000)...)
	copy(inline.Data.Packed, "here")
	m.Initializers = append(m.Initializers, inline)
	m.Initializers[1].Data = &gen.Spec{Kind: gen.File, Path: "m.data", At: 8}
	folder := onnxtest.Folder{"m.onnx": m.Encode(), "m.data": make([]byte, 8+8192)}
	got, err := read(folder)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []gen.Spec{{Kind: gen.File, Path: "m.data", At: 8}, {Kind: gen.File, Path: "m.onnx", At: bytes.Index(folder["m.onnx"], []byte("here"))}} {
		if data := got.Initializers[1+i].Data; !reflect.DeepEqual(*data, want) {
			t.Errorf("got %+v, want %+v", data, want)
		}
	}
}

func TestListedValuesAreRead(t *testing.T) {
	const dims, dataType, floatData, int32Data, int64Data = 0x08, 0x10, 0x22, 0x2a, 0x38
	for want, message := range map[string][]byte{
		"\x00\x00\x80\x3f":                 {dims, 1, dataType, 1, floatData, 4, 0, 0, 0x80, 0x3f},
		"\x00\x3c\x01\x00":                 {dims, 2, dataType, 10, int32Data, 3, 0x80, 0x78, 1}, // float16 as its bits
		"\x21\x03":                         {dims, 3, dataType, 21, int32Data, 2, 0x21, 3},       // uint4, two to an item
		"\x07\x00\x00\x00\x00\x00\x00\x00": {dataType, 7, int64Data, 7},                          // not packed
	} {
		f, _ := onnxtest.Folder{"t.pb": message}.Open("t.pb")
		if got, err := onnx.ReadTensor(f); err != nil || string(got.Data.Packed) != want {
			t.Errorf("%x gives %+v, %v", message, got.Data, err)
		}
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
	whole := onnxtest.Model(sample).Encode()
	short := onnxtest.Model(sample)
	short.Initializers[0].Shape = tensor.Shape{3}
	crowded := onnxtest.Model(sample)
	crowded.Nodes = make([]onnx.Node, onnx.MaxNodes+1)
	for want, folder := range map[string]onnxtest.Folder{
		"empty":                               {"m.onnx": {}},
		"not an ONNX model":                   {"m.onnx": []byte("<html>")},
		"Git LFS pointer, not the model":      {"m.onnx": []byte(pointer)},
		"GGUF":                                {"m.onnx": []byte("GGUF\x03\x00\x00\x00")},
		"damaged: byte":                       {"m.onnx": append([]byte{0x08, 1, 0x07}, whole...)},
		"has 16 bytes, but int64[3] needs 24": {"m.onnx": short.Encode()},
		"limit of 100000 nodes":               {"m.onnx": crowded.Encode()},
		"data file w is too short":            {"m.onnx": whole, "w": make([]byte, 8191)},
		"data file w is a Git LFS pointer":    {"m.onnx": whole, "w": []byte(pointer)},
	} {
		if _, err := read(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryTruncationIsCalledSo(t *testing.T) {
	m := onnxtest.Model(sample)
	delete(m.Opsets, "com.microsoft") // a file that ends between two of these is a whole one
	whole := m.Encode()
	for size := 1; size < len(whole); size++ {
		if _, err := read(onnxtest.Folder{"m.onnx": whole[:size]}); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("%d of %d bytes: %v", size, len(whole), err)
		}
	}
}
