// Package llm writes the graphs of the built-in models from their published sizes. They have
// the form that ONNX Runtime's model builder exports: four-bit weights, tied embeddings and float16.
package llm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Decoder is the sizes of a model like Llama.
type Decoder struct {
	Name                        string
	Layers, Hidden, FeedForward int
	Heads, CacheHeads, HeadSize int
	Vocabulary, Positions       int
	// NormsHeads gives each head of Q and K an RMS norm, as Qwen3 has.
	NormsHeads bool
}

// The built-in models. Tiny is of no real model, and small enough for a software adapter.
var (
	Llama = Decoder{Name: "llama-3.2-1b", Layers: 16, Hidden: 2048, FeedForward: 8192, Heads: 32, CacheHeads: 8, HeadSize: 64, Vocabulary: 128256, Positions: 8192}
	Qwen  = Decoder{
		Name: "qwen3-0.6b", Layers: 28, Hidden: 1024, FeedForward: 3072, Heads: 16, CacheHeads: 8, HeadSize: 128, Vocabulary: 151936, Positions: 8192,
		NormsHeads: true,
	}
	Tiny = Decoder{Name: "tiny", Layers: 2, Hidden: 128, FeedForward: 256, Heads: 4, CacheHeads: 2, HeadSize: 32, Vocabulary: 256, Positions: 8192}
)

const (
	blockSize = 32
	epsilon   = 1e-6
)

type writer struct {
	Decoder
	file *onnx.File
}

// Graph writes the model. Its weights have no data, so they will be generated.
func (d Decoder) Graph() *onnx.File {
	w := &writer{d, &onnx.File{Opsets: map[string]int{op.ONNXDomain: 21, op.MicrosoftDomain: 1}}}
	w.file.Inputs = []onnx.Value{
		declare("input_ids", tensor.Int64, free("batch_size"), free("sequence_length")),
		declare("attention_mask", tensor.Int64, free("batch_size"), free("total_sequence_length")),
	}
	w.file.Outputs = []onnx.Value{declare("logits", tensor.Float16, free("batch_size"), free("sequence_length"), fixed(d.Vocabulary))}
	w.lengths()
	w.weight("cos_cache", tensor.Float16, d.Positions, d.HeadSize/2)
	w.weight("sin_cache", tensor.Float16, d.Positions, d.HeadSize/2)

	codes, scales := w.quantized("lm_head", d.Hidden, d.Vocabulary)
	table := w.node("embed_tokens/table", "Reshape", nil, codes, w.integers("embed_tokens/shape", []int{2}, d.Vocabulary, d.Hidden/2))
	residual := w.node("embed_tokens", "com.microsoft.GatherBlockQuantized", numbers{"block_size": blockSize}, table, "input_ids", scales)
	x := w.node("layers.0/input_norm", "SimplifiedLayerNormalization", numbers{"epsilon": epsilon}, residual, w.gamma("layers.0/input_norm", d.Hidden))
	for layer := range d.Layers {
		prefix, nextNorm := fmt.Sprintf("layers.%d/", layer), fmt.Sprintf("layers.%d/input_norm", layer+1)
		x, residual = w.addAndNorm(prefix+"attention_norm", residual, w.attention(prefix, layer, x), true)
		last := layer == d.Layers-1
		if last {
			nextNorm = "final_norm"
		}
		x, residual = w.addAndNorm(nextNorm, residual, w.feedForward(prefix, x), !last)
	}
	w.multiply("logits", x, codes, scales, d.Hidden, d.Vocabulary)
	return w.file
}

// lengths derives from the mask the two inputs that tell attention how many tokens there are.
func (w *writer) lengths() {
	toInt32 := numbers{"to": float64(tensor.Int32.ONNX())}
	one := w.integers("mask/one", []int{1}, 1)
	tokens := w.node("mask/tokens", "ReduceSum", numbers{"keepdims": 0}, "attention_mask", one)
	w.node("seqlens", "Cast", toInt32, w.node("mask/last", "Sub", nil, tokens, one))
	shape := w.node("mask/shape", "Shape", nil, "attention_mask")
	w.node("total", "Cast", toInt32, w.node("mask/width", "Gather", nil, shape, w.integers("mask/axis", nil, 1)))
}

