package graph

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// WithHeadNorms gives GroupQueryAttention the norms of Q and K that an export has as nodes of their own.
// That is no fused operator, since the attention has inputs for their weights.
func WithHeadNorms(g *op.Graph) *op.Graph {
	f := newFuser(g, nil)
	for i, node := range f.nodes {
		if node != nil && node.Operator.Name == "GroupQueryAttention" {
			f.absorbNorms(i)
		}
	}
	return f.graph(g)
}

func (f *fuser) absorbNorms(at int) {
	attention := f.nodes[at]
	q, hasQ := f.headNorm(at, "queryT")
	k, hasK := f.headNorm(at, "keyT")
	if !hasQ || !hasK || q == k || attention.Call.Case.Tensor("qNormWeightT") != nil {
		return
	}
	epsilon := f.nodes[q].Call.Case.Attrs["epsilon"]
	if !epsilon.Equal(f.nodes[k].Call.Case.Attrs["epsilon"]) {
		return
	}

	node, c := *attention, *attention.Call.Case
	node.Tensors, c.Attrs, c.Inputs = maps.Clone(node.Tensors), maps.Clone(c.Attrs), slices.Clone(c.Inputs)
	node.Replaces = []string{f.nodes[q].Name, f.nodes[k].Name, attention.Name}
	c.Attrs["qk_norm_epsilon"] = epsilon
	for _, side := range []struct {
		norm           *op.Node
		heads, weights string
	}{{f.nodes[q], "queryT", "qNormWeightT"}, {f.nodes[k], "keyT", "kNormWeightT"}} {
		scale := side.norm.Call.Case.Tensor("scale")
		c.Inputs = append(c.Inputs, casefile.Tensor{Name: side.weights, DType: scale.DType, Shape: scale.Shape})
		node.Tensors[side.heads], node.Tensors[side.weights] = side.norm.Tensors["x"], side.norm.Tensors["scale"]
	}
	node.Call = f.bind(node.Operator, &c)
	if node.Call != nil {
		f.nodes[q], f.nodes[k] = nil, nil
		f.put(at, &node)
	}
}

// headNorm finds the RMS norm that writes one of the attention's inputs head by head, for it alone.
func (f *fuser) headNorm(at int, input string) (int, bool) {
	attention := f.nodes[at]
	name := attention.Tensors[input].Tensor
	i, written := f.writer[name]
	if !written || f.nodes[i] == nil || f.results[name] || len(f.readers[name]) != 1 {
		return 0, false
	}
	norm := f.nodes[i].Call.Case
	if norm.Op != "SimplifiedLayerNormalization" && norm.Op != "RMSNormalization" || len(norm.Outputs) != 1 {
		return 0, false
	}
	x, headSize, axis := norm.Tensor("x"), int(attention.Call.Sizes["D"].Num), int(norm.Attrs["axis"].Num)
	overHeads := (axis == -1 || axis == len(x.Shape)-1) && x.Shape.Last() == headSize
	return i, overHeads && slices.Equal(norm.Tensor("scale").Shape, tensor.Shape{headSize}) && x.DType == norm.Outputs[0].DType
}
