package graph_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor/gen"
)

func try(f *onnx.File, step *graph.Step) (*op.Call, error) {
	return graph.Build(graph.Request{Name: "m", File: f, Library: optest.Library(), Step: step})
}

func build(t testing.TB, f *onnx.File, step *graph.Step) *op.Call {
	t.Helper()
	call, err := try(f, step)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func operators(g *op.Graph) string {
	var names []string
	for _, node := range g.Nodes {
		names = append(names, node.Operator.Name)
	}
	return strings.Join(names, " ")
}

func TestReshapingCostsNothing(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float32[2,3,4]
		const to [0,-1,1]
		y = Sigmoid(d)
		a = Reshape(x,to)
		b = Squeeze(a)
		c = Identity(b)
		d = Flatten(c) axis=0
		out y float32[1,24]`), nil)
	if g := call.Graph; operators(g) != "Sigmoid" || g.Nodes[0].Tensors["x"].Tensor != "x" {
		t.Errorf("got %+v", g.Nodes)
	}
}

func TestBadGraphsAreNamed(t *testing.T) {
	for want, text := range map[string]string{
		"has a cycle: node":                  "in x float32[2]\na = Add(x,y)\ny = Sigmoid(a)\nout y",
		"reads z, which nothing gives":       "in x float32[2]\ny = Add(x,z)\nout y",
		"writes y, which exists already":     "in x float32[2]\ny = Tanh(x)\ny = Sigmoid(x)\nout y",
		"nothing gives the output z":         "in x float32[2]\ny = Tanh(x)\nout z",
		"node y (Add): shapes disagree":      "in x float32[2]\nin z float32[3]\ny = Add(x,z)\nout y",
		"[2] cannot be seen as [3]":          "in x float32[2]\nconst to [3]\ny = Reshape(x,to)\nout y",
		"has 2 terms for 1 inputs":           "in x float32[2]\ny = Einsum(x) equation=\"i,j\"\nout y",
		"does not fit the shape [2]":         "in x float32[2]\ny = Einsum(x) equation=\"ij...\"\nout y",
		"axes of the inputs, each once":      "in x float32[2]\ny = Einsum(x) equation=\"i->ii\"\nout y",
		"an earlier input gives it 3":        "in x float32[2,3]\ny = Einsum(x,x) equation=\"ij,ji\"\nout y",
		"is declared as int32[2], but comes": "in x float32[2]\ny = Tanh(x)\nout y int32[2]",
		"the index 3 is outside the 3 rows":  "in x float32[3,2]\nconst i [3]\na = Gather(x,i)\ny = Tanh(a)\nout y",
		"node y (MatMul): shapes disagree":   "in x float32[batch,sequence_length]\nweight w float32[2,3]\ny = MatMul(w,w)\nout y",
	} {
		if _, err := try(onnxtest.Model(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLackingNodesAreAllListedAndTheRestAreBound(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float32[2]
		in i int4[2]
		a = Det(x)
		value a float32[2]
		b = Tanh(a)
		c = Det(b)
		d = Sigmoid(c)
		e = com.example.Tanh(d)
		j = Add(i,i)
		n = Neg(d)
		s = Shape(d)
		m = Neg(s)
		out e`), nil)
	for _, want := range []string{"2 Det, ", "1 com.example.Tanh", "1 Add (", "int4"} {
		if !strings.Contains(call.Case.Unsupported, want) {
			t.Errorf("%q lacks %q", call.Case.Unsupported, want)
		}
	}
	if got := operators(call.Graph); got != "Tanh" {
		t.Errorf("the calls are %q", got)
	}
}

