package attentions

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/attend"
)

var unlimited = []formula.Value{formula.Num(-1)}

var standard = &op.Operator{
	Name: "Attention", Domain: op.ONNXDomain, HasNamesake: true,
	Inputs: []op.Param{
		{Name: "query", ONNX: "Q"},
		{Name: "key", ONNX: "K"},
		{Name: "value", ONNX: "V"},
		{Name: "mask", ONNX: "attn_mask", Optional: true},
		{Name: "pastKey", ONNX: "past_key", Optional: true},
		{Name: "pastValue", ONNX: "past_value", Optional: true},
		{Name: "nonpad_kv_seqlen", Optional: true, Unsupported: true},
	},
	Outputs: []op.Param{
		{Name: "output", ONNX: "Y"},
		{Name: "presentKey", ONNX: "present_key", Optional: true},
		{Name: "presentValue", ONNX: "present_value", Optional: true},
		{Name: "qk_matmul_output", Optional: true, Unsupported: true},
	},
	Attrs: []op.Attr{
		{Name: "q_num_heads", Optional: true},
		{Name: "kv_num_heads", Optional: true},
		{Name: "is_causal", Default: formula.Num(0)},
		{Name: "scale", Type: op.Float, Default: formula.Num(0)},
		{Name: "softcap", Type: op.Float, Default: formula.Num(0)},
		{Name: "softmax_precision", Optional: true},
		{Name: "qk_matmul_output_mode", Optional: true},
		{Name: "left_window_size", Optional: true, Only: unlimited},
		{Name: "right_window_size", Optional: true, Only: unlimited},
	},
	Contract: bindStandard,
	Draw:     drawStandard,
}

func bindStandard(b *op.Binder) {
	c := &call{H: headsOf(b, "query", "q_num_heads"), G: headsOf(b, "key", "kv_num_heads"), keyBias: -1, valueBias: -1}
	c.causal, c.Softcap = b.OneOf("is_causal", 0, 1) == 1, b.Epsilon("softcap")
	if b.OK() && c.H%c.G != 0 {
		b.BadTensor(b.Input("key"), "shape", "its %d heads do not divide the %d of query", c.G, c.H)
	}
	if !b.OK() || !c.readHeads(b) {
		return
	}
	b.Input("mask", b.Input("query").DType, tensor.Bool)
	c.Scale = attend.Scale(b, c.D)
	c.readMask(b)
	if b.OK() {
		c.define(b)
	}
}

// headsOf counts the heads of an input, for which one of rank 3 needs an attribute.
func headsOf(b *op.Binder, input, attr string) int {
	t := b.Input(input)
	if len(t.Shape) == 4 && t.Shape[1] > 0 {
		return t.Shape[1]
	}
	if _, given := b.Case.Attrs[attr]; !given {
		b.BadTensor(t, "shape", "must be [B, heads, tokens, width] unless %s is given, not %s", attr, t.Shape)
		return 0
	}
	return b.Between(attr, 1, tensor.MaxElements)
}
