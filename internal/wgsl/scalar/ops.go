package scalar

import (
	"math"
	"math/bits"
)

// Op is an operation on up to three scalars, named as in WGSL. A conversion is named after the kind that it gives.
type Op string

// The operations that Go code names. Any other is a built-in function.
const (
	Add          Op = "+"
	Subtract     Op = "-"
	Multiply     Op = "*"
	Divide       Op = "/"
	Remainder    Op = "%"
	And          Op = "&"
	Or           Op = "|"
	Xor          Op = "^"
	ShiftLeft    Op = "<<"
	ShiftRight   Op = ">>"
	Equal        Op = "=="
	NotEqual     Op = "!="
	Less         Op = "<"
	LessEqual    Op = "<="
	Greater      Op = ">"
	GreaterEqual Op = ">="
	Negate       Op = "negate"
	Abs          Op = "abs"
	Min          Op = "min"
	Max          Op = "max"
	FMA          Op = "fma"
	Pow          Op = "pow"
	Select       Op = "select"
	ExtractBits  Op = "extractBits"
	// BitMask has ones where insertBits, given an offset and a count, puts the new bits.
	BitMask Op = "bitMask"
	// Fraction and Exponent are the two results of frexp. The exponent is a float here, and so is that of Scale, which is ldexp.
	Fraction Op = "fraction"
	Exponent Op = "exponent"
	Scale    Op = "scale"
)

// To is the conversion to a kind.
func To(k Kind) Op { return Op(k.String()) }

var conversions = map[Op]Kind{To(Bool): Bool, To(AbstractFloat): AbstractFloat, To(I32): I32, To(U32): U32, To(F32): F32, To(F16): F16}

// Result is the kind that the operation gives for operands of kind k.
func (op Op) Result(k Kind) Kind {
	if to, converts := conversions[op]; converts {
		return to
	}
	if comparisons[op] != nil {
		return Bool
	}
	return k
}

// Function works on the bits of its operands, and ignores those that it does not have.
type Function func(a, b, c uint64) uint64

// On gives the operation for operands of a kind. It must be one that WGSL has.
func (op Op) On(k Kind) Function {
	if to, converts := conversions[op]; converts {
		return func(a, _, _ uint64) uint64 { return Convert(a, k, to) }
	}
	compare, unary := comparisons[op], unaryFloats[op]
	switch {
	case op == Select:
		return func(a, b, c uint64) uint64 { return [2]uint64{a, b}[c&1] }
	case compare != nil && k.IsFloat():
		return func(a, b, _ uint64) uint64 {
			x, y := k.Float(a), k.Float(b)
			return FromBool(compare(x < y, x == y, x > y))
		}
	case compare != nil:
		return func(a, b, _ uint64) uint64 {
			x, y := k.Int(a), k.Int(b)
			return FromBool(compare(x < y, x == y, x > y))
		}
	case k.IsFloat() && unary != nil:
		return func(a, _, _ uint64) uint64 { return k.FromFloat(unary(k.Float(a))) }
	case k.IsFloat():
		f := floats[op]
		return func(a, b, c uint64) uint64 { return k.FromFloat(f(k.Float(a), k.Float(b), k.Float(c))) }
	}
	f := integers[op]
	switch {
	case (op == ShiftLeft || op == ShiftRight) && k != AbstractInt:
		return func(a, b, _ uint64) uint64 { return k.FromInt(f(k.Int(a), int64(b%32), 0)) }
	case op == ExtractBits && k == I32: // which extends the field's sign
		return func(a, b, c uint64) uint64 {
			_, n := bitField(int64(b), int64(c))
			return k.FromInt(f(int64(a), int64(b), int64(c)) << (64 - n) >> (64 - n))
		}
	}
	return func(a, b, c uint64) uint64 { return k.FromInt(f(k.Int(a), k.Int(b), k.Int(c))) }
}

var comparisons = map[Op]func(less, equal, greater bool) bool{
	Equal:        func(_, equal, _ bool) bool { return equal },
	NotEqual:     func(_, equal, _ bool) bool { return !equal },
	Less:         func(less, _, _ bool) bool { return less },
	LessEqual:    func(less, equal, _ bool) bool { return less || equal },
	Greater:      func(_, _, greater bool) bool { return greater },
	GreaterEqual: func(_, equal, greater bool) bool { return greater || equal },
}

