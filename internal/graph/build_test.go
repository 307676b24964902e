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

func TestShapeArithmeticIsDoneInGo(t *testing.T) {
	const start = "in x float32[2,3,4]\nconst zero 0\nconst one [1]\nconst back [-1]\nconst end [9223372036854775807]\nconst pair [2,2]\ns = Shape(x)\n"
	for nodes, want := range map[string]string{
		"y = Shape(x) start=-2": "[2] [3 4]",
		"y = Size(x)":           "[] [24]",
		"y = Gather(s,back)":    "[1] [4]",
		"a = Gather(s,zero)\ny = Unsqueeze(a) axes=[0]":                                    "[1] [2]",
		"y = Slice(s,one,end)":                                                             "[2] [3 4]",
		"y = Concat(s,back) axis=0":                                                        "[4] [2 3 4 -1]",
		"a = Mul(s,back)\nb = Add(one,one)\ny = Div(a,b)":                                  "[3] [-1 -1 -2]",
		"a = Greater(s,one)\nb = Equal(s,s)\nc = Less(s,zero)\ny = Where(c,s,back)":        "[3] [-1 -1 -1]",
		"a = Expand(back,pair)\ny = ReduceSum(a,one) keepdims=0":                           "[2] [-2 -2]",
		"y = ReduceProd(s)":                                                                "[1] [24]",
		"a = Size(x)\nb = Gather(s,zero)\nc = Mul(b,b)\nd = Mul(c,b)\ny = Range(zero,a,d)": "[3] [0 8 16]",
		"a = ConstantOfShape(pair)\ny = Cast(a) to=7":                                      "[2, 2] [0 0 0 0]",
		"a = Concat(s,one) axis=0\nb = Reshape(a,pair)\ny = Concat(b,b) axis=1":            "[2, 4] [2 3 2 3 4 1 4 1]",
	} {
		f := onnxtest.Model(start + nodes + "\nout y")
		f.Outputs[0].DType = 0
		call := build(t, f, nil)
		y, source := call.Case.Outputs[0], call.Case.Inputs[0]
		values := make([]float64, y.Count())
		for i := range values {
			values[i] = y.DType.Decode(y.DType.Get(source.Data.Packed, i))
		}
		if got := fmt.Sprint(y.Shape, values); got != want || len(call.Graph.Nodes) > 0 {
			t.Errorf("%s\ngives %s by %q, want %s", nodes, got, operators(call.Graph), want)
		}
	}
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
		"has a cycle: node":                   "in x float32[2]\na = Add(x,y)\ny = Sigmoid(a)\nout y",
		"reads z, which nothing gives":        "in x float32[2]\ny = Add(x,z)\nout y",
		"writes y, which exists already":      "in x float32[2]\ny = Tanh(x)\ny = Sigmoid(x)\nout y",
		"nothing gives the output z":          "in x float32[2]\ny = Tanh(x)\nout z",
		"free size rows has no value":         "in x float32[rows,2]\ny = Tanh(x)\nout y",
		"free sizes a, b have no value":       "in x float32[a,b]\ny = Shape(x)\nout y",
		"node y (Add): shapes disagree":       "in x float32[2]\nin z float32[3]\ny = Add(x,z)\nout y",
		"[2] cannot be seen as [3]":           "in x float32[2]\nconst to [3]\ny = Reshape(x,to)\nout y",
		"is declared as float32[3], but come": "in x float32[2]\ny = Tanh(x)\nout y float32[3]",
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

func TestAnOlderOpsetsSoftmaxIsLacking(t *testing.T) {
	f := onnxtest.Model("in x float32[2,3,4]\ny = Softmax(x) axis=1\nout y")
	f.Opsets[op.ONNXDomain] = 11
	if reason := build(t, f, nil).Case.Unsupported; !strings.Contains(reason, "opset 11") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestADecodersCacheHasRoomAndGetsItsHeadSize(t *testing.T) {
	f := llm.Tiny.Graph()
	for _, v := range f.Inputs[2:] {
		v.Dims[3] = onnx.Dim{Size: -1, Name: "kv_cache_dim"}
	}
	call := build(t, f, &graph.Step{New: 3, Total: 40})
	if past := call.Case.Tensor("past_key_values.1.key"); past.Shape.String() != "[1, 2, 40, 32]" || call.Graph.Model.Tokens != 3 {
		t.Errorf("the cache is %s, for %d tokens", past, call.Graph.Model.Tokens)
	}
	if lengths := call.Case.Tensor("seqlens"); lengths.DType.Get(lengths.Data.Packed, 0) != 39 {
		t.Errorf("the lengths are %v", lengths.Data.Packed)
	}
	if inPlace := graph.UpdatedInPlace(call); len(inPlace) != 4 || inPlace["present.0.value"] != "past_key_values.0.value" {
		t.Errorf("in place: %v", inPlace)
	}
}

func TestACacheThatIsAppendedToHasOnlyThePast(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float32[sequence_length,4]
		in attention_mask int64[1,total_sequence_length]
		in past float32[past_sequence_length,4]
		present = Concat(past,x) axis=0
		out present float32[total_sequence_length,4]`), &graph.Step{New: 2, Total: 10})
	if past := call.Case.Tensor("past"); past.Shape[0] != 8 {
		t.Errorf("the cache is %s", past)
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
