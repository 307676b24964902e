// Package attention is the operator GroupQueryAttention.
package attention

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "GroupQueryAttention", Domain: op.MicrosoftDomain, Words: []string{"gqa", "attention"},
	Inputs: []op.Param{
		{Name: "queryT", ONNX: "query"},
		{Name: "keyT", ONNX: "key", Optional: true},
		{Name: "valueT", ONNX: "value", Optional: true},
		{Name: "pastKeyT", ONNX: "past_key", Optional: true},
		{Name: "pastValueT", ONNX: "past_value", Optional: true},
		{Name: "seqlensKT", ONNX: "seqlens_k"},
		{Name: "totalSequenceLengthT", ONNX: "total_sequence_length", OnCPU: true},
		{Name: "cosCacheT", ONNX: "cos_cache", Optional: true, Weight: true},
		{Name: "sinCacheT", ONNX: "sin_cache", Optional: true, Weight: true},
		{Name: "positionIdsT", ONNX: "position_ids", Optional: true, Unsupported: true},
		{Name: "attentionBiasT", ONNX: "attention_bias", Optional: true},
		{Name: "headSinkT", ONNX: "head_sink", Optional: true, Unsupported: true},
		{Name: "kScaleT", ONNX: "k_scale", Optional: true, Unsupported: true},
		{Name: "vScaleT", ONNX: "v_scale", Optional: true, Unsupported: true},
		{Name: "qNormWeightT", ONNX: "q_norm_weight", Optional: true, Weight: true},
		{Name: "kNormWeightT", ONNX: "k_norm_weight", Optional: true, Weight: true},
	},
	Outputs: []op.Param{
		{Name: "outputT", ONNX: "output"},
		{Name: "presentKeyT", ONNX: "present_key", InPlaceOf: "pastKeyT"},
		{Name: "presentValueT", ONNX: "present_value", InPlaceOf: "pastValueT"},
		{Name: "outputQkT", ONNX: "output_qk", Optional: true, Unsupported: true},
	},
	Attrs: []op.Attr{
		{Name: "num_heads"},
		{Name: "kv_num_heads"},
		{Name: "scale", Type: op.Float, Default: formula.Num(0)},
		{Name: "softcap", Type: op.Float, Default: formula.Num(0)},
		{Name: "local_window_size", Default: formula.Num(-1)},
		{Name: "do_rotary", Default: formula.Num(0)},
		{Name: "rotary_interleaved", Default: formula.Num(0)},
		{Name: "qk_norm_epsilon", Type: op.Float, Default: formula.Num(1e-6)},
		only("causal", 1), only("smooth_softmax", -1, 0), only("qk_output", 0), only("sliding_window_cache", 0),
		only("kv_cache_bit_width", 0),
		{Name: "k_quant_type", Type: op.String, Optional: true, Only: []formula.Value{formula.Str("NONE")}},
		{Name: "v_quant_type", Type: op.String, Optional: true, Only: []formula.Value{formula.Str("NONE")}},
	},
	Contract: bind,
	Draw:     draw,
}

func only(name string, values ...int) op.Attr {
	return op.Attr{Name: name, Optional: true, Only: formula.Ints(values).Items}
}

// call has B batches of S new tokens, with H heads of queries and G of keys and values, each of D channels.
type call struct {
	B, S, H, G, D int
	// The rows of each head in the past cache and in the present one.
	P, capacity int
	// pairs is the number of rotated pairs in a head, and window the most keys that a token sees. Either may be 0 for none.
	pairs, window           int
	scale, softcap, epsilon float64

	// The steps in the bias from one batch, head and token to the next. One that is broadcast is 0.
	biasBatchStride, biasHeadStride, biasTokenStride int

	// blind is for a window of 0, in which a token sees no key, not even its own.
	blind, hasBias bool

	packed, inPlace, normed, interleaved, float16 bool
}

// source says where the new heads of one kind lie: a token's start at token*stride + offset.
type source struct {
	tensor         string
	stride, offset int
}

