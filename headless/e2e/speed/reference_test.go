package speed

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// scaledRelu is relu(3 * x) as PyTorch exports it: with names of its own, and its weights in a second file.
func scaledRelu() (model, data []byte) {
	f := onnx.File{
		Opsets: map[string]int{op.ONNXDomain: 18},
		Nodes: []onnx.Node{
			{Domain: op.ONNXDomain, Op: "Mul", Inputs: []string{"input.1", "model.onnx.data"}, Outputs: []string{"scaled"}},
			{Domain: op.ONNXDomain, Op: "Relu", Inputs: []string{"scaled"}, Outputs: []string{"7"}},
		},
		Initializers: []onnx.Tensor{{Name: "model.onnx.data", DType: tensor.Float32, Shape: tensor.Shape{1}}},
		Inputs:       []onnx.Value{{Name: "input.1", DType: tensor.Float32}},
		Outputs:      []onnx.Value{{Name: "7", DType: tensor.Float32}},
	}
	return f.Encode(), binary.LittleEndian.AppendUint32(nil, math.Float32bits(3))
}

// writeOperator makes a folder whose one variant computes a WGSL expression of x.
func writeOperator(t *testing.T, root, name, define, expression string) {
	model, data := scaledRelu()
	for file, text := range map[string]string{
		"model.onnx": string(model), "model.onnx.data": string(data),
		"cases.json": fmt.Sprintf(`{"op": %q, "cases": [{"name": "odd", "inputs": {"x": {"dtype": "float32", "shape": [3, 21]}}}]}`, name),
		"map.wgsl": `@compute @workgroup_size(63) fn main(@builtin(local_invocation_index) i: u32) {
			let value = load_x(i);
			store_y(i, ` + expression + `); }`,
		"manifest.json": fmt.Sprintf(`{"op": %q,
			"define": {%s "inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": "shapes.x"}}},
			"variants": [{"name": "map", "steps": [{"shader": "map.wgsl", "reads": ["x"], "writes": ["y"], "groups": [1]}]}]}`, name, define),
	} {
		path := filepath.Join(root, name, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestONNXReferences(t *testing.T) {
	const elu = `"reference": "ai.onnx.Elu", "attrs": {"alpha": {"default": 2}},`
	operators := map[string]struct{ define, expression, ours, peer string }{
		"Node":      {elu, "select(2 * (exp(value) - 1), value, value > 0)", "pass", "pass"},
		"WrongNode": {elu, "select(exp(value) - 1, value, value > 0)", "fail: going by ai.onnx.Elu", "pass"},
		"Model":     {`"reference": "model.onnx",`, "max(3 * value, 0)", "pass", "pass"},
		"Unknown":   {`"reference": "ai.onnx.Nonesuch",`, "value", "error: the reference ai.onnx.Nonesuch cannot compute", "error"},
		"Reshaped":  {`"reference": "ai.onnx.Transpose",`, "value", "error: Inferred=21 Declared=3", "error"},
		"Alone":     {"", "value", "skip: unchecked", `skip: has no "reference"`},
	}
	root, path := t.TempDir(), filepath.Join(t.TempDir(), "result.json")
	args := []string{"run", "--adapter", "software", "--peer", "ort", "--kernels", root, "--json", path}
	for name, o := range operators {
		writeOperator(t, root, name, o.define, o.expression)
		args = append(args, filepath.Join(root, name, "cases.json"))
	}
	clitest.Run(t, 1, args...)

	entries := parse(t, path, result.Parse).Results
	for _, e := range entries {
		want := operators[e.Op].ours
		if e.Peer {
			want = operators[e.Op].peer
		}
		if status, reason, _ := strings.Cut(want, ": "); string(e.Status) != status || !strings.Contains(e.Reason, reason) {
			t.Errorf("%s %s: got %s: %s; want %s", e.Op, e.Variant, e.Status, e.Reason, want)
		}
	}
	if len(entries) != 2*len(operators) {
		t.Errorf("%d entries, want ours and the peer's for each of %d operators", len(entries), len(operators))
	}
}