var unaryFloats = map[Op]func(float64) float64{
	"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh, "atan": math.Atan, "atanh": math.Atanh,
	"cos": math.Cos, "cosh": math.Cosh, "sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan, "tanh": math.Tanh,
	"exp": math.Exp, "exp2": math.Exp2, "log": math.Log, "log2": math.Log2, "sqrt": math.Sqrt,
	"ceil": math.Ceil, "floor": math.Floor, "round": math.RoundToEven, "trunc": math.Trunc, Abs: math.Abs,
	Negate:        func(x float64) float64 { return -x },
	"inverseSqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
	"fract":       func(x float64) float64 { return x - math.Floor(x) },
	"degrees":     func(x float64) float64 { return x * (180 / math.Pi) },
	"radians":     func(x float64) float64 { return x * (math.Pi / 180) },
	"sign":        func(x float64) float64 { return float64(FromBool(x > 0)) - float64(FromBool(x < 0)) },
	Fraction: func(x float64) float64 {
		fraction, _ := math.Frexp(x)
		return fraction
	},
	Exponent: func(x float64) float64 {
		_, exponent := math.Frexp(x)
		return float64(exponent)
	},
}

var floats = map[Op]func(a, b, c float64) float64{
	Add:       func(a, b, _ float64) float64 { return a + b },
	Subtract:  func(a, b, _ float64) float64 { return a - b },
	Multiply:  func(a, b, _ float64) float64 { return a * b },
	Divide:    func(a, b, _ float64) float64 { return a / b },
	Remainder: func(a, b, _ float64) float64 { return math.Mod(a, b) },
	FMA:       func(a, b, c float64) float64 { return a*b + c }, // the product of two float32 values is exact
	"atan2":   func(a, b, _ float64) float64 { return math.Atan2(a, b) },
	"step":    func(edge, x, _ float64) float64 { return float64(FromBool(edge <= x)) },
	Scale:     func(a, b, _ float64) float64 { return math.Ldexp(a, int(min(max(b, -4096), 4096))) },
	Min: func(a, b, _ float64) float64 {
		if b < a || math.IsNaN(a) {
			return b
		}
		return a
	},
	Max: func(a, b, _ float64) float64 {
		if b > a || math.IsNaN(a) {
			return b
		}
		return a
	},
	Pow: func(a, b, _ float64) float64 {
		if a < 0 { // GPUs take the logarithm
			return math.NaN()
		}
		return math.Pow(a, b)
	},
}

var integers = map[Op]func(a, b, c int64) int64{
	Add:        func(a, b, _ int64) int64 { return a + b },
	Subtract:   func(a, b, _ int64) int64 { return a - b },
	Multiply:   func(a, b, _ int64) int64 { return a * b },
	Divide:     func(a, b, _ int64) int64 { return a / divisor(b) },
	Remainder:  func(a, b, _ int64) int64 { return a % divisor(b) },
	And:        func(a, b, _ int64) int64 { return a & b },
	Or:         func(a, b, _ int64) int64 { return a | b },
	Xor:        func(a, b, _ int64) int64 { return a ^ b },
	ShiftLeft:  func(a, b, _ int64) int64 { return a << uint64(b) },
	ShiftRight: func(a, b, _ int64) int64 { return a >> uint64(b) },
	Negate:     func(a, _, _ int64) int64 { return -a },
	Abs:        func(a, _, _ int64) int64 { return max(a, -a) },
	Min:        func(a, b, _ int64) int64 { return min(a, b) },
	Max:        func(a, b, _ int64) int64 { return max(a, b) },
	"sign":     func(a, _, _ int64) int64 { return min(max(a, -1), 1) },

	"countLeadingZeros":  func(a, _, _ int64) int64 { return int64(bits.LeadingZeros32(uint32(a))) },
	"countTrailingZeros": func(a, _, _ int64) int64 { return int64(bits.TrailingZeros32(uint32(a))) },
	"countOneBits":       func(a, _, _ int64) int64 { return int64(bits.OnesCount32(uint32(a))) },
	"reverseBits":        func(a, _, _ int64) int64 { return int64(bits.Reverse32(uint32(a))) },
	"firstLeadingBit":    func(a, _, _ int64) int64 { return int64(bits.Len32(uint32(max(a, ^a)))) - 1 },
	"firstTrailingBit":   func(a, _, _ int64) int64 { return int64(bits.Len32(uint32(a&-a))) - 1 },
	BitMask: func(offset, count, _ int64) int64 {
		first, n := bitField(offset, count)
		return (1<<n - 1) << first
	},
	ExtractBits: func(a, offset, count int64) int64 {
		first, n := bitField(offset, count)
		return int64(uint32(a) >> first & (1<<n - 1))
	},
}

// divisor makes x / 0 be x, and x % 0 be 0.
func divisor(b int64) int64 {
	if b == 0 {
		return 1
	}
	return b
}

// bitField keeps an offset and a count within a word.
func bitField(offset, count int64) (first, n uint32) {
	first = min(uint32(offset), 32)
	return first, min(uint32(count), 32-first)
}
