package attentions

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/attend"
)

var multiHead = &op.Operator{
	Name: "MultiHeadAttention", Domain: op.MicrosoftDomain,
	Inputs: []op.Param{
		{Name: "query"},
		{Name: "key", Optional: true},
		{Name: "value", Optional: true},
		{Name: "bias", Optional: true, Weight: true},
		{Name: "paddingMask", ONNX: "key_padding_mask", Optional: true},
		{Name: "mask", ONNX: "attention_bias", Optional: true},
		{Name: "pastKey", ONNX: "past_key", Optional: true},
		{Name: "pastValue", ONNX: "past_value", Optional: true},
		{Name: "past_sequence_length", Optional: true, Unsupported: true},
		{Name: "cache_indirection", Optional: true, Unsupported: true},
	},
	Outputs: []op.Param{
		{Name: "output"},
		{Name: "presentKey", ONNX: "present_key", Optional: true},
		{Name: "presentValue", ONNX: "present_value", Optional: true},
		{Name: "qk", Optional: true, Unsupported: true},
	},
	Attrs: []op.Attr{
		{Name: "num_heads"},
		{Name: "unidirectional", Default: formula.Num(0)},
		{Name: "scale", Type: op.Float, Default: formula.Num(0)},
		{Name: "mask_filter_value", Type: op.Float, Default: formula.Num(-10000)},
	},
	Contract: bindMultiHead,
	Draw:     drawMultiHead,
}

func bindMultiHead(b *op.Binder) {
	heads, query := b.Between("num_heads", 1, tensor.MaxElements), b.Input("query")
	if b.Input("key") == nil || b.Input("value") == nil {
		b.Lacks("packed keys and values")
		return
	}
	if len(query.Shape) != 3 {
		b.BadTensor(query, "shape", "must be [B, S, H*D], not %s", query.Shape)
	}
	c := &call{H: heads, G: heads, keyBias: -1, valueBias: -1}
	if !b.OK() || !c.readHeads(b) {
		return
	}
	c.causal = b.OneOf("unidirectional", 0, 1) == 1 && c.S > 1 // as in ONNX Runtime, a single query sees every key
	bias := b.InputLike("bias", query)
	b.Shape(bias, c.H*(2*c.D+c.Dv))
	if bias != nil && len(b.Input("key").Shape) == 3 { // those of rank 4 come from a cache, and have had theirs
		c.keyBias, c.valueBias = c.H*c.D, 2*c.H*c.D
	}
	b.InputLike("mask", query)
	c.Scale = attend.Scale(b, c.D)
	c.readMask(b)
	c.readPadding(b)
	if b.OK() {
		c.define(b)
	}
}

// padding adds its filter to the scores of the keys that paddingMask leaves out.
type padding struct {
	form paddingForm
	// steps are those of flags, along batches and queries.
	steps  [2]int
	filter float64
}

type paddingForm string

const (
	ends          paddingForm = "ends"
	endsAndStarts paddingForm = "ranges"
	flags         paddingForm = "flags"
)

func (c *call) readPadding(b *op.Binder) {
	mask := b.Input("paddingMask", tensor.Int32)
	if mask == nil {
		return
	}
	c.padding.filter = min(max(float64(float32(b.Number("mask_filter_value"))), leastBias), -leastBias)
	b.Valid["paddingMask"] = gen.Spec{Kind: gen.Uniform, Min: 1, Max: float64(max(c.T, 1))}
	switch s := mask.Shape; {
	case slices.Equal(s, tensor.Shape{c.B}):
		c.padding.form = ends
	case slices.Equal(s, tensor.Shape{2 * c.B}):
		c.padding.form = endsAndStarts
	case slices.Equal(s, tensor.Shape{c.B, c.T}):
		c.padding.form, c.padding.steps = flags, [2]int{c.T, 0}
	case slices.Equal(s, tensor.Shape{c.B, c.S, c.T}):
		c.padding.form, c.padding.steps = flags, [2]int{c.S * c.T, c.T}
	default:
		b.Lacks("a paddingMask of shape %s", s)
	}
	if c.padding.form == flags {
		b.Valid["paddingMask"] = op.IndicesBelow(2)
	}
}

func (p padding) define(b *op.Binder) {
	b.Sizes["padding"], b.Sizes["paddingSteps"], b.Sizes["paddingBias"] = formula.Str(string(p.form)), formula.Ints(p.steps[:]), formula.Num(p.filter)
}

func (c *call) isPadding(mask *gen.Reader, batch, token, position int) bool {
	switch c.padding.form {
	case ends:
		return float64(position) >= mask.At(batch)
	case endsAndStarts:
		return float64(position) >= mask.At(batch) || float64(position) < mask.At(c.B+batch)
	case flags:
		return mask.At(batch*c.padding.steps[0]+token*c.padding.steps[1]+position) <= 0
	}
	return false
}
