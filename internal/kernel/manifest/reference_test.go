package manifest

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/jsondoc"
)

func TestReferences(t *testing.T) {
	model := func(inputs int, weights ...onnx.Tensor) *fstest.MapFile {
		f := onnx.File{Opsets: map[string]int{op.ONNXDomain: 18}, Initializers: weights, Outputs: []onnx.Value{{Name: "out"}}}
		for i := range inputs {
			f.Inputs = append(f.Inputs, onnx.Value{Name: fmt.Sprint("in", i), DType: tensor.Float32})
		}
		return &fstest.MapFile{Data: f.Encode()}
	}
	external := func(path string) onnx.Tensor { return onnx.Tensor{Name: path, DType: tensor.Float32} }
	files := fstest.MapFS{
		"main.wgsl": {}, "one.onnx": model(1), "two.onnx": model(2), "text.onnx": {Data: []byte("no model")},
		"sub/weights.onnx": model(1, external("data")), "sub/data": {Data: make([]byte, 4)},
		"lost.onnx": model(1, external("data")), "outside.onnx": model(1, external("../data")),
		"pipe.onnx": {Mode: fs.ModeNamedPipe},
	}
	for fields, want := range map[string]string{
		`"reference": "ai.onnx.Relu", "opset": 14`: "",
		`"reference": "./one.onnx"`:                "",
		`"reference": "sub/weights.onnx"`:          "",
		`"reference": "two.onnx"`:                  "the model has 2 and 1, and the operator 1 and 1",
		`"reference": "on.onnx"`:                   `did you mean "one.onnx"`,
		`"reference": "text.onnx"`:                 "text.onnx: ",
		`"reference": "pipe.onnx"`:                 "not a regular file",
		`"reference": "lost.onnx"`:                 `cannot read "data"`,
		`"reference": "../one.onnx"`:               "outside the manifest's folder",
		`"reference": "outside.onnx"`:              "outside",
		`"reference": "models/relu.pt"`:            "neither an operator",
		`"reference": "one.onnx", "opset": 14`:     `beside a "reference" that names an operator`,
	} {
		doc := jsondoc.Parse("manifest.json", []byte(`{"op": "Own",
			"define": {`+fields+`, "inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": [1]}}},
			"variants": [{"name": "v", "steps": [{"shader": "main.wgsl", "writes": ["y"], "groups": 1}]}]}`))
		m := Read(doc, Folder{Dir: ".", Files: files})
		if err := doc.Problems.Err(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) || m.Define.ONNX == nil {
			t.Errorf("%s: got %v, want %q", fields, err, want)
		}
	}
}
