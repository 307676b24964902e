// Package onnxtest writes small ONNX models for tests, from lines such as these:
//
//	in x float32[batch,4]
//	weight w float32[4,4]
//	const shape [2,-1]
//	y,z = com.microsoft.Op(x,,w) axis=1 mode="tanh" perm=[0,2,1]
//	out y float32[batch,4]
//
// A weight has no data, a constant is a list of int64 or a single one, and "value" declares a tensor between nodes.
package onnxtest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Model parses a model's text, and panics on a mistake in it.
func Model(text string) *onnx.File {
	f := &onnx.File{Opsets: map[string]int{op.ONNXDomain: 21, op.MicrosoftDomain: 1}}
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0:
		case words[1] == "=":
			f.Nodes = append(f.Nodes, node(words))
		case words[0] == "in":
			f.Inputs = append(f.Inputs, declared(words[1:]))
		case words[0] == "out":
			f.Outputs = append(f.Outputs, declared(words[1:]))
		case words[0] == "value":
			f.Values = append(f.Values, declared(words[1:]))
		case words[0] == "const":
			f.Initializers = append(f.Initializers, constant(words[1], parse(words[2])))
		default:
			v := declared(words[1:])
			t := onnx.Tensor{Name: v.Name, DType: v.DType}
			for _, d := range v.Dims {
				t.Shape = append(t.Shape, d.Size)
			}
			f.Initializers = append(f.Initializers, t)
		}
	}
	return f
}

func parse(text string) (v formula.Value) {
	if err := v.UnmarshalJSON([]byte(text)); err != nil {
		panic(err)
	}
	return v
}

func node(words []string) onnx.Node {
	name, inputs, _ := strings.Cut(strings.TrimSuffix(words[2], ")"), "(")
	n := onnx.Node{Outputs: strings.Split(words[0], ","), Inputs: strings.Split(inputs, ",")}
	n.Domain, n.Op = op.SplitName(name)
	if n.Domain == "" {
		n.Domain = op.ONNXDomain
	}
	for _, word := range words[3:] {
		name, value, _ := strings.Cut(word, "=")
		n.Attrs = append(n.Attrs, onnx.Attr{Name: name, Value: parse(value), Float: strings.Contains(value, ".")})
	}
	return n
}

func declared(words []string) onnx.Value {
	v := onnx.Value{Name: words[0], DType: tensor.Float32}
	if len(words) == 1 {
		return v
	}
	dtype, dims, _ := strings.Cut(strings.TrimSuffix(words[1], "]"), "[")
	v.DType, _ = tensor.ParseDType(dtype)
	v.Dims = []onnx.Dim{}
	for dim := range strings.FieldsFuncSeq(dims, func(r rune) bool { return r == ',' }) {
		if size, err := strconv.Atoi(dim); err == nil {
			v.Dims = append(v.Dims, onnx.Dim{Size: size})
		} else {
			v.Dims = append(v.Dims, onnx.Dim{Size: -1, Name: dim})
		}
	}
	return v
}

func constant(name string, value formula.Value) onnx.Tensor {
	if value.Kind != formula.List {
		return Tensor(name, tensor.Int64, nil, value.Num)
	}
	numbers := lists.Map(value.Items, func(item formula.Value) float64 { return item.Num })
	return Tensor(name, tensor.Int64, tensor.Shape{len(numbers)}, numbers...)
}

// Tensor lists a tensor's values.
func Tensor(name string, dtype tensor.DType, shape tensor.Shape, values ...float64) onnx.Tensor {
	data := gen.Listed(dtype, len(values), func(i int) uint64 { return dtype.Encode(values[i]) })
	return onnx.Tensor{Name: name, DType: dtype, Shape: shape, Data: data}
}

// Folder is files in memory, by name.
type Folder map[string][]byte

// Open is a datafile.Open.
func (f Folder) Open(name string) (datafile.File, error) {
	data, ok := f[name]
	if !ok {
		return datafile.File{}, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return datafile.InMemory(name, data), nil
}

// Write saves the files under a folder on disk, and returns that.
func (f Folder) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// AddTest adds a test folder with one data set, whose tensors are the model's inputs and then its outputs.
func (f Folder) AddTest(folder string, model *onnx.File, tensors ...onnx.Tensor) {
	f[folder+"/model.onnx"] = model.Encode()
	for i, t := range tensors {
		name := fmt.Sprintf("input_%d.pb", i)
		if i >= len(model.Inputs) {
			name = fmt.Sprintf("output_%d.pb", i-len(model.Inputs))
		}
		f[folder+"/test_data_set_0/"+name] = t.Encode()
	}
}
