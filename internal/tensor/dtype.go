// Package tensor defines element types, shapes and how elements are packed
// into bytes. Storage is ONNX's: dense, row-major, little-endian, and 4-bit
// values two to a byte with the low half first.
package tensor

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"

	"example.com/wgslbench/internal/lists"
)

// DType is an element type. The zero value is no type.
type DType uint8

// The element types.
const (
	Float32 DType = iota + 1
	Float16
	Float64
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Bool
	Int4
	Uint4
)

type class uint8

const (
	unsigned class = iota
	signed
	float
)

var dtypes = [...]struct {
	name    string
	bits    int
	class   class
	onnx    int
	aliases []string
}{
	Float32: {"float32", 32, float, 1, []string{"f32", "fp32", "float"}},
	Float16: {"float16", 16, float, 10, []string{"f16", "fp16", "half"}},
	Float64: {"float64", 64, float, 11, []string{"f64", "fp64", "double"}},
	Int8:    {"int8", 8, signed, 3, []string{"i8"}},
	Uint8:   {"uint8", 8, unsigned, 2, []string{"u8"}},
	Int16:   {"int16", 16, signed, 5, []string{"i16"}},
	Uint16:  {"uint16", 16, unsigned, 4, []string{"u16"}},
	Int32:   {"int32", 32, signed, 6, []string{"i32"}},
	Uint32:  {"uint32", 32, unsigned, 12, []string{"u32"}},
	Int64:   {"int64", 64, signed, 7, []string{"i64"}},
	Uint64:  {"uint64", 64, unsigned, 13, []string{"u64"}},
	Bool:    {"bool", 8, unsigned, 9, []string{"boolean"}},
	Int4:    {"int4", 4, signed, 22, []string{"i4"}},
	Uint4:   {"uint4", 4, unsigned, 21, []string{"u4"}},
}

// DTypes lists every element type.
func DTypes() []DType {
	var all []DType
	for t := Float32; t <= Uint4; t++ {
		all = append(all, t)
	}
	return all
}

// ParseDType reads a type's name in any case, or a usual short form such as "fp16".
func ParseDType(name string) (DType, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	return lists.Find(DTypes(), func(t DType) bool { return name == t.String() || slices.Contains(dtypes[t].aliases, name) })
}

// FromONNX returns the type with the given ONNX type code.
func FromONNX(code int) (DType, bool) {
	return lists.Find(DTypes(), func(t DType) bool { return t.ONNX() == code })
}

func (t DType) String() string { return dtypes[t].name }

// MarshalText writes the type's name.
func (t DType) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a type's name; the empty name is no type.
func (t *DType) UnmarshalText(text []byte) error {
	var ok bool
	*t, ok = ParseDType(string(text))
	if !ok && len(text) > 0 {
		return fmt.Errorf("unknown type %q", text)
	}
	return nil
}

// Bits is the stored width of one element.
func (t DType) Bits() int { return dtypes[t].bits }

// ONNX is the type's code in an ONNX model.
func (t DType) ONNX() int { return dtypes[t].onnx }

// IsFloat reports whether t is a floating-point type.
func (t DType) IsFloat() bool { return dtypes[t].class == float }

// IsSigned reports whether t is a signed integer type.
func (t DType) IsSigned() bool { return dtypes[t].class == signed }

// Bytes is the packed size of count elements.
func (t DType) Bytes(count int) int { return (count*t.Bits() + 7) / 8 }

// Range gives the least and greatest finite values. For the 64-bit integers
// the greatest is rounded down to a float64.
func (t DType) Range() (lo, hi float64) {
	switch {
	case t == Float16:
		return -65504, 65504
	case t == Float32:
		return -math.MaxFloat32, math.MaxFloat32
	case t == Float64:
		return -math.MaxFloat64, math.MaxFloat64
	case t == Bool:
		return 0, 1
	case t.IsSigned():
		end := math.Ldexp(1, t.Bits()-1)
		return -end, math.Floor(math.Nextafter(end, 0))
	}
	return 0, math.Floor(math.Nextafter(math.Ldexp(1, t.Bits()), 0))
}

// Holds reports whether a number lies in the type's range, and is whole unless the type is a float.
func (t DType) Holds(v float64) bool {
	lo, hi := t.Range()
	return v >= lo && v <= hi && (t.IsFloat() || v == math.Trunc(v))
}

// Mask has ones in the bits that an element occupies.
func (t DType) Mask() uint64 { return math.MaxUint64 >> (64 - t.Bits()) }

// Decode gives the value of an element's bits.
func (t DType) Decode(bits uint64) float64 {
	switch {
	case t == Float32:
		return float64(math.Float32frombits(uint32(bits)))
	case t == Float16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case t == Float64:
		return math.Float64frombits(bits)
	case t.IsSigned():
		return float64(t.Int(bits))
	}
	return float64(bits)
}

// Int gives the value of an integer's bits. A uint64 from 2^63 on comes out negative.
func (t DType) Int(bits uint64) int64 {
	if !t.IsSigned() {
		return int64(bits)
	}
	shift := 64 - t.Bits()
	return int64(bits<<shift) >> shift
}

// Encode gives the bits of the element nearest to v. Integers are clamped to the type.
func (t DType) Encode(v float64) uint64 {
	switch t {
	case Float32:
		return uint64(math.Float32bits(float32(v)))
	case Float16:
		return uint64(float16.Fromfloat32(float32(v)).Bits())
	case Float64:
		return math.Float64bits(v)
	}
	lo, hi := t.Range()
	v = math.Round(min(max(v, lo), hi))
	if v < 0 {
		return uint64(int64(v)) & t.Mask()
	}
	return uint64(v)
}

// ULP is the gap between neighbouring values of a float type near v, and 0 for
// integers. WGSL may flush float32 subnormals to zero, so that type's gap is
// never less than its smallest normal number.
func (t DType) ULP(v float64) float64 {
	_, exp := math.Frexp(v)
	if v == 0 {
		exp = -2000
	}
	switch t {
	case Float32:
		return math.Ldexp(1, max(min(exp, 128)-24, -126))
	case Float16:
		return math.Ldexp(1, max(min(exp, 16)-11, -24))
	case Float64:
		return math.Ldexp(1, max(exp-53, -1074))
	}
	return 0
}
