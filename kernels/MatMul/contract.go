// Package matmul is the operator MatMul.
package matmul

import (
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "MatMul", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "a", ONNX: "A"}, {Name: "b", ONNX: "B", Weight: true}},
	Outputs:  []op.Param{{Name: "y", ONNX: "Y"}},
	Contract: bind,
	Draw:     draw,
}

// call is one product of M by K and K by N for each place in batchShape.
type call struct {
	M, K, N    int
	batchShape tensor.Shape
	// A step along an axis of batchShape moves this many matrices in a and in b.
	aSteps, bSteps []int
	half           bool
}

func bind(b *op.Binder) {
	left := b.Input("a", op.FloatTypes...)
	right := b.InputLike("b", left)
	if len(left.Shape) == 0 {
		b.BadTensor(left, "shape", "must have at least one axis")
	}
	if len(right.Shape) == 0 {
		b.BadTensor(right, "shape", "must have at least one axis")
	}
	if !b.OK() {
		return
	}

	// A vector is one row of a or one column of b, and the output lacks that axis.
	c := call{M: 1, K: left.Shape.Last(), N: 1, half: left.DType == tensor.Float16}
	var aBatch, bBatch, matrix tensor.Shape
	depth := right.Shape[0]
	if rank := len(left.Shape); rank > 1 {
		aBatch, c.M = left.Shape[:rank-2], left.Shape[rank-2]
		matrix = append(matrix, c.M)
	}
	if rank := len(right.Shape); rank > 1 {
		bBatch, depth, c.N = right.Shape[:rank-2], right.Shape[rank-2], right.Shape.Last()
		matrix = append(matrix, c.N)
	}
	if depth != c.K {
		b.BadTensor(right, "shape", "%s has %d rows, but %s of a has %d columns", right.Shape, depth, left.Shape, c.K)
	}
	batchShape, ok := tensor.Broadcast(aBatch, bBatch)
	if !ok {
		b.BadTensor(right, "shape", "its batches %s do not broadcast with %s of a", bBatch, aBatch)
	}
	if !b.OK() {
		return
	}
	b.Output("y", left.DType, slices.Concat(batchShape, matrix))

	if bBatch.Count() == 1 { // all batches have the same weights, so they are just more rows
		c.M *= aBatch.Count()
		batchShape, aBatch, bBatch = tensor.Shape{1}, nil, nil
	}
	c.batchShape, c.aSteps, c.bSteps = batchShape, aBatch.Strides(batchShape), bBatch.Strides(batchShape)
	b.Define(map[string]int{"M": c.M, "K": c.K, "N": c.N, "batches": batchShape.Count(), "batchRank": len(batchShape)},
		map[string]bool{"float16": c.half})
	b.DefineLists(map[string][]int{"batchShape": batchShape, "aSteps": c.aSteps, "bSteps": c.bSteps})
	b.Bytes = b.SizeOfAll()
	b.Flops, b.MatrixUnits = 2*float64(batchShape.Count())*float64(c.M)*float64(c.K)*float64(c.N), c.half
	b.LongSum = op.LongSum{Terms: c.K, Factors: []string{"a"}, Linear: true}
	b.Terms, b.Reference = max(c.K, 1), c.reference
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	a, b := in("a"), in("b")
	return func(i int) op.Element {
		row, column := i/c.N%c.M*c.K, i%c.N
		for axis, at := range c.batchShape.Coords(i / (c.M * c.N)) {
			row += at * c.aSteps[axis] * c.M * c.K
			column += at * c.bSteps[axis] * c.K * c.N
		}
		var y op.Sum
		for k := range c.K {
			y.Add(a.At(row+k) * b.At(column+k*c.N))
		}
		return y.Element(c.K)
	}
}
