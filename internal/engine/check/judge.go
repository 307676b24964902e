// Package check decides whether output elements are right. It has the rules
// and no GPU; internal/engine/shaders/compare.wgsl applies the same rules there.
package check

import (
	"math"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// Poison fills outputs before a kernel runs. It is a NaN in every float type.
const Poison uint32 = 0xfff5fff5

// LaterPoison fills an output before a later call. An integer may equal Poison by right, so
// it gets the complement. A float gets an ordinary number, which shows a kernel that skips
// whatever already looks like a result, and so was timed for work that it never did.
func LaterPoison(t tensor.DType) uint32 {
	if t.IsFloat() {
		return 0x3c4a3c4a
	}
	return ^Poison
}

// halfOverflow stands for infinity among float16 values: it is where the next one would lie.
const halfOverflow = 65536

const leastNormalHalf = 0x1p-14

// Rule judges the elements of one tensor.
type Rule struct {
	DType tensor.DType
	// Scale multiplies the operator's bound, and Tolerance is added to it. With a Scale of 0, not even a flush is allowed.
	Scale     float64
	Tolerance casefile.Tolerance

	widening float64 // what RuleFor adds to a scale of 1
}

// NewRule holds a tensor to the operator's bound, loosened only by a declared accuracy.
func NewRule(t tensor.DType, operator casefile.Tolerance, declared *manifest.Accuracy) Rule {
	r := Rule{DType: t, Scale: 1, Tolerance: operator}
	if declared != nil {
		r.Scale = declared.BoundScale
		r.Tolerance = casefile.Tolerance{
			Abs: operator.Abs*r.Scale + declared.Tolerance.Abs, Rel: operator.Rel*r.Scale + declared.Tolerance.Rel,
		}
	}
	return r
}

// RuleFor is the rule for an output of a call. The operator's bound takes
// rounding errors to be independent, but where every float input is patterned
// the terms repeat, and so can their errors. Only the worst case then holds, one
// rounding for each term; OnRandomData the call is still held to the usual bound.
func RuleFor(call *op.Call, t tensor.DType, declared *manifest.Accuracy) Rule {
	r := NewRule(t, call.Tolerance, declared)
	varied := func(in casefile.Tensor) bool { return in.DType.IsFloat() && !in.Data.Patterned() && !in.Data.Flat() }
	if call.Terms > 1 && !slices.ContainsFunc(call.Case.Inputs, varied) {
		r.widening = max(op.WorstCase(call.Terms)-1, 0)
		r.Scale *= 1 + r.widening
	}
	return r
}

// ExpectedRule holds an output to its expected data: within the file's tolerance, or else twice the bound.
func ExpectedRule(call *op.Call, output *casefile.Tensor, declared *manifest.Accuracy) Rule {
	if output.Tolerance != nil {
		return NewRule(output.DType, *output.Tolerance, declared)
	}
	return RuleFor(call, output.DType, declared).Twice()
}

// Twice is the rule for comparing with another kernel, which may err as far the other way.
func (r Rule) Twice() Rule {
	r.Scale += 1 + r.widening
	return r
}

// Bound is the largest error allowed around a wanted element.
func (r Rule) Bound(want op.Element) float64 {
	if !r.DType.IsFloat() || math.IsNaN(want.Value) || math.IsInf(want.Value, 0) {
		return 0
	}
	bound := r.Tolerance.Abs + r.Tolerance.Rel*math.Abs(want.Value)
	if !want.Exact {
		bound += r.Scale * (want.Slack + r.DType.ULP(want.Value))
	}
	return bound
}

// Share gives an element's error as a share of its bound. Above 1 it is wrong.
func (r Rule) Share(got uint64, want op.Element) float64 {
	g, w, bound := r.DType.Decode(got), want.Value, r.Bound(want)
	if r.DType == tensor.Float32 && math.Abs(w) > math.MaxFloat32 {
		w = float64(float32(w))
	}
	switch {
	case g == w && want.Exact && !r.DType.IsFloat() && got != want.Bits(r.DType): // a float64 cannot tell the widest integers apart
		return math.Inf(1)
	case g == w:
		return 0
	case math.IsNaN(g) && math.IsNaN(w) && !IsPoison(r.DType, got, Poison):
		return 0
	case g == 0 && r.DType == tensor.Float16 && math.Abs(w)-bound < leastNormalHalf && r.Scale > 0:
		return 0 // WGSL lets a subnormal result be flushed
	case r.DType == tensor.Float16 && !math.IsInf(w, 0):
		g, w = min(max(g, -halfOverflow), halfOverflow), min(max(w, -halfOverflow), halfOverflow)
	}
	if share := math.Abs(g-w) / bound; !math.IsNaN(share) {
		return share
	}
	return math.Inf(1)
}

// ShareWith is Share for an element that may be off by its sensitivity to the inputs too, unless that is nil.
func (r Rule) ShareWith(sensitivity InputSensitivity, i int, got uint64, want op.Element) float64 {
	share := r.Share(got, want)
	if share <= 1 || sensitivity == nil || !r.DType.IsFloat() || IsPoison(r.DType, got, Poison) {
		return share
	}
	switch extra := sensitivity(i, Distance(r.DType.Decode(got), want.Value)); {
	case math.IsInf(extra, 1):
		return 0
	case extra > 0:
		return r.Share(got, op.Element{Value: want.Value, Slack: max(want.Slack, 0) + extra})
	}
	return share
}

// Stored makes a wanted element of one that lies in a buffer. A negative slack marks it as exact.
func Stored(t tensor.DType, bits uint64, slack float64) op.Element {
	e := op.FromBits(t, bits)
	e.Slack, e.Exact = slack, slack < 0
	return e
}

// IsPoison reports whether an element still has the bits that a poison word gave it.
func IsPoison(t tensor.DType, bits uint64, poison uint32) bool {
	for shift := 0; shift < 16; shift += t.Bits() { // the two bytes of a poison differ
		if bits == (uint64(poison)<<32|uint64(poison))>>shift&t.Mask() {
			return true
		}
	}
	return false
}

// Spell writes an element's value with all its digits.
func Spell(t tensor.DType, bits uint64) string {
	switch {
	case t == tensor.Int64:
		return strconv.FormatInt(int64(bits), 10)
	case t == tensor.Uint64:
		return strconv.FormatUint(bits, 10)
	case t == tensor.Float64:
		return strconv.FormatFloat(t.Decode(bits), 'g', -1, 64)
	case t.IsFloat():
		return strconv.FormatFloat(t.Decode(bits), 'g', -1, 32)
	}
	return strconv.FormatFloat(t.Decode(bits), 'f', 0, 64)
}
