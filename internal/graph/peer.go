package graph

import (
	"slices"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor/gen"
)

// describeForPeer keeps what another runtime needs to run the same step.
func (b *builder) describeForPeer() {
	for _, v := range b.feeds {
		if _, err := b.value(v.Name); err == nil && b.sources[v.Name] != nil {
			b.weights.fill(b.sources[v.Name], nil, "")
			b.model.Feeds = append(b.model.Feeds, *b.sources[v.Name])
		}
	}
	file, constant := b.flat, b.model.Constant
	b.model.Encode = func() []byte { return withNamedWeights(&file, constant).Encode() }
}

// withNamedWeights moves the weights that calls read into files of their own names, and drops the large ones that none reads.
func withNamedWeights(original *onnx.File, read map[string]bool) *onnx.File {
	f, weights := *original, slices.Clone(original.Initializers)
	f.Nodes, f.Initializers = nil, nil
	for _, n := range original.Nodes {
		if t := n.Attr("value").Tensor; n.Op == constantOp && t != nil {
			weights = append(weights, onnx.Tensor{Name: n.Outputs[0], DType: t.DType, Shape: t.Shape, Data: t.Data})
		} else {
			f.Nodes = append(f.Nodes, n)
		}
	}
	for _, t := range weights {
		if t.Data == nil || t.Data.Kind != gen.Values {
			t.Data = nil
		}
		if t.Data != nil || read[t.Name] {
			f.Initializers = append(f.Initializers, t)
		}
	}
	return &f
}
