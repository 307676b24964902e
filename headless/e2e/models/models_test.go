package models

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const width = 320

// row is a tensor too large to be held with its model, so that it is streamed.
func row(name string, element func(i int) float64) onnx.Tensor {
	values := make([]float64, width)
	for i := range values {
		values[i] = element(i)
	}
	return onnxtest.Tensor(name, tensor.Float32, tensor.Shape{1, width}, values...)
}

func wave(i int) float64 { return float64(float32(math.Sin(float64(i)))) }

// entries runs a command, and gives its entries by "OP/NAME VARIANT".
func entries(t *testing.T, status int, args ...string) (map[string]*result.Entry, clitest.Printed) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "result.json")
	printed := clitest.Run(t, status, append(args, "--json", path)...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f, err := result.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]*result.Entry{}
	for i, e := range f.Results {
		byName[e.ID()+" "+e.Variant] = &f.Results[i]
	}
	return byName, printed
}

func want(t *testing.T, all map[string]*result.Entry, name string, status result.Status, reason ...string) *result.Entry {
	t.Helper()
	e := all[name]
	if e == nil || e.Status != status {
		t.Fatalf("%s is %+v, want %s", name, e, status)
	}
	clitest.Contains(t, e.Reason, reason...)
	return e
}

// kernel is a folder with one elementwise variant. Its shader sets y from the statements, which can read i.
func kernel(folder onnxtest.Folder, name, head, variant, statements string) {
	folder[name+"/manifest.json"] = fmt.Appendf(nil, `{%s, "variants": [{%s,
		"steps": [{"shader": "k.wgsl", "reads": ["x"], "writes": ["y"], "groups": ["ceilDiv(numel(shapes.y), 64)"]}]}]}`, head, variant)
	folder[name+"/k.wgsl"] = fmt.Appendf(nil, `@compute @workgroup_size(64)
		fn main(@builtin(global_invocation_id) id: vec3u) { let i = id[0]; if (i < y_count) { %s } }`, statements)
}

