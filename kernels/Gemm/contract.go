// Package gemm is the operator Gemm.
package gemm

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Operator is the contract.
var Operator = &op.Operator{
	Name: "Gemm", Domain: op.ONNXDomain,
	Inputs: []op.Param{
		{Name: "a", ONNX: "A"},
		{Name: "b", ONNX: "B", Weight: true},
		{Name: "c", ONNX: "C", Optional: true, Weight: true},
	},
	Outputs: []op.Param{{Name: "y", ONNX: "Y"}},
	Attrs: []op.Attr{
		{Name: "alpha", Type: op.Float, Default: formula.Num(1)},
		{Name: "beta", Type: op.Float, Default: formula.Num(1)},
		{Name: "transA", Default: formula.Num(0)},
		{Name: "transB", Default: formula.Num(0)},
	},
	Contract: bind,
	Draw:     draw,
}

// matrix is an operand after any transposition. Its steps are those to the next row and to the next column.
type matrix struct {
	rows, columns int
	steps         []int
}

func (m matrix) place(row, column int) int { return row*m.steps[0] + column*m.steps[1] }

// call is alpha * a * b + beta * c.
type call struct {
	a, b, c     matrix
	alpha, beta float64
	addsC       bool
}

func bind(b *op.Binder) {
	left := b.FloatInput("a")
	right, added := b.InputLike("b", left), b.InputLike("c", left)
	transA, transB := b.Integer("transA") != 0, b.Integer("transB") != 0
	c := call{a: operand(b, left, transA), b: operand(b, right, transB), alpha: b.Float32("alpha"), beta: b.Float32("beta")}
	if b.OK() && c.a.columns != c.b.rows {
		b.BadTensor(right, "shape", "%s gives %d rows, but %s of a gives %d columns", right.Shape, c.b.rows, left.Shape, c.a.columns)
	}
	if !b.OK() {
		return
	}
	M, K, N := c.a.rows, c.a.columns, c.b.columns
	shape := tensor.Shape{M, N}
	c.c.steps = []int{0, 0}
	if added != nil {
		if !added.Shape.BroadcastsTo(shape) {
			b.BadTensor(added, "shape", "must broadcast to %s, which %s does not", shape, added.Shape)
			return
		}
		c.c.steps, c.addsC = added.Shape.Strides(shape), c.beta != 0
	}
	b.Output("y", left.DType, shape)

	half := left.DType == tensor.Float16
	b.Define(map[string]int{"M": M, "K": K, "N": N, "batches": 1},
		map[string]bool{"float16": half, "transA": transA, "transB": transB, "addsC": c.addsC})
	b.Sizes["alpha"], b.Sizes["beta"], b.Sizes["cSteps"] = formula.Num(c.alpha), formula.Num(c.beta), formula.Ints(c.c.steps)
	b.Bytes = b.SizeOfAll()
	b.Flops, b.MatrixUnits = 2*float64(M)*float64(K)*float64(N), half
	b.LongSum = op.LongSum{Terms: K, Factors: []string{"a"}, Linear: true}
	b.Terms, b.Reference = max(K, 1), c.reference
}

func operand(b *op.Binder, t *casefile.Tensor, transposed bool) matrix {
	switch {
	case len(t.Shape) != 2:
		b.BadTensor(t, "shape", "must have two axes, not be %s", t.Shape)
		return matrix{}
	case transposed:
		return matrix{t.Shape[1], t.Shape[0], []int{1, t.Shape[1]}}
	}
	return matrix{t.Shape[0], t.Shape[1], []int{t.Shape[1], 1}}
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	a, b, added := in("a"), in("b"), in("c")
	return func(i int) op.Element {
		row, column := i/c.b.columns, i%c.b.columns
		var y op.Sum
		if c.addsC {
			y.Add(c.beta * added.At(c.c.place(row, column)))
		}
		for k := range c.a.columns {
			y.Add(c.alpha * a.At(c.a.place(row, k)) * b.At(c.b.place(k, column)))
		}
		return y.Element(c.a.columns + 1)
	}
}