func (w *writer) attention(prefix string, layer int, x string) string {
	q, kv := w.Heads*w.HeadSize, w.CacheHeads*w.HeadSize
	inputs := []string{w.project(prefix+"qkv_proj", x, w.Hidden, q+2*kv), "", ""}
	var presents []string
	for _, kind := range []string{"key", "value"} {
		past, present := fmt.Sprintf("past_key_values.%d.%s", layer, kind), fmt.Sprintf("present.%d.%s", layer, kind)
		cache := func(name, tokens string) onnx.Value {
			return declare(name, tensor.Float16, free("batch_size"), fixed(w.CacheHeads), free(tokens), fixed(w.HeadSize))
		}
		w.file.Inputs = append(w.file.Inputs, cache(past, "past_sequence_length"))
		w.file.Outputs = append(w.file.Outputs, cache(present, "total_sequence_length"))
		inputs, presents = append(inputs, past), append(presents, present)
	}
	inputs = append(inputs, "seqlens", "total", "cos_cache", "sin_cache")
	attrs := numbers{"num_heads": float64(w.Heads), "kv_num_heads": float64(w.CacheHeads), "do_rotary": 1}
	if w.NormsHeads {
		inputs[0] = w.node(prefix+"q", "Split", numbers{"axis": -1}, inputs[0], w.integers(prefix+"split", []int{3}, q, kv, kv))
		inputs[1], inputs[2] = prefix+"k", prefix+"v"
		w.moreOutputs(inputs[1:3]...)
		inputs = append(inputs, "", "", "", "", "", w.gamma(prefix+"q_norm", w.HeadSize), w.gamma(prefix+"k_norm", w.HeadSize))
		attrs["qk_norm_epsilon"] = epsilon
	}
	attended := w.node(prefix+"attention", "com.microsoft.GroupQueryAttention", attrs, inputs...)
	w.moreOutputs(presents...)
	return w.project(prefix+"o_proj", attended, q, w.Hidden)
}

func (w *writer) feedForward(prefix, x string) string {
	gate, up := w.project(prefix+"gate_proj", x, w.Hidden, w.FeedForward), w.project(prefix+"up_proj", x, w.Hidden, w.FeedForward)
	activated := w.node(prefix+"silu", "Mul", nil, gate, w.node(prefix+"sigmoid", "Sigmoid", nil, gate))
	return w.project(prefix+"down_proj", w.node(prefix+"gated", "Mul", nil, activated, up), w.FeedForward, w.Hidden)
}

func (w *writer) addAndNorm(name, residual, branch string, keepSum bool) (normed, sum string) {
	normed = w.node(name, "com.microsoft.SkipSimplifiedLayerNormalization", numbers{"epsilon": epsilon}, residual, branch, w.gamma(name, w.Hidden))
	if keepSum {
		w.moreOutputs("", "", name+"/sum")
	}
	return normed, name + "/sum"
}

func (w *writer) project(name, x string, k, n int) string {
	codes, scales := w.quantized(name, k, n)
	return w.multiply(name, x, codes, scales, k, n)
}

func (w *writer) multiply(name, x, codes, scales string, k, n int) string {
	attrs := numbers{"K": float64(k), "N": float64(n), "bits": 4, "block_size": blockSize, "accuracy_level": 4}
	return w.node(name, "com.microsoft.MatMulNBits", attrs, x, codes, scales)
}

func (w *writer) quantized(name string, k, n int) (codes, scales string) {
	return w.weight(name+".codes", tensor.Uint8, n, k/blockSize, blockSize/2), w.weight(name+".scales", tensor.Float16, n, k/blockSize)
}

func (w *writer) gamma(name string, size int) string {
	return w.weight(name+".weight", tensor.Float16, size)
}

func (w *writer) weight(name string, dtype tensor.DType, shape ...int) string {
	w.file.Initializers = append(w.file.Initializers, onnx.Tensor{Name: name, DType: dtype, Shape: shape})
	return name
}

func (w *writer) integers(name string, shape tensor.Shape, values ...int) string {
	data := gen.Listed(tensor.Int64, len(values), func(i int) uint64 { return uint64(values[i]) })
	w.file.Initializers = append(w.file.Initializers, onnx.Tensor{Name: name, DType: tensor.Int64, Shape: shape, Data: data})
	return name
}

// numbers are attributes. Those that are not whole are floats.
type numbers map[string]float64

// node adds a node whose output has its name.
func (w *writer) node(name, operator string, attrs numbers, inputs ...string) string {
	n := onnx.Node{Name: name, Inputs: inputs, Outputs: []string{name}}
	n.Domain, n.Op = op.SplitName(operator)
	if n.Domain == "" {
		n.Domain = op.ONNXDomain
	}
	for _, attr := range slices.Sorted(maps.Keys(attrs)) {
		n.Attrs = append(n.Attrs, onnx.Attr{Name: attr, Value: formula.Num(attrs[attr]), Float: attrs[attr] != math.Trunc(attrs[attr])})
	}
	w.file.Nodes = append(w.file.Nodes, n)
	return name
}

// moreOutputs adds to those of the latest node.
func (w *writer) moreOutputs(names ...string) {
	n := &w.file.Nodes[len(w.file.Nodes)-1]
	n.Outputs = append(n.Outputs, names...)
}

func declare(name string, dtype tensor.DType, dims ...onnx.Dim) onnx.Value {
	return onnx.Value{Name: name, DType: dtype, Dims: dims}
}

func free(name string) onnx.Dim { return onnx.Dim{Size: -1, Name: name} }

func fixed(size int) onnx.Dim { return onnx.Dim{Size: size} }
