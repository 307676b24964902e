// Package causalconv is the operator CausalConvWithState.
package causalconv

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "CausalConvWithState", Domain: op.MicrosoftDomain, AlsoIn: []string{op.ONNXDomain}, Words: []string{"conv"},
	Inputs: []op.Param{
		{Name: "inputT", ONNX: "input"},
		{Name: "weightT", ONNX: "weight", Weight: true},
		{Name: "biasT", ONNX: "bias", Weight: true, Optional: true},
		{Name: "pastStateT", ONNX: "past_state", Optional: true},
	},
	Outputs: []op.Param{{Name: "outputT", ONNX: "output"}, {Name: "presentStateT", ONNX: "present_state"}},
	Attrs: []op.Attr{
		{Name: "activation", Type: op.String, Default: formula.Str("none")},
		{Name: "ndim", Default: formula.Num(1)},
		{Name: "dilation", Default: formula.Num(1)},
		{Name: "channels_last", Default: formula.Num(0)},
		{Name: "state_window", Default: formula.Num(0)},
	},
	Contract: bind,
	Draw:     draw,
}

// call is a filter of K taps along L steps, for B batches of C channels, with P steps of history.
type call struct {
	B, C, L, K, P      int
	dilation, slots    int
	window             bool
	channelsLast, silu bool
}

func bind(b *op.Binder) {
	activation := b.Choice("activation", "none", "silu", "swish")
	b.OneOf("ndim", 1)
	window := b.Between("state_window", 0, 8)
	c := call{
		dilation: b.Between("dilation", 1, tensor.MaxElements), slots: max(window, 1), window: window > 0,
		channelsLast: b.OneOf("channels_last", 0, 1) == 1, silu: activation != "none",
	}
	input := b.Input("inputT", op.FloatTypes...)
	weight, bias, past := b.InputLike("weightT", input), b.InputLike("biasT", input), b.InputLike("pastStateT", input)
	if rank := len(input.Shape); c.channelsLast && rank < 3 {
		b.BadTensor(input, "shape", "must be [B, L, channels...], not %s", input.Shape)
	} else if !c.channelsLast && rank != 3 {
		b.BadTensor(input, "shape", "must be [B, C, L], not %s", input.Shape)
	}
	if len(weight.Shape) != 3 || weight.Shape[2] == 0 {
		b.BadTensor(weight, "shape", "must be [C, 1, K] with K at least 1, not %s", weight.Shape)
	} else if !(tensor.Shape{weight.Shape[2], c.dilation}).Fits() {
		b.BadAttr("dilation", "makes the state longer than the limit of 2^40")
	}
	if !b.OK() {
		return
	}

	c.B, c.C, c.L, c.K = input.Shape[0], input.Shape[1], input.Shape[2], weight.Shape[2]
	c.P = (c.K - 1) * c.dilation
	if c.K == 1 { // a lone tap is never dilated, and a shader's integers have 32 bits
		c.dilation = min(c.dilation, math.MaxInt32)
	}
	state := tensor.Shape{c.B, c.C, c.P}
	if c.channelsLast {
		c.L, c.C = input.Shape[1], input.Shape[2:].Count()
		state = slices.Concat(tensor.Shape{c.B, c.P}, input.Shape[2:])
	}
	if c.window {
		state = slices.Insert(state, 0, window)
	}
	b.Shape(weight, c.C, 1, c.K)
	b.Shape(bias, c.C)
	b.Shape(past, state...)
	b.Output("outputT", input.DType, input.Shape)
	b.Output("presentStateT", input.DType, state)

	b.Define(
		map[string]int{"B": c.B, "C": c.C, "L": c.L, "K": c.K, "P": c.P, "dilation": c.dilation, "stateWindow": window},
		map[string]bool{"channelsLast": c.channelsLast, "silu": c.silu, "hasBias": bias != nil, "hasState": past != nil})
	b.Bytes = b.SizeOf("inputT", "weightT", "biasT", "outputT", "presentStateT") + b.SizeOf("pastStateT")/float64(c.slots)
	b.Flops = 2 * float64(input.Count()) * float64(c.K)
	b.LongSum = op.LongSum{Terms: c.K, Factors: []string{"inputT", "pastStateT"}, Linear: !c.silu}
	b.Terms, b.Reference = c.K, c.reference
}

// locate splits a flat index into a tensor with the given number of steps.
func (c call) locate(i, steps int) (batch, channel, step int) {
	if c.channelsLast {
		return i / (steps * c.C), i % c.C, i / c.C % steps
	}
	return i / (steps * c.C), i / steps % c.C, i % steps
}

func (c call) index(batch, channel, step, steps int) int {
	if c.channelsLast {
		return (batch*steps+step)*c.C + channel
	}
	return (batch*c.C+channel)*steps + step
}

// history reads step i of the past state followed by the input.
func (c call) history(input, past *gen.Reader, batch, channel, i int) float64 {
	switch {
	case i >= c.P:
		return input.At(c.index(batch, channel, i-c.P, c.L))
	case past == nil:
		return 0
	}
	return past.At(c.index((c.slots-1)*c.B+batch, channel, i, c.P))
}

func (c call) reference(in op.Inputs, output string) func(int) op.Element {
	input, weight, bias, past := in("inputT"), in("weightT"), in("biasT"), in("pastStateT")
	if output == "presentStateT" {
		return func(i int) op.Element {
			slotAndBatch, channel, step := c.locate(i, c.P)
			consumed := c.L - c.slots + slotAndBatch/c.B + 1
			if c.window && consumed < 1 {
				return op.Element{Exact: true}
			}
			return op.Element{Value: c.history(input, past, slotAndBatch%c.B, channel, consumed+step), Exact: true}
		}
	}
	return func(i int) op.Element {
		batch, channel, step := c.locate(i, c.L)
		var z op.Sum
		if bias != nil {
			z.Add(bias.At(channel))
		}
		for j := range c.K {
			z.Add(weight.At(channel*c.K+j) * c.history(input, past, batch, channel, step+j*c.dilation))
		}
		if c.silu {
			return op.SiLU(z.Element(c.K + 1))
		}
		return z.Element(c.K + 1)
	}
}