func TestTestFolders(t *testing.T) {
	const halves = "in x float32[1,320]\nweight w float32[1,320]\nconst sizes [128,192]\ns = Add(x,w)\na,b = Split(s,sizes) axis=1\nt = Tanh(b)\ny = Concat(t,a) axis=1\nout y"
	model, folder := onnxtest.Model(halves), onnxtest.Folder{}
	model.Initializers[0].Data = &gen.Spec{Kind: gen.File, Path: "weights", At: 4}
	outputs := func(off float64) onnx.Tensor {
		return row("y", func(i int) float64 {
			if i >= 192 {
				return wave(i-192) + wave(2*(i-192))
			}
			return math.Tanh(wave(i+128)+wave(2*(i+128))) + off*float64(i/191)
		})
	}
	for name, off := range map[string]float64{"right": 0, "wrong": 0.01, "tolerant": 0.01} {
		folder.AddTest("deep/"+name, model, row("x", wave), outputs(off))
		folder["deep/"+name+"/weights"] = append([]byte("head"), row("w", func(i int) float64 { return wave(2 * i) }).Data.Packed...)
	}
	folder["deep/tolerant/data.json"] = []byte(`{"atol": 0.02}`)
	// Near zero, ONNX's default allows far less than WGSL allows tanh.
	tiny, nearZero := row("x", func(i int) float64 { return wave(i) * 1e-3 }), row("y", func(i int) float64 { return math.Tanh(wave(i)*1e-3) + 5e-6 })
	folder.AddTest("one", onnxtest.Model("in x float32[1,320]\ny = Tanh(x)\nout y"), tiny, nearZero)
	folder.AddTest("bound", onnxtest.Model("in x float32[1,320]\nt = Tanh(x)\ny = Identity(t)\nout y"), tiny, nearZero)
	folder.AddTest("view", onnxtest.Model("in x float32[1,320]\ny = Identity(x)\nout y"), row("x", wave), row("y", wave))
	folder.AddTest("lacking", onnxtest.Model("in x float32[1,320]\na = Det(x)\ny = Det(a)\nout y"), row("x", wave), row("y", wave))
	folder.AddTest("supplied", onnxtest.Model("in x float32[1,320]\na = Negate(x)\ny = Negate(a)\nout y"), row("x", wave), row("y", wave))
	// Among this many short sums, some have terms whose errors cancel in a single move of the reference's inputs.
	folder["fused.json"] = []byte(`{"op": "GatedShortConv", "cases": [{"name": "many-sums",
		"attrs": {"split": [512, 512, 512], "group": 512, "axes": [2], "ends": [1000], "starts": [-128], "stateStarts": [-3]},
		"inputs": {"inputT": {"dtype": "float16", "shape": [1, 128, 1536]},
			"pastStateT": {"dtype": "float16", "shape": [1, 512, 3]}, "weightT": {"dtype": "float16", "shape": [512, 1, 3]}}}]}`)
	folder["unchecked.onnx"] = onnxtest.Model("in x float32[1,320]\ny = Negate(x)\nout y").Encode()
	kernel(folder, "neg", `"op": "Negate", "define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "float32", "shape": "shapes.x"}}}`, `"name": "plain"`, "store_y(i, -load_x(i));")
	dir := folder.Write(t, t.TempDir())

	all, _ := entries(t, 1, "test", dir, "--random", "0", "--kernels", filepath.Join(dir, "neg"))
	if e := want(t, all, "Model/right-0 default", result.Pass); e.Check.ExpectedElements != width || len(e.Model.Nodes) != 3 {
		t.Errorf("%d elements were expected, of %d nodes", e.Check.ExpectedElements, len(e.Model.Nodes))
	}
	want(t, all, "Model/wrong-0 default", result.Fail, "y[0, 191]", "1 of 320 elements differ from the expected data")
	for _, name := range []string{"Model/tolerant-0 default", "Model/bound-0 default", "Tanh/one-0 plain", "Tanh/one-0 wide", "Identity/view-0 default", "Model/supplied-0 default"} {
		want(t, all, name, result.Pass)
	}
	want(t, all, "GatedShortConv/many-sums channels", result.Pass)
	want(t, all, "Model/lacking-0 default", result.Skip, "2 Det")
	want(t, all, "Model/unchecked default", result.Skip, "unchecked: node y (Negate plain)")
}

// layers has three alike, and only the second has a large value among its weights.
func layers() onnxtest.Folder {
	text := "in y0 float32[1,320]\nout y3\n"
	for i := range 3 {
		text += fmt.Sprintf("sum%d = Add(y%[1]d,w%[1]d)\nsigmoid%[1]d = Sigmoid(sum%[1]d)\nswish%[1]d = Mul(sigmoid%[1]d,sum%[1]d)\ny%d = Tanh(swish%[1]d)\n", i, i+1)
	}
	model := onnxtest.Model(text)
	for layer := range 3 {
		model.Initializers = append(model.Initializers, row(fmt.Sprint("w", layer), func(i int) float64 {
			if layer == 1 && i == 77 {
				return 30
			}
			return wave(i + layer)
		}))
	}
	return onnxtest.Folder{"layers.onnx": model.Encode()}
}

const swish = `"op": "Swish", "define": {"outputs": ["y"], "graph": [
	{"op": "Sigmoid", "inputs": ["x"], "outputs": ["s"]}, {"op": "Mul", "inputs": ["x", "s"], "outputs": ["y"]}]}`

