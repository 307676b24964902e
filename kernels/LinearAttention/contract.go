// Package linearattention is the operator LinearAttention.
package linearattention

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/attend"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "LinearAttention", Domain: op.MicrosoftDomain, AlsoIn: []string{op.ONNXDomain},
	Inputs: []op.Param{
		{Name: "query"},
		{Name: "key"},
		{Name: "value"},
		{Name: "pastState", ONNX: "past_state", Optional: true},
		{Name: "decay", Optional: true},
		{Name: "beta", Optional: true},
	},
	Outputs: []op.Param{{Name: "output"}, {Name: "presentState", ONNX: "present_state"}},
	Attrs: []op.Attr{
		{Name: "q_num_heads"},
		{Name: "kv_num_heads"},
		{Name: "update_rule", Type: op.String, Default: formula.Str("gated_delta")},
		{Name: "scale", Type: op.Float, Default: formula.Num(0)},
		{Name: "chunk_size", Optional: true},
		{Name: "state_window", Optional: true, Only: []formula.Value{formula.Num(0)}},
	},
	Contract: bind,
	Draw:     draw,
}

var rules = []string{"linear", "gated", "delta", "gated_delta"}

// mostChannels is what a thread of the plain variant can hold of a column of the state.
const mostChannels = 1024

// call runs T tokens through G states of D by Dv in each of B batches. Each state is read by `readers` heads of the queries.
type call struct {
	B, T, H, G, keyHeads, D, Dv, readers int
	gated, delta                         bool
	// decays and betas count those of one token.
	decays, betas int
	scale         float64
}

func bind(b *op.Binder) {
	c := &call{H: b.Between("q_num_heads", 1, tensor.MaxElements), G: b.Between("kv_num_heads", 1, tensor.MaxElements)}
	rule := b.Choice("update_rule", rules...)
	c.gated, c.delta = rule == "gated" || rule == "gated_delta", rule == "delta" || rule == "gated_delta"
	if !b.OK() || !c.readHeads(b) {
		return
	}
	c.decays = c.readGate(b, "decay", c.gated, c.G, c.G*c.D)
	c.betas = c.readGate(b, "beta", c.delta, c.G, 1)
	c.scale = attend.Scale(b, c.D)
	dtype, past := b.Input("query").DType, b.Input("pastState", op.FloatTypes...)
	b.Shape(past, c.B, c.G, c.D, c.Dv)
	b.Output("output", dtype, tensor.Shape{c.B, c.T, c.G * c.readers * c.Dv})
	if past != nil {
		dtype = past.DType
	}
	b.Output("presentState", dtype, tensor.Shape{c.B, c.G, c.D, c.Dv})
	if b.OK() {
		c.describe(b)
	}
}

// readHeads reports whether queries, keys and values agree on the sizes.
func (c *call) readHeads(b *op.Binder) bool {
	query := b.Input("query", op.FloatTypes...)
	widthOf := func(name string, parts int) int {
		t := b.InputLike(name, query)
		if s := t.Shape; len(s) != 3 || !slices.Equal(s[:2], query.Shape[:2]) || s[2] == 0 || s[2]%parts != 0 {
			b.BadTensor(t, "shape", "must be [B, T, a multiple of %d above 0], not %s", parts, s)
		}
		return t.Shape.Last() / parts
	}
	c.D = widthOf("query", c.H)
	if !b.OK() {
		return false
	}
	c.B, c.T, c.keyHeads, c.Dv = query.Shape[0], query.Shape[1], widthOf("key", c.D), widthOf("value", c.G)
	c.readers = max(1, c.H/c.G)
	if b.OK() && c.G%c.keyHeads != 0 {
		b.BadTensor(b.Input("key"), "shape", "its %d heads do not divide kv_num_heads", c.keyHeads)
	}
	if c.H%c.G != 0 && c.G%c.H != 0 {
		b.BadAttr("q_num_heads", "must divide kv_num_heads or be a multiple of it, not %d", c.H)
	}
	if c.D > mostChannels {
		b.Lacks("keys of more than %d channels", mostChannels)
	}
	return b.OK()
}

// readGate gives the numbers for each token of an input that the rule may need.
func (c *call) readGate(b *op.Binder, name string, needed bool, usual, other int) int {
	t := b.InputLike(name, b.Input("query"))
	switch {
	case !needed && t != nil:
		b.Unread = append(b.Unread, name)
	case !needed:
	case t == nil:
		b.Fail([]string{"inputs"}, "the rule %s needs the input %q", b.Case.Attrs["update_rule"], name)
	case t.Shape.Last() == other:
		b.Shape(t, c.B, c.T, other)
		return other
	default:
		b.Shape(t, c.B, c.T, usual)
	}
	return usual
}

func (c *call) describe(b *op.Binder) {
	b.Define(map[string]int{
		"B": c.B, "T": c.T, "H": c.H, "G": c.G, "keyHeads": c.keyHeads, "D": c.D, "Dv": c.Dv, "readers": c.readers, "decays": c.decays, "betas": c.betas,
	}, map[string]bool{"gated": c.gated, "delta": c.delta, "hasPast": b.Input("pastState") != nil})
	b.Sizes["scale"] = formula.Num(c.scale)

	// The state stays in range if keys have a length near 1, decays are logarithms of shares, and betas are shares.
	channel := math.Sqrt(min(3, 1+float64(c.D)/16) / float64(c.D))
	b.Valid["key"] = gen.Spec{Kind: gen.Uniform, Min: -channel, Max: channel}
	b.Valid["decay"], b.Valid["beta"] = gen.Spec{Kind: gen.Uniform, Min: -0.25}, gen.Spec{Kind: gen.Uniform, Max: 1}

	operations := 2 + 2*c.readers
	b.Bytes = b.SizeOf("query", "key", "value", "pastState", "output", "presentState")
	if c.gated {
		operations, b.Bytes = operations+1, b.Bytes+b.SizeOf("decay")
	}
	if c.delta {
		operations, b.Bytes = operations+2, b.Bytes+b.SizeOf("beta")
	}
	b.Flops = float64(operations) * float64(c.B*c.T) * float64(c.G*c.D*c.Dv)
	b.Terms, b.Reference = max(3*c.T*c.D, 3), c.reference
}
