package interp

import (
	"github.com/x448/float16"

	"example.com/wgslbench/internal/wgsl/scalar"
)

// lanewise is the loop of a kernel. The compiler writes both it and f out, so that no call is left inside.
func lanewise(d, a, b, c []uint32, f func(a, b, c uint32) uint32) {
	a, b, c = a[:len(d)], b[:len(d)], c[:len(d)]
	for i := range d {
		d[i] = f(a[i], b[i], c[i])
	}
}

// kernelOf gives a quick form of a common operation, or nil. A test holds each to package scalar.
func kernelOf(op scalar.Op, k scalar.Kind) kernel {
	quick := kernels[opAndKind{op, k}]
	if quick == nil && (op == scalar.Select || !k.IsFloat()) {
		return signless[op]
	}
	return quick
}

func fma(a, b, c uint32) uint32 {
	return bitsOf(float32(float64(float(a))*float64(float(b)) + float64(float(c))))
}

// signless has the operations that are the same for all integers and truth values.
var signless = map[scalar.Op]kernel{
	scalar.Add:       func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a + b }) },
	scalar.Subtract:  func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a - b }) },
	scalar.Multiply:  func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a * b }) },
	scalar.And:       func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a & b }) },
	scalar.Or:        func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a | b }) },
	scalar.Xor:       func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a ^ b }) },
	scalar.ShiftLeft: func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a << (b % 32) }) },
	scalar.Equal:     func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a == b) }) },
	scalar.NotEqual:  func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a != b) }) },
	scalar.Select: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, c uint32) uint32 { return a ^ (a^b)&-(c&1) })
	},
}

var kernels = map[opAndKind]kernel{
	{scalar.Less, scalar.U32}:         func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a < b) }) },
	{scalar.LessEqual, scalar.U32}:    func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a <= b) }) },
	{scalar.Greater, scalar.U32}:      func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a > b) }) },
	{scalar.GreaterEqual, scalar.U32}: func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(a >= b) }) },
	{scalar.Divide, scalar.U32}:       func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a / max(b, 1) }) },
	{scalar.Remainder, scalar.U32}:    func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a % max(b, 1) }) },
	{scalar.ShiftRight, scalar.U32}:   func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return a >> (b % 32) }) },
	{scalar.Min, scalar.U32}:          func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return min(a, b) }) },
	{scalar.Max, scalar.U32}:          func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return max(a, b) }) },
	{scalar.ExtractBits, scalar.U32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, c uint32) uint32 { return a >> b & (1<<c - 1) })
	},
	{scalar.To(scalar.F32), scalar.U32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return bitsOf(float32(a)) })
	},
	{scalar.Less, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(int32(a) < int32(b)) })
	},
	{scalar.LessEqual, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(int32(a) <= int32(b)) })
	},
	{scalar.Greater, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(int32(a) > int32(b)) })
	},
	{scalar.GreaterEqual, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(int32(a) >= int32(b)) })
	},
	{scalar.ShiftRight, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return uint32(int32(a) >> (b % 32)) })
	},
	{scalar.Min, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return uint32(min(int32(a), int32(b))) })
	},
	{scalar.Max, scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return uint32(max(int32(a), int32(b))) })
	},
	{scalar.To(scalar.F32), scalar.I32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return bitsOf(float32(int32(a))) })
	},
	{scalar.Less, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(float(a) < float(b)) })
	},
	{scalar.LessEqual, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(float(a) <= float(b)) })
	},
	{scalar.Greater, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(float(a) > float(b)) })
	},
	{scalar.GreaterEqual, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return truth(float(a) >= float(b)) })
	},
	{scalar.Add, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return bitsOf(float(a) + float(b)) })
	},
	{scalar.Subtract, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return bitsOf(float(a) - float(b)) })
	},
	{scalar.Multiply, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return bitsOf(float(a) * float(b)) })
	},
	{scalar.Divide, scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, b, _ uint32) uint32 { return bitsOf(float(a) / float(b)) })
	},
	{scalar.FMA, scalar.F32}:    func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, b, c uint32) uint32 { return fma(a, b, c) }) },
	{scalar.Negate, scalar.F32}: func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return a ^ 1<<31 }) },
	{scalar.Abs, scalar.F32}:    func(d, a, b, c []uint32) { lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return a &^ (1 << 31) }) },
	{scalar.To(scalar.F16), scalar.F32}: func(d, a, b, c []uint32) {
		lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return uint32(float16.Fromfloat32(float(a))) })
	},
	{scalar.To(scalar.F32), scalar.F16}: func(d, a, b, c []uint32) {
		table := widened()
		lanewise(d, a, b, c, func(a, _, _ uint32) uint32 { return table[uint16(a)] })
	},
}