func (c *call) sources() (query, key, value source) {
	if c.packed {
		stride := (c.H + 2*c.G) * c.D
		return source{"queryT", stride, 0}, source{"queryT", stride, c.H * c.D}, source{"queryT", stride, (c.H + c.G) * c.D}
	}
	return source{"queryT", c.H * c.D, 0}, source{"keyT", c.G * c.D, 0}, source{"valueT", c.G * c.D, 0}
}

// mostHeads keeps products of head counts far from overflow.
const mostHeads = 1 << 16

func bind(b *op.Binder) {
	c := &call{
		H: b.Between("num_heads", 1, mostHeads), G: b.Between("kv_num_heads", 1, mostHeads),
		scale: b.Float32("scale"), softcap: b.Float32("softcap"), epsilon: b.Float32("qk_norm_epsilon"),
		interleaved: b.OneOf("rotary_interleaved", 0, 1) == 1,
	}
	window := b.Between("local_window_size", -1, math.MaxInt32)
	c.window, c.blind = max(window, 0), window == 0
	rotary := b.OneOf("do_rotary", 0, 1) == 1
	if c.softcap < 0 {
		b.BadAttr("softcap", "must not be negative")
	}
	if c.epsilon <= 0 {
		b.BadAttr("qk_norm_epsilon", "must be above 0")
	}
	if b.OK() && c.H%c.G != 0 {
		b.BadAttr("kv_num_heads", "%d does not divide the %d heads of the queries", c.G, c.H)
	}
	query := b.Input("queryT", op.FloatTypes...)
	if !b.OK() || !c.bindHeads(b, query) {
		return
	}
	c.bindPast(b, query)
	c.bindNorm(b, query)
	positions := c.bindRotation(b, query, rotary)
	if !b.OK() {
		return
	}
	lengths, total := c.bindLengths(b, positions)
	if !b.OK() {
		return
	}
	c.bindBias(b, query, total)
	b.Output("outputT", query.DType, tensor.Shape{c.B, c.S, c.H * c.D})
	b.Output("presentKeyT", query.DType, tensor.Shape{c.B, c.G, c.capacity, c.D})
	b.Output("presentValueT", query.DType, tensor.Shape{c.B, c.G, c.capacity, c.D})
	if c.scale == 0 {
		c.scale = float64(float32(1 / math.Sqrt(float64(c.D))))
	}
	if c.window >= c.capacity {
		c.window = 0
	}
	c.define(b)
	c.countWork(b, query.DType, lengths)
	c.markUnusedRows(b, lengths)
	b.Reference = c.reference
}

// both returns two inputs of the queries' type that come together or not at all.
func both(b *op.Binder, query *casefile.Tensor, first, second string) (x, y *casefile.Tensor, given bool) {
	x, y = b.InputLike(first, query), b.InputLike(second, query)
	if (x == nil) != (y == nil) {
		b.Fail([]string{"inputs"}, "needs both %s and %s, or neither", first, second)
	}
	return x, y, x != nil && y != nil
}

// bindHeads reads the sizes from the queries, and reports whether it could.
func (c *call) bindHeads(b *op.Binder, query *casefile.Tensor) bool {
	key, value, apart := both(b, query, "keyT", "valueT")
	heads, layout := c.H, "[B, S, num_heads*D]"
	if !apart {
		heads, layout = c.H+2*c.G, "[B, S, (num_heads + 2*kv_num_heads)*D], since it holds the keys and values too"
	}
	if s := query.Shape; b.OK() && (len(s) != 3 || s[2] == 0 || s[2]%heads != 0) {
		b.BadTensor(query, "shape", "must be %s, not %s", layout, s)
	}
	if !b.OK() {
		return false
	}
	c.B, c.S, c.D = query.Shape[0], query.Shape[1], query.Shape[2]/heads
	c.packed, c.float16 = !apart, query.DType == tensor.Float16
	if apart && c.S > 0 && slices.Equal(key.Shape, tensor.Shape{c.B, 0, c.G * c.D}) {
		b.Lacks("no new keys, as in a layer that shares another's cache")
		b.Output("outputT", query.DType, query.Shape)
		return false
	}
	b.Shape(key, c.B, c.S, c.G*c.D)
	b.Shape(value, c.B, c.S, c.G*c.D)
	return true
}

