package graph_test

import (
	"testing"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

func schedule(call *op.Call, planOf func(op.Node) *plan.Plan) *graph.Schedule {
	g := graph.WithViews(call.Graph, func(op.Node) bool { return false })
	return graph.NewSchedule(call.Case, g, func(node op.Node) (int, *plan.Plan) { return 0, planOf(node) })
}

func TestOnlyCopiesThatMoveNothingBecomeViews(t *testing.T) {
	for nodes, want := range map[string]program.Place{
		"in x float32[1,128]\na,b = Split(x) axis=1":                                  {Tensor: "x", Offset: 256},
		"in x float32[1,1,128]\nt = Transpose(x) perm=[0,2,1]\na,b = Split(t) axis=1": {Tensor: "x", Offset: 256},
		"in x float32[2,128]\na,b = Split(x) axis=1":                                  {Tensor: "b"},
		"in x float32[1,120]\na,b = Split(x) axis=1":                                  {Tensor: "b"}, // no binding can start there
		"in x float32[2,3]\nb = Transpose(x) perm=[1,0]":                              {Tensor: "b"},
		"in x float32[2,3]\nb = Transpose(x)":                                         {Tensor: "b"},
	} {
		launches := schedule(build(t, onnxtest.Model(nodes+"\ny = Tanh(b)\nout y"), nil), func(op.Node) *plan.Plan { return &plan.Plan{} }).Nodes
		if got := launches[len(launches)-1].Tensors["x"]; got != want {
			t.Errorf("%s\ngives %v, want %v", nodes, got, want)
		}
	}
}

// Following the program, every read must find the tensor that was last written to its buffer.
func TestReusedBuffersHoldWhatIsRead(t *testing.T) {
	small := llm.Qwen
	small.Layers = 6
	call := build(t, small.Graph(), &graph.Decode)
	g := graph.WithViews(call.Graph, func(op.Node) bool { return false })
	p := schedule(call, func(op.Node) *plan.Plan { return &plan.Plan{} })
	holds := map[int]string{}
	read := func(name string) {
		if buffer, ok := p.BufferOf[name]; ok && holds[buffer] != name {
			t.Fatalf("%s is read when its buffer has %s", name, holds[buffer])
		}
	}
	for _, node := range g.Nodes {
		for _, output := range node.Call.Case.Outputs {
			holds[p.BufferOf[node.Tensors[output.Name].Tensor]] = node.Tensors[output.Name].Tensor
		}
		for _, place := range node.Tensors {
			read(place.Tensor)
		}
	}
	for _, place := range p.Results {
		read(place.Tensor)
	}
	if others := len(p.Buffers) - len(p.Results); others > 12 {
		t.Errorf("the activations of six layers take %d buffers", others)
	}
}

func TestAnOutputOverwritesItsStartOnlyIfNothingElseNeedsThat(t *testing.T) {
	inPlace := func(node op.Node) *plan.Plan {
		if node.Operator.Name == "Tanh" {
			return &plan.Plan{Program: program.Program{Start: []program.Start{{Tensor: "y", From: "x"}}}}
		}
		return &plan.Plan{}
	}
	for nodes, want := range map[string]string{
		"y = Tanh(x)":                        "x",
		"a = Tanh(x)\ny = Tanh(a)":           "x",
		"a = Sigmoid(x)\ny = Tanh(a)":        "a",
		"y = Tanh(x)\nz = Sigmoid(x)\nout z": "",
		"a = Sigmoid(x)\ny = Tanh(a)\nout a": "",
		"weight w float32[4]\ny = Tanh(w)":   "",
	} {
		if p := schedule(build(t, onnxtest.Model("in x float32[4]\n"+nodes+"\nout y"), nil), inPlace); p.InPlace["y"] != want {
			t.Errorf("%s\nputs y over %q, want %q", nodes, p.InPlace["y"], want)
		}
	}
}

func TestWhatDependsOnWeightsAloneRunsOnce(t *testing.T) {
	call := build(t, onnxtest.Model("in x float32[4]\nweight w float32[4]\na = Tanh(x)\nb = Tanh(a)\nv = Tanh(w)\nc = Add(b,v)\ny = Add(v,c)\nout y"), nil)
	p := schedule(call, func(op.Node) *plan.Plan {
		return &plan.Plan{Program: program.Program{Prepare: []program.Command{{Bindings: []program.Binding{{Tensor: "b"}}}}}}
	})
	for name, buffer := range p.BufferOf {
		if name != "v" && buffer == p.BufferOf["v"] {
			t.Errorf("%s overwrites what is computed only once", name)
		}
	}
	if l := p.Nodes; l[1].Once || !l[2].Once || !l[3].PrepareOnce || l[4].PrepareOnce {
		t.Errorf("the launches are %+v", l)
	}
}