func TestWhatAFileDeclaresIsOnlyAHint(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float32[2]
		a = Det(x)
		value a float32[3]
		b = Tanh(a)
		c = Add(b,x)
		y = Unique(c)
		out y`), nil)
	if reason := call.Case.Unsupported; !strings.Contains(reason, "1 Det, 1 Unique;") {
		t.Errorf("the reason is %q", reason)
	}
	if y := build(t, onnxtest.Model("in x float32[2]\ny = Tanh(x)\nout y float32[3,1]"), nil).Case.Outputs[0]; y.Shape.String() != "[2]" {
		t.Errorf("the output is %s", &y)
	}
}

func TestOtherFormsOfAnOperatorAreRewritten(t *testing.T) {
	for node, want := range map[string]string{
		"y = Max(x,x,x)": "Max Max", "y = Min(x)": "", "y = Sum(x,x)": "Add", "y = CastLike(h,x)": "Cast", "y,kept = Dropout(x)": "",
		"y = Clip(x) max=6.0": "Clip", "y = Pad(x) pads=[1,1] value=2.0": "Pad", "y = com.microsoft.FastGelu(x)": "Gelu",
	} {
		call := build(t, onnxtest.Model("in x float32[2]\nin h float16[2]\nout y\n"+node), nil)
		if got := operators(call.Graph); got != want || call.Case.Unsupported != "" {
			t.Errorf("%s gives %q, want %q: %s", node, got, want, call.Case.Unsupported)
		}
	}
	clip := build(t, onnxtest.Model("in x float32[2]\ny = Clip(x) max=6.0\nout y"), nil)
	if high := clip.Case.Tensor(clip.Graph.Nodes[0].Tensors["high"].Tensor); contents(high) != "[] [6]" {
		t.Errorf("the limit is %s", contents(high))
	}
}

func TestAFusedMatMulIsItsParts(t *testing.T) {
	for node, want := range map[string]string{
		"(a,a)":                        "MatMul [2, 4, 4]",
		"(b,b) transB=1 alpha=0.5":     "Transpose MatMul Mul [2, 3, 3]",
		"(b,b) transA=1":               "Transpose MatMul [2, 4, 4]",
		"(c,a) transBatchA=1":          "Transpose MatMul [2, 5, 4]",
		"(b,c) transBatchB=1 transB=1": "Transpose MatMul [2, 3, 5]",
	} {
		call := build(t, onnxtest.Model("in a float32[2,4,4]\nin b float32[2,3,4]\nin c float32[5,2,4]\nout y\ny = com.microsoft.FusedMatMul"+node), nil)
		if got := operators(call.Graph) + " " + call.Case.Outputs[0].Shape.String(); got != want {
			t.Errorf("%s gives %q, want %q", node, got, want)
		}
	}
}

func TestALoweredNodeIsNotBlamedForAnEarlierOne(t *testing.T) {
	call := build(t, onnxtest.Model("in x float32[2,2]\na = Det(x)\nb = Sum(a,a)\ny = com.microsoft.FusedMatMul(b,x)\nout y"), nil)
	if reason := call.Case.Unsupported; !strings.Contains(reason, "nodes: 1 Det;") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestTheFloorCountsWeightsCacheAndLogits(t *testing.T) {
	d := llm.Llama
	weights := d.Layers*d.Hidden*((d.Heads+2*d.CacheHeads)*d.HeadSize+d.Heads*d.HeadSize+3*d.FeedForward) + d.Hidden*d.Vocabulary
	cache := d.Layers * 2 * d.CacheHeads * d.HeadSize * 1024 * 2
	want := float64(weights/2 + weights/32*2 + cache + 2*d.Vocabulary)
	if call := build(t, d.Graph(), &graph.Decode); math.Abs(call.Bytes/want-1) > 0.001 || call.Flops < 2*float64(weights) {
		t.Errorf("%.0f bytes and %.0f operations; want %.0f bytes", call.Bytes, call.Flops, want)
	}
}

// The references run a deep model in float64, which shows what the generated weights do to its activations.
func TestGeneratedWeightsKeepActivationsLively(t *testing.T) {
	deep := llm.Tiny
	deep.Layers, deep.FeedForward = 24, 512
	call := build(t, deep.Graph(), &graph.Step{New: 1, Total: 4})
	elements := map[string]gen.Elements{}
	for _, source := range call.Case.Inputs {
		elements[source.Name] = source.Data.Elements(source.DType, source.Count(), nil)
	}
	for _, node := range call.Graph.Nodes {
		for _, output := range node.Call.Case.Outputs {
			element := node.Call.Reference(func(name string) *gen.Reader {
				if in := node.Call.Case.Tensor(name); in != nil {
					return gen.NewReader(in.DType, in.Count(), elements[node.Tensors[name].Tensor])
				}
				return nil
			}, output.Name)
			bits, sum, squares := make([]uint64, output.Count()), 0.0, 0.0
			for i := range bits {
				value := element(i).Value
				bits[i], sum, squares = output.DType.Encode(value), sum+value/float64(len(bits)), squares+value*value/float64(len(bits))
			}
			elements[node.Tensors[output.Name].Tensor] = func(i int) uint64 { return bits[i] }
			if deviation := math.Sqrt(squares - sum*sum); !(deviation > 0.01 && squares < 100*100) {
				t.Fatalf("%s of %s has mean %g and deviation %g", output.Name, node.Name, sum, deviation)
			}
		}
	}
	if call.Graph.Model.Generated == 0 {
		t.Error("the generated weights were not counted")
	}
}

func chain(nodes int) *onnx.File {
	var text strings.Builder
	for i := range nodes / 3 {
		fmt.Fprintf(&text, "s%d = Sigmoid(x%[1]d)\nm%[1]d = Mul(s%[1]d,x%[1]d)\nx%d = Mul(x0,m%[1]d)\n", i, i+1)
	}
	f := onnxtest.Model(fmt.Sprintf("in x0 float32[8]\n%sout x%d", &text, nodes/3))
	slices.Reverse(f.Nodes)
	return f
}

// The time of one node should be the same at both sizes.
func BenchmarkBuildAndFuse(b *testing.B) {
	for _, nodes := range []int{999, 9999} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			f := chain(nodes)
			for b.Loop() {
				fuseAll(build(b, f, nil).Graph, optest.Library())
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*nodes), "ns/node")
		})
	}
}

func FuzzReadAndBuild(f *testing.F) {
	f.Add(llm.Tiny.Graph().Encode())
	f.Add(onnxtest.Model("in x float32[2,3]\nconst i [1]\ns = Shape(x)\na = Slice(s,i,s)\nb = Range(i,i,i)\nc = Expand(i,s)\nd = ReduceSum(c,i)\ny = Reshape(x,s)\nout y").Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		file, _ := onnxtest.Folder{"m": data}.Open("m")
		model, err := onnx.Read(file, nil)
		if err != nil {
			return
		}
		step := &graph.Step{New: 1, Total: 8}
		if !graph.IsDecoder(model) {
			step = nil
		}
		if call, err := try(model, step); err == nil && call.Case.Unsupported == "" {
			if g := fuseAll(call.Graph, optest.Library()); len(g.Results) == 0 || len(call.Graph.Model.Encode()) == 0 {
				t.Error("a model that was accepted has no outputs")
			}
		}
	})
}
