package graph_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/onnx/onnxtest"
)

func TestAttentionTakesTheNormsOfItsHeads(t *testing.T) {
	const model = `in q float32[1,1,32]
in k float32[1,1,16]
in v float32[1,1,16]
weight qw float32[8]
weight kw float32[8]
const heads [1,-1,8]
const flat [1,1,-1]
const zero [0]
const one [1]
seqlens = Cast(zero) to=6
total = Cast(one) to=6
qh = Reshape(q,heads)
kh = Reshape(k,heads)
qn = SimplifiedLayerNormalization(qh,qw) epsilon=0.001
kn = SimplifiedLayerNormalization(kh,kw) epsilon=0.001
qf = Reshape(qn,flat)
kf = Reshape(kn,flat)
y,keys,values = com.microsoft.GroupQueryAttention(qf,kf,v,,,seqlens,total) num_heads=4 kv_num_heads=2
out y`
	g := graph.WithHeadNorms(build(t, onnxtest.Model(model), nil).Graph)
	node := g.Nodes[0]
	if operators(g) != "GroupQueryAttention" || node.Tensors["queryT"].Tensor != "q" || node.Tensors["kNormWeightT"].Tensor != "kw" ||
		float32(node.Call.Sizes["epsilon"].Num) != 0.001 {
		t.Errorf("got %s, the first on %v", operators(g), node.Tensors)
	}

	for why, change := range map[string][2]string{
		"two epsilons":          {"kw) epsilon=0.001", "kw) epsilon=0.01"},
		"another reader":        {"out y", "out y\nout kn"},
		"a norm over all heads": {"qw) epsilon", "qw) axis=1 epsilon"},
	} {
		g := graph.WithHeadNorms(build(t, onnxtest.Model(strings.Replace(model, change[0], change[1], 1)), nil).Graph)
		if len(g.Nodes) != 3 {
			t.Errorf("%s: got %s", why, operators(g))
		}
	}
}