func (c *call) bindPast(b *op.Binder, query *casefile.Tensor) {
	key, value, given := both(b, query, "pastKeyT", "pastValueT")
	if !given {
		return
	}
	if len(key.Shape) != 4 {
		b.BadTensor(key, "shape", "must be [B, kv_num_heads, rows, D], not %s", key.Shape)
		return
	}
	c.P = key.Shape[2]
	b.Shape(key, c.B, c.G, c.P, c.D)
	b.Shape(value, c.B, c.G, c.P, c.D)
}

func (c *call) bindNorm(b *op.Binder, query *casefile.Tensor) {
	q, k, given := both(b, query, "qNormWeightT", "kNormWeightT")
	b.Shape(q, c.D)
	b.Shape(k, c.D)
	c.normed = given
	weights := gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 1.5}
	b.Valid["qNormWeightT"], b.Valid["kNormWeightT"] = weights, weights
}

// bindBias takes [B, H, S, total], where either of the first two may be 1.
func (c *call) bindBias(b *op.Binder, query *casefile.Tensor, total int) {
	bias := b.InputLike("attentionBiasT", query)
	if bias == nil {
		return
	}
	s := bias.Shape
	if len(s) != 4 || s[0] != 1 && s[0] != c.B || s[1] != 1 && s[1] != c.H || s[2] != c.S || s[3] != total {
		b.BadTensor(bias, "shape", "must be [%d or 1, %d or 1, %d, %d], not %s", c.B, c.H, c.S, total, s)
		return
	}
	c.hasBias, c.biasTokenStride, b.OptIn = true, total, []string{bias.Name}
	if s[1] > 1 {
		c.biasHeadStride = c.S * total
	}
	if s[0] > 1 {
		c.biasBatchStride = s[1] * c.S * total
	}
}

// bindRotation returns how many positions a token can have.
func (c *call) bindRotation(b *op.Binder, query *casefile.Tensor, rotary bool) (positions int) {
	cos, sin, given := both(b, query, "cosCacheT", "sinCacheT")
	table := gen.Spec{Kind: gen.Uniform, Min: -1, Max: 1}
	b.Valid["cosCacheT"], b.Valid["sinCacheT"] = table, table
	switch {
	case !rotary:
		b.Unread = append(b.Unread, "cosCacheT", "sinCacheT")
	case !given:
		b.BadAttr("do_rotary", "needs the inputs cosCacheT and sinCacheT")
	case len(cos.Shape) != 2 || cos.Shape[1] == 0 || 2*cos.Shape[1] > c.D:
		b.BadTensor(cos, "shape", "must be [positions, pairs], with 1 to %d pairs for heads of %d channels, not %s", c.D/2, c.D, cos.Shape)
	default:
		b.Shape(sin, cos.Shape...)
		c.pairs = cos.Shape[1]
		return cos.Shape[0]
	}
	return math.MaxInt32
}

func (c *call) define(b *op.Binder) {
	query, key, value := c.sources()
	b.Define(map[string]int{
		"B": c.B, "S": c.S, "H": c.H, "G": c.G, "D": c.D, "P": c.P, "capacity": c.capacity,
		"groupHeads": c.H / c.G, "pairs": c.pairs, "window": c.window,
		"queryStride": query.stride, "keyStride": key.stride, "keyOffset": key.offset, "valueOffset": value.offset,
		"biasBatchStride": c.biasBatchStride, "biasHeadStride": c.biasHeadStride, "biasTokenStride": c.biasTokenStride,
	}, map[string]bool{
		"packed": c.packed, "inPlace": c.inPlace, "normed": c.normed, "interleaved": c.interleaved, "float16": c.float16,
		"hasBias": c.hasBias, "blind": c.blind,
	})
	b.Sizes["scale"], b.Sizes["softcap"], b.Sizes["epsilon"] = formula.Num(c.scale), formula.Num(c.softcap), formula.Num(c.epsilon)
}
