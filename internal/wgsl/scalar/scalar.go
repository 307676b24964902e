// Package scalar is WGSL's arithmetic on single values. Constant expressions and the interpreter both rest on it,
// so they cannot disagree. A value is its bits: 64 for the abstract kinds, and else those that it has in memory.
package scalar

import (
	"math"

	"github.com/x448/float16"
)

// Kind is a scalar type.
type Kind uint8

// The kinds. A value converts by itself only to a later kind.
const (
	Bool Kind = iota
	AbstractInt
	AbstractFloat
	I32
	U32
	F32
	F16
)

func (k Kind) String() string {
	return [...]string{"bool", "abstract-int", "abstract-float", "i32", "u32", "f32", "f16"}[k]
}

// IsFloat reports whether the kind has fractions.
func (k Kind) IsFloat() bool { return k == AbstractFloat || k == F32 || k == F16 }

// IsInteger reports whether the kind is one of whole numbers.
func (k Kind) IsInteger() bool { return k == AbstractInt || k == I32 || k == U32 }

// IsAbstract reports whether only constants have the kind.
func (k Kind) IsAbstract() bool { return k == AbstractInt || k == AbstractFloat }

// Concrete is the kind that a value has at run time, if nothing asks for another.
func (k Kind) Concrete() Kind {
	switch k {
	case AbstractInt:
		return I32
	case AbstractFloat:
		return F32
	}
	return k
}

// ConvertsTo reports whether a value may stand where the other kind is wanted.
func (k Kind) ConvertsTo(other Kind) bool {
	return k == other || k == AbstractInt && other != Bool || k == AbstractFloat && other.IsFloat()
}

// Size is the number of bytes in memory.
func (k Kind) Size() int {
	if k == F16 {
		return 2
	}
	return 4
}

// Int reads a value of a kind that is no float.
func (k Kind) Int(bits uint64) int64 {
	if k == I32 {
		return int64(int32(bits))
	}
	return int64(bits)
}

// Float reads a value of any kind.
func (k Kind) Float(bits uint64) float64 {
	switch k {
	case F32:
		return float64(math.Float32frombits(uint32(bits)))
	case F16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case AbstractFloat:
		return math.Float64frombits(bits)
	}
	return float64(k.Int(bits))
}

// FromInt makes a value. An integer wraps.
func (k Kind) FromInt(n int64) uint64 {
	switch k {
	case Bool:
		return FromBool(n != 0)
	case I32, U32:
		return uint64(uint32(n))
	case AbstractInt:
		return uint64(n)
	}
	return k.FromFloat(float64(n))
}

// FromFloat makes a value. A float is rounded. An integer is truncated and saturates, and is 0 for NaN.
func (k Kind) FromFloat(f float64) uint64 {
	switch {
	case k == F32:
		return uint64(math.Float32bits(float32(f)))
	case k == F16:
		return uint64(float16.Fromfloat32(float32(f)).Bits())
	case k == AbstractFloat:
		return math.Float64bits(f)
	case k == Bool:
		return FromBool(f != 0)
	case math.IsNaN(f):
		return 0
	}
	least, most := k.limits()
	return k.FromInt(int64(min(max(f, least), most)))
}

// FromBool makes a truth value.
func FromBool(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// Holds reports whether a number is within the kind's range.
func (k Kind) Holds(f float64) bool {
	if k.IsFloat() {
		rounded := k.Float(k.FromFloat(f))
		return !math.IsNaN(rounded) && !math.IsInf(rounded, 0)
	}
	least, most := k.limits()
	return k == Bool || least <= f && f <= most
}

func (k Kind) limits() (least, most float64) {
	switch k {
	case I32:
		return math.MinInt32, math.MaxInt32
	case U32:
		return 0, math.MaxUint32
	}
	return math.MinInt64, math.Nextafter(math.MaxInt64, 0)
}

// Convert is the value constructor of another kind.
func Convert(bits uint64, from, to Kind) uint64 {
	switch {
	case from == to:
		return bits
	case !from.IsFloat():
		return to.FromInt(from.Int(bits))
	case from == F32 && to == I32: // it saturates at the greatest value that both kinds have
		return to.FromFloat(min(from.Float(bits), 1<<31-128))
	case from == F32 && to == U32:
		return to.FromFloat(min(from.Float(bits), 1<<32-256))
	case from == F16 && to.IsInteger():
		return to.FromFloat(min(max(from.Float(bits), -65504), 65504))
	}
	return to.FromFloat(from.Float(bits))
}
