package op

import (
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/text/formula"
)

// Int8 is a call's leave to round the activations of its products to int8, which a model gives with accuracy_level 4.
// Only a variant that makes use of it gets the wider bound.
type Int8 struct {
	// Reference is the call's, with bounds that allow for the rounding. It is nil where there is no leave.
	Reference Reference `json:"-"`
	// Taken marks a call that WithInt8 made.
	Taken bool `json:",omitempty"`
}

// PermitsInt8 reports whether the call, or any part of it, may round to int8.
func (c *Call) PermitsInt8() bool {
	return c.anyPart(func(part *Call) bool { return part.Int8.Reference != nil })
}

// HasInt8Rate reports whether the call, or any part of it, may run at the rate of int8.
func (c *Call) HasInt8Rate() bool {
	return c.anyPart(func(part *Call) bool { return part.ByteFactors || part.PermitsInt8() })
}

// anyPart tests the calls that a graph is made of, at any depth. A call without a graph is its own only part.
func (c *Call) anyPart(holds func(*Call) bool) bool {
	if c.Graph == nil {
		return holds(c)
	}
	return slices.ContainsFunc(c.Graph.Nodes, func(n Node) bool { return n.Call.anyPart(holds) })
}

// WithInt8 gives the call whose bounds allow for the rounding. Its plain variant learns that from the size int8Bound.
func (c *Call) WithInt8() *Call {
	if !c.PermitsInt8() {
		return c
	}
	wider := *c
	wider.Int8.Taken = true
	if c.Graph == nil {
		wider.Reference, wider.Sizes = c.Int8.Reference, maps.Clone(c.Sizes)
		wider.Sizes["int8Bound"] = formula.Bool(true)
		return &wider
	}
	graph := *c.Graph
	graph.Nodes = slices.Clone(graph.Nodes)
	for i := range graph.Nodes {
		graph.Nodes[i].Call = graph.Nodes[i].Call.WithInt8()
	}
	wider.Graph = &graph
	return &wider
}

// Int8Errors bounds what a sum of products loses when its activations are rounded to int8, block by block.
// kernels/MatMulNBits/plain.wgsl has its twin.
type Int8Errors struct {
	// worst has each term at its largest error, and seen at the error that its own activation gets.
	// ties has the largest errors of those that lie halfway between two steps.
	worst, seen, ties Sum
}

// AddBlock adds the terms of one block, whose weights are whole multiples of scale, or nearly so.
//
// The block's largest activation becomes 127 steps, so that each errs by at most half a step. A kernel whose
// multiply-adds round twice can lose one more step times the scale as it converts the block's integer sum.
func (e *Int8Errors) AddBlock(activations, weights []float64, scale float64) {
	top := 0x1p-118 // keeps a step a normal float32
	for _, a := range activations {
		top = max(top, math.Abs(a))
	}
	step := top / 127
	for i, a := range activations {
		e.worst.Add(step / 2 * weights[i])
		off := math.RoundToEven(a/step) - a/step
		e.seen.Add(off * step * weights[i])
		if math.Abs(off) > 0.499 {
			e.ties.Add(step / 2 * weights[i])
		}
	}
	e.worst.Add(step * scale)
}

// Bound is far below the worst case for a long sum. A kernel may round activations that it computed itself, and that differ in
// their last bits. Its errors are then others, which add like a random walk: five times the root is 8.7 deviations. Where errors
// lean one way, as among nearly equal activations, those that are seen do too. And it may round all ties up, or all down.
func (e *Int8Errors) Bound() float64 {
	return min(e.worst.Magnitude, math.Abs(e.seen.Value)+math.Abs(e.ties.Value)+5*math.Sqrt(e.worst.squares))
}
