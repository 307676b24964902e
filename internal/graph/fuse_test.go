package graph_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/op/optest"
)

func fuseAll(g *op.Graph, lib *library.Library) *op.Graph {
	var fusions []*defined.Fusion
	for _, o := range lib.Operators {
		if o.Fusion != nil {
			fusions = append(fusions, o.Fusion)
		}
	}
	return graph.Fuse(g, [][]*defined.Fusion{fusions}, func(op.Node, []op.Node) bool { return true })
}

func TestGraphsAreMatchedByStructure(t *testing.T) {
	const start = "in g float32[2,4]\nin u float32[2,4]\nin row float32[4]\nconst flat [8]\n"
	for nodes, want := range map[string]string{
		"s = Sigmoid(g)\na = Mul(g,s)\ny = Mul(a,u)":                          "GatedActivation",
		"s = Sigmoid(g)\na = Mul(s,g)\ny = Mul(u,a)":                          "GatedActivation",
		"a = Gelu(g) approximate=\"tanh\"\nv = Tanh(u)\ny = Mul(a,v)":         "Tanh GatedActivation",
		"s = Sigmoid(g)\na = Mul(u,s)\ny = Mul(a,u)":                          "Sigmoid Mul Mul", // another tensor is gated
		"a = Gelu(g)\ny = Mul(a,a)":                                           "Gelu Mul",        // an input would be its own result
		"a = Gelu(g)\nb = Mul(a,u)\ny = Add(a,b)":                             "Gelu Mul Add",    // a later node needs an inner tensor
		"a = Gelu(g)\ny = Mul(a,u)\nout a":                                    "Gelu Mul",
		"a = Gelu(g)\ny = Mul(a,row)":                                         "Gelu Mul", // the operator's check refuses it
		"a = Gelu(g)\nb = Reshape(a,flat)\nv = Reshape(u,flat)\ny = Mul(b,v)": "Gelu Mul",
	} {
		call := build(t, onnxtest.Model(start+nodes+"\nout y"), nil)
		if got := operators(fuseAll(call.Graph, optest.Library())); got != want {
			t.Errorf("%s\ngives %s, want %s", nodes, got, want)
		}
	}
}

func TestSeparateQKAndVShareACall(t *testing.T) {
	text := "in x float16[1,1,64]\nweight gamma float16[64]\nn = SimplifiedLayerNormalization(x,gamma)\n"
	for _, p := range []struct {
		name string
		n    int
	}{{"q", 64}, {"k", 16}, {"v", 16}} {
		text += fmt.Sprintf("weight %sw uint8[%d,2,16]\nweight %[1]ss float16[%[2]d,2]\nout %[1]s float16[1,1,%[2]d]\n", p.name, p.n)
		text += fmt.Sprintf("%s = com.microsoft.MatMulNBits(n,%[1]sw,%[1]ss) K=64 N=%d block_size=32\n", p.name, p.n)
	}
	g := fuseAll(build(t, onnxtest.Model(text), nil).Graph, optest.Library())
	if operators(g) != "FusedMatMulNBits" || len(g.Nodes[0].Replaces) != 4 || g.Nodes[0].Tensors["yT"].Tensor != "q" {
		t.Errorf("got %s, the first on %v", operators(g), g.Nodes[0].Tensors)
	}
}

func TestTenThousandNodesInAnyOrderAreFused(t *testing.T) {
	if g := fuseAll(build(t, chain(9999), nil).Graph, optest.Library()); len(g.Nodes) != 3333 || len(g.Nodes[0].Replaces) != 3 {
		t.Errorf("%d nodes are left", len(g.Nodes))
	}
}

func TestAFusedNodeKeepsTheOrderOfReadsAndWrites(t *testing.T) {
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{"k.wgsl": {}, "manifest.json": {Data: []byte(`{
		"op": "TanhAdd",
		"define": {"outputs": ["y", "t"], "graph": [
			{"op": "Tanh", "inputs": ["x"], "outputs": ["t"]}, {"op": "Add", "inputs": ["t", "z"], "outputs": ["y"]}]},
		"variants": [{"name": "v", "steps": [{"shader": "k.wgsl", "reads": ["x", "z"], "writes": ["y", "t"], "groups": [1]}]}]}`)}}})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	for nodes, want := range map[string]string{
		"t = Tanh(x)\nz = Sigmoid(x)\ny = Add(t,z)":        "Sigmoid TanhAdd",
		"t = Tanh(x)\nz = Sigmoid(t)\ny = Add(t,x)\nout z": "TanhAdd Sigmoid",
		"t = Tanh(x)\nz = Sigmoid(t)\ny = Add(t,z)":        "Tanh Sigmoid Add", // it would need its own output
	} {
		call, err := graph.Build(graph.Request{File: onnxtest.Model("in x float32[4]\n" + nodes + "\nout y"), Library: lib})
		if err != nil {
			t.Fatal(err)
		}
		if got := operators(fuseAll(call.Graph, lib)); got != want {
			t.Errorf("%s\ngives %s, want %s", nodes, got, want)
		}
	}
}

func TestLFM2sConvolutionAndGemmasNormsAreFused(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float16[1,5,24]
		in past float16[1,8,3]
		in stream float32[1,5,8]
		weight w float16[8,1,3]
		weight gamma float32[8]
		const sizes [8,8,8]
		const new [-5]
		const kept [-3]
		const end [9223372036854775807]
		const last [2]
		t = Transpose(x) perm=[0,2,1]
		b,c,v = Split(t,sizes) axis=1
		bv = Mul(b,v)
		all = Concat(past,bv) axis=2
		f = Conv(all,w) group=8 pads=[0,0]
		s = Slice(f,new,end,last)
		cs = Mul(c,s)
		present = Slice(all,kept,end,last)
		branch = Transpose(cs) perm=[0,2,1]
		wide = Cast(branch) to=1
		n = SimplifiedLayerNormalization(wide,gamma) epsilon=0.001
		m,,,sum = com.microsoft.SkipSimplifiedLayerNormalization(stream,n,gamma) epsilon=0.002
		y = Cast(m) to=10
		out y float16[1,5,8]
		out sum
		out present float16[1,8,3]`), nil)
	g := fuseAll(call.Graph, optest.Library())
	if operators(g) != "GatedShortConv BranchNorm" {
		t.Fatalf("got %s", operators(g))
	}
	if norm := g.Nodes[1]; norm.Call.Case.Attrs["branchEpsilon"].Num != 0.001 || norm.Tensors["residualT"].Tensor != "sum" {
		t.Errorf("the norm is %s on %v", norm.Call.Case.Signature(), norm.Tensors)
	}
}
