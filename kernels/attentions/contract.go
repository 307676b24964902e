// Package attentions has the operators Attention and MultiHeadAttention, which differ in their layouts and masks.
package attentions

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/attend"
)

// Operators lists the contracts.
var Operators = []*op.Operator{standard, multiHead}

// call is the attention of S queries in H heads over T keys in G heads, of which the first P are past ones.
type call struct {
	attend.Scoring
	B, S, T, P, H, G, D, Dv int
	causal                  bool

	query, key, value, output layout
	// keyBias and valueBias are where theirs begin in the bias, or -1.
	keyBias, valueBias int

	// maskSteps are along batches, heads, queries and keys. Keys from maskKeys on are not seen.
	maskSteps []int
	maskKeys  int
	padding   padding
}

// layout has the steps of a tensor along batches, heads and tokens.
type layout [3]int

func (l layout) start(batch, head, token int) int { return batch*l[0] + head*l[1] + token*l[2] }

func headsFirst(heads, tokens, width int) layout {
	return layout{heads * tokens * width, tokens * width, width}
}

func tokensFirst(heads, tokens, width int) layout {
	return layout{heads * tokens * width, width, heads * width}
}

// splitHeads reads [B, heads, tokens, width] or [B, tokens, heads*width].
func splitHeads(b *op.Binder, t *casefile.Tensor, heads int) (l layout, tokens, width int) {
	switch s := t.Shape; {
	case len(s) == 4 && s[1] == heads && s[3] > 0:
		return headsFirst(heads, s[2], s[3]), s[2], s[3]
	case len(s) == 3 && s[2]%heads == 0 && s[2] > 0:
		return tokensFirst(heads, s[1], s[2]/heads), s[1], s[2] / heads
	}
	b.BadTensor(t, "shape", "must be [B, %d, tokens, width] or [B, tokens, %d*width] with a width above 0, not %s", heads, heads, t.Shape)
	return l, 0, 0
}

// readHeads reads the sizes, given the numbers of heads, and reports whether the tensors agree on them.
func (c *call) readHeads(b *op.Binder) bool {
	query := b.FloatInput("query")
	key, value := b.InputLike("key", query), b.InputLike("value", query)
	var keys, values, keyWidth int
	c.query, c.S, c.D = splitHeads(b, query, c.H)
	c.key, keys, keyWidth = splitHeads(b, key, c.G)
	c.value, values, c.Dv = splitHeads(b, value, c.G)
	if !b.OK() {
		return false
	}
	c.B, c.Float16 = query.Shape[0], query.DType == tensor.Float16
	if key.Shape[0] != c.B || keyWidth != c.D {
		b.BadTensor(key, "shape", "must have %d batches and heads of %d channels, like query, not be %s", c.B, c.D, key.Shape)
	}
	if value.Shape[0] != c.B || values != keys {
		b.BadTensor(value, "shape", "must have %d batches of %d tokens, like key, not be %s", c.B, keys, value.Shape)
	}
	pastKey, pastValue := b.InputLike("pastKey", query), b.InputLike("pastValue", query)
	if (pastKey == nil) != (pastValue == nil) {
		b.Fail([]string{"inputs"}, "pastKey and pastValue must be given together")
	} else if pastKey != nil && len(pastKey.Shape) == 4 {
		c.P = pastKey.Shape[2]
	}
	b.Shape(pastKey, c.B, c.G, c.P, c.D)
	b.Shape(pastValue, c.B, c.G, c.P, c.Dv)
	c.T = c.P + keys
	if c.T == 0 {
		b.Lacks("no keys")
	}
	return b.OK()
}

// readMask takes a mask that broadcasts to the scores, or that ends before the last keys.
func (c *call) readMask(b *op.Binder) {
	c.maskSteps, c.maskKeys = make([]int, 4), c.T
	mask := b.Input("mask")
	if mask == nil {
		return
	}
	if last := mask.Shape.Last(); last > 1 && last < c.T {
		c.maskKeys = last
	}
	scores := tensor.Shape{c.B, c.H, c.S, c.maskKeys}
	if !mask.Shape.BroadcastsTo(scores) {
		b.BadTensor(mask, "shape", "%s does not broadcast to the scores' %s", mask.Shape, tensor.Shape{c.B, c.H, c.S, c.T})
		return
	}
	c.maskSteps = mask.Shape.Strides(scores)
	if mask.DType != tensor.Bool {
		b.Valid["mask"] = gen.Spec{Kind: gen.Uniform, Min: -4, Max: 1}
	}
}

// define declares the outputs, with the present ones wherever there is a past, and describes the call.
func (c *call) define(b *op.Binder) {
	query := b.Input("query")
	if len(query.Shape) == 3 {
		c.output = tokensFirst(c.H, c.S, c.Dv)
		b.Output("output", query.DType, tensor.Shape{c.B, c.S, c.H * c.Dv})
	} else {
		c.output = headsFirst(c.H, c.S, c.Dv)
		b.Output("output", query.DType, tensor.Shape{c.B, c.H, c.S, c.Dv})
	}
	hasPresent := b.Input("pastKey") != nil || b.Case.Tensor("presentKey") != nil || b.Case.Tensor("presentValue") != nil
	if hasPresent {
		b.Output("presentKey", query.DType, tensor.Shape{c.B, c.G, c.T, c.D})
		b.Output("presentValue", query.DType, tensor.Shape{c.B, c.G, c.T, c.Dv})
	}
	b.Define(map[string]int{
		"B": c.B, "S": c.S, "T": c.T, "P": c.P, "H": c.H, "G": c.G, "D": c.D, "Dv": c.Dv,
		"maskKeys": c.maskKeys, "keyBias": c.keyBias, "valueBias": c.valueBias,
	}, map[string]bool{
		"causal": c.causal, "float16": c.Float16, "hasPresent": hasPresent, "hasMask": b.Input("mask") != nil, "hasBias": b.Input("bias") != nil,
	})
	b.DefineLists(map[string][]int{
		"querySteps": c.query[:], "keySteps": c.key[:], "valueSteps": c.value[:], "outputSteps": c.output[:], "maskSteps": c.maskSteps,
	})
	b.Sizes["scale"], b.Sizes["softcap"] = formula.Num(c.Scale), formula.Num(c.Softcap)
	c.padding.define(b)

	b.Bytes = b.SizeOfAll()
	b.Flops, b.MatrixUnits = 2*float64(c.B)*float64(c.H)*c.scoresOfAHead()*float64(c.D+c.Dv), c.Float16
	b.LongSum = op.LongSum{Terms: c.T, Factors: []string{"value", "pastValue"}}
	b.Terms, b.Reference = max(c.T, 3), c.reference
}

// scoresOfAHead counts those that causality leaves.
func (c *call) scoresOfAHead() float64 {
	if !c.causal {
		return float64(c.S) * float64(c.T)
	}
	rising := float64(min(c.S, c.T-c.P))
	return rising*float64(c.P) + rising*(rising+1)/2 + (float64(c.S)-rising)*float64(c.T)
}