func TestAFaultInOneLayerIsBlamedOnItsNode(t *testing.T) {
	folder := layers()
	kernel(folder, "k/faulty", `"op": "Tanh"`, `"name": "faulty"`, "store_y(i, select(tanh(load_x(i)), 0.5, load_x(i) > 20));")
	kernel(folder, "k/broken", `"op": "Sigmoid"`, `"name": "broken"`, "store_y(i, misspelt);")
	kernel(folder, "k/in-place", `"op": "Tanh"`, `"name": "in-place", "start": {"y": "x"}`, "store_y(i, tanh(min(load_y(i), 10)));")
	kernel(folder, "k/swish", swish, `"name": "right"`, "store_y(i, load_x(i) / (1 + exp(-load_x(i))));")
	kernel(folder, "rough", `"op": "Swish"`, `"name": "rough"`, "store_y(i, load_x(i) / (1 + exp(-1.001 * load_x(i))));")
	dir := folder.Write(t, t.TempDir())

	all, _ := entries(t, 1, "test", filepath.Join(dir, "layers.onnx"), "--kernels", filepath.Join(dir, "k"), "--random", "0", "--kernels", filepath.Join(dir, "rough"))
	m := want(t, all, "Model/layers default", result.Pass).Model
	if len(m.Nodes) != 9 || !slices.Equal(m.Nodes[4].Replaces, []string{"sigmoid1", "swish1"}) || m.Calls[1].Variant != "right" || m.Calls[1].Count != 3 {
		t.Errorf("the user's fusion did not take its place: %+v", m.Nodes)
	}
	e := want(t, all, "Model/layers faulty", result.Fail, "node y2 (Tanh faulty): y2[0, 77]: got 0.5", "1 of 320")
	if nodes := e.Model.Nodes; e.Failure.Node != "y2" || nodes[2].Status != result.Pass || nodes[5].Status != result.Fail || nodes[8].Status != "" {
		t.Errorf("%s is blamed, among %+v", e.Failure.Node, nodes)
	}
	want(t, all, "Model/layers broken", result.Error, "node sigmoid0 (Sigmoid broken): does not compile", "k.wgsl:2")
	want(t, all, "Model/layers rough", result.Fail, "(Swish rough)")
	if e := want(t, all, "Model/layers in-place", result.Pass); e.Model.Dispatches != 9 {
		t.Errorf("in place there are %d dispatches, so some restore a start", e.Model.Dispatches)
	}
}

func TestTuningTimingAndComparing(t *testing.T) {
	folder := layers()
	kernel(folder, "swish", swish, `"name": "right"`, "store_y(i, load_x(i) / (1 + exp(-load_x(i))));")
	t.Chdir(folder.Write(t, t.TempDir()))
	tuned := clitest.Run(t, 0, "tune", "layers.onnx", "--budget", "1ms", "--no-fusion")
	clitest.Contains(t, tuned.Stdout, "Add/layers-1", "Tanh/layers-4")

	printed := clitest.Run(t, 0, "run", "layers.onnx", "--kernels", "swish", "--no-fusion", "--tuning", "tuning.json", "--json", "plain.json")
	clitest.Contains(t, strings.Join(strings.Fields(printed.Stdout), " "),
		"12 nodes, 12 dispatches", "to encode and submit", "operator nodes time share", "Sigmoid 3", "the tuning file decides 4 of the 4 distinct calls")
	all, printed := entries(t, 0, "run", "layers.onnx", "--kernels", "swish", "--baseline", "plain.json", "--threshold", "100000%")
	if e := want(t, all, "Model/layers default", result.Pass); !e.Timed() || e.FloorUs <= 0 || e.Model.Dispatches != 9 || e.Model.Calls[1].MedianUs <= 0 {
		t.Errorf("the fused step is %+v", e.Model)
	}
	clitest.Contains(t, printed.Stdout, "fusion: off → on", "layers default")
	for _, form := range []string{"--markdown", "--junit", "--html"} {
		clitest.Contains(t, strings.ToLower(clitest.Run(t, 0, "report", "plain.json", form, "-").Stdout), "sigmoid", "dispatches")
	}
}

func TestTheTinyDecoder(t *testing.T) {
	all, _ := entries(t, 0, "test", "--filter", "Model/tiny-decode")
	e := want(t, all, "Model/tiny-decode default", result.Pass)
	if e.Model.Tokens != 1 || e.Check.Float64Elements == 0 || !strings.Contains(strings.Join(e.Notes, " "), "weights were generated") {
		t.Errorf("%d tokens, %+v, %q", e.Model.Tokens, e.Check, e.Notes)
	}
}
