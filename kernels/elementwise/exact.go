package elementwise

import (
	"cmp"
	"math"
	"slices"

	"example.com/wgslbench/internal/tensor"
)

// number is an element of any type. The bits of an integer are extended to 64, so that Go's arithmetic on them wraps as ONNX's does.
// It has no type if it stands for an input that is left out.
type number struct {
	dtype tensor.DType
	bits  uint64
}

// operands are the elements of an operator's inputs, in their order.
type operands struct {
	a, b, c number
	result  tensor.DType
	settings
}

func (n number) float() float64 { return n.dtype.Decode(n.bits) }

func (n number) isSet() bool { return n.float() != 0 }

func (n number) isNegative() bool { return n.dtype.IsSigned() && int64(n.bits) < 0 }

func (n number) magnitude() uint64 { return negatedIf(n.isNegative(), n.bits) }

func negatedIf(negative bool, bits uint64) uint64 {
	if negative {
		return -bits
	}
	return bits
}

func flag(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// order is how one number compares with another.
type order int

const (
	less order = iota - 1
	equal
	greater
	unordered // one of them is NaN
)

func compare(a, b number) order {
	switch {
	case a.dtype.IsSigned():
		return order(cmp.Compare(int64(a.bits), int64(b.bits)))
	case !a.dtype.IsFloat():
		return order(cmp.Compare(a.bits, b.bits))
	case math.IsNaN(a.float()) || math.IsNaN(b.float()):
		return unordered
	}
	return order(cmp.Compare(a.float(), b.float()))
}

func holdsIf(orders ...order) func(operands) uint64 {
	return func(v operands) uint64 { return flag(slices.Contains(orders, compare(v.a, v.b))) }
}

// greatest and least give NaN if either is.
func greatest(a, b number) number { return secondIf(less, a, b) }

func least(a, b number) number { return secondIf(greater, a, b) }

func secondIf(wanted order, a, b number) number {
	if compare(a, b) == wanted || math.IsNaN(b.float()) {
		return b
	}
	return a
}

func clip(v operands) uint64 {
	x := v.a
	if v.b.dtype != 0 {
		x = greatest(x, v.b)
	}
	if v.c.dtype != 0 {
		x = least(x, v.c)
	}
	return x.bits
}

func where(v operands) uint64 {
	if v.a.isSet() {
		return v.b.bits
	}
	return v.c.bits
}

// quotient rounds toward zero. ONNX leaves a division by zero open, and here it gives 0.
func quotient(v operands) uint64 {
	if v.b.bits == 0 {
		return 0
	}
	return negatedIf(v.a.isNegative() != v.b.isNegative(), v.a.magnitude()/v.b.magnitude())
}

// remainder has the sign of the divisor, or with fmod that of the dividend.
func remainder(v operands) uint64 {
	switch {
	case v.a.dtype.IsFloat():
		return v.result.Encode(math.Mod(v.a.float(), v.b.float()))
	case v.b.bits == 0:
		return 0
	}
	rest := v.a.bits - quotient(v)*v.b.bits
	if v.alpha == 0 && rest != 0 && v.a.isNegative() != v.b.isNegative() {
		rest += v.b.bits
	}
	return rest
}

// power is that of an integer. A negative exponent gives the whole part of the result.
func power(v operands) uint64 {
	if v.b.dtype.IsFloat() {
		return truncated(math.Pow(v.a.float(), v.b.float()))
	}
	if v.b.isNegative() && v.a.magnitude() != 1 {
		return 0
	}
	result, square := uint64(1), v.a.bits
	for exponent := v.b.magnitude(); exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result *= square
		}
		square *= square
	}
	return result
}

// convert is a Cast to anything but a float.
func convert(v operands) uint64 {
	switch {
	case v.result == tensor.Bool || v.a.dtype == tensor.Bool:
		return flag(v.a.isSet())
	case v.a.dtype.IsFloat():
		return truncated(v.a.float())
	}
	return v.a.bits
}

// truncated gives the low 64 bits of a number's whole part, and 0 for NaN and infinities.
func truncated(x float64) uint64 {
	low := math.Mod(math.Abs(x), 0x1p64)
	if math.IsNaN(low) {
		return 0
	}
	return negatedIf(x < 0, uint64(low))
}
