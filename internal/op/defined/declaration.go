// Package defined makes operators from data: a manifest's own tensors and checks, or a fusion of other operators.
package defined

import (
	"cmp"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Declaration is a contract given as data, by a user's manifest. It has no
// float64 reference: an ONNX reference, the plain variant or expected data takes that place.
type Declaration struct {
	Name string
	// Fusion, if set, gives the tensors, the attributes and the work.
	Fusion  *Fusion
	Inputs  []Input
	Attrs   []op.Attr
	Checks  []Check
	Outputs []Output
	Sizes   []Named
	// Bytes defaults to the size of all tensors, and Flops to none.
	Bytes, Flops *formula.Expr
	Tolerance    casefile.Tolerance
	// AllowsRounding stands in for a Tolerance: results may differ as those of two right kernels do.
	AllowsRounding bool
	Random         *Random
	ONNX           *op.ONNXReference
}

// Input is an input, with the types that it may have (any, if none
// are listed) and the range of its values where a case gives no data.
type Input struct {
	op.Param
	DTypes   []tensor.DType
	Min, Max *formula.Expr
	// Dist, if set, is gen.Distinct or a kind of quantized blocks.
	Dist gen.Kind
}

// Output is an output whose type and shape follow from the inputs.
type Output struct {
	Name         string
	DType, Shape *formula.Expr
}

// Check is a condition on a valid case, with the message for one that breaks it.
type Check struct {
	That    *formula.Expr
	Message string
}

// Named is an expression with a name.
type Named struct {
	Name string
	Expr *formula.Expr
}

// Operator makes the contract that the declaration describes.
func (d *Declaration) Operator() *op.Operator {
	o := &op.Operator{Name: d.Name, Attrs: d.Attrs, Contract: d.bind, ONNX: d.ONNX}
	if d.Random != nil {
		o.Draw = func(drawer *random.Drawer) { drawer.Err = d.Random.draw(drawer, o, d.Fusion) }
	}
	o.Inputs = lists.Map(d.Inputs, func(in Input) op.Param { return in.Param })
	o.Outputs = lists.Map(d.Outputs, func(out Output) op.Param { return op.Param{Name: out.Name} })
	if d.Fusion != nil {
		d.Fusion.describe(o)
	}
	return o
}

// evaluator evaluates a declaration's expressions for one case.
type evaluator struct {
	*op.Binder
	env *formula.Env
}

func (e evaluator) float(what string, expr *formula.Expr, otherwise float64) float64 {
	if expr == nil {
		return otherwise
	}
	f, err := e.env.Float(expr)
	e.report(what, expr, err)
	return f
}

// defineSizes evaluates sizes that can read each other, in any order.
func (e evaluator) defineSizes(sizes []Named) {
	var definitions []formula.Definition
	for _, size := range sizes {
		definitions = append(definitions, formula.Definition{Name: size.Name, Rules: []formula.Rule{{Value: size.Expr}}})
	}
	if failure := e.env.Define(definitions); failure != nil {
		e.report("size "+failure.Name, failure.Expr, failure)
	}
	for _, size := range sizes {
		e.Sizes[size.Name] = e.env.Scope[size.Name]
	}
}

func (e evaluator) report(what string, expr *formula.Expr, err error) {
	if err != nil && e.OK() { // later faults would only follow from the first
		e.Fail(nil, "%s's %s, %q: %v", e.Case.Op, what, expr.Source, err)
	}
}

func (d *Declaration) bind(b *op.Binder) {
	b.Origin = op.InData
	for _, in := range d.Inputs {
		b.Input(in.Name, in.DTypes...)
	}
	if d.Fusion != nil {
		d.Fusion.bind(b)
		if !b.OK() || b.Case.Unsupported != "" {
			return
		}
	}
	e := evaluator{b, &formula.Env{Scope: op.Scope(b.Case)}}
	maps.Copy(e.env.Scope, b.Sizes)
	for _, check := range d.Checks {
		holds, err := e.env.Holds(check.That)
		e.report("check", check.That, err)
		if !holds && b.OK() {
			b.Fail(nil, "%s", check.Message)
		}
	}
	for _, out := range d.Outputs {
		shape, err := e.env.Shape(out.Shape)
		e.report("shape of "+out.Name, out.Shape, err)
		dtype, err := e.env.DType(out.DType)
		e.report("type of "+out.Name, out.DType, err)
		if !b.OK() {
			return
		}
		b.Output(out.Name, dtype, shape)
	}
	maps.Copy(e.env.Scope, op.Scope(b.Case))
	e.defineSizes(d.Sizes)
	for _, in := range d.Inputs {
		if t := b.Case.Tensor(in.Name); t != nil && (in.Max != nil || in.Dist != "") {
			b.Valid[in.Name] = gen.Spec{
				Kind: cmp.Or(in.Dist, gen.Uniform), Min: e.float("min", in.Min, 0), Max: e.float("max", in.Max, op.IndicesBelow(t.Count()).Max),
			}
		}
	}
	b.Bytes = e.float("bytes", d.Bytes, cmp.Or(b.Bytes, b.SizeOfAll()))
	b.Flops, b.Tolerance = e.float("flops", d.Flops, b.Flops), d.Tolerance
	if d.AllowsRounding {
		b.Tolerance, b.DefaultTolerance = roundingTolerance(b.Case), true
	}
}

// roundingTolerance covers libraries and devices that round differently. It is too tight for operands that are cut to float16 or tf32.
func roundingTolerance(c *casefile.Case) casefile.Tolerance {
	if slices.ContainsFunc(c.Outputs, func(t casefile.Tensor) bool { return t.DType == tensor.Float16 }) {
		return casefile.Tolerance{Abs: 1e-4, Rel: 2e-3}
	}
	return casefile.Tolerance{Abs: 1e-5, Rel: 1e-4}
}
