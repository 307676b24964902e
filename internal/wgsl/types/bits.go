package types

import (
	"fmt"

	"example.com/wgslbench/internal/wgsl/scalar"
)

func (c catalogue) addBits() {
	c.direct("countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits", words, "T -> T")
	c.direct("extractBits", words, "T u32 u32 -> T")
	c.define("insertBits", words, "T T u32 u32 -> T", componentwise(func(x expansion, a []Operand) Operand {
		mask := x.op(scalar.BitMask, a[2], a[3])
		kept := x.op(scalar.And, a[0], x.op(scalar.Xor, mask, x.word(1<<32-1)))
		return x.op(scalar.Or, kept, x.op(scalar.And, x.op(scalar.ShiftLeft, a[1], a[2]), mask))
	}))
	c.define("pack2x16float", words, "vec2f -> u32", func(x expansion) []Operand {
		return []Operand{x.join(direct(scalar.To(scalar.F16))(x))}
	})
	c.define("unpack2x16float", words, "u32 -> vec2f", func(x expansion) []Operand {
		return x.as(scalar.F16).zip(scalar.To(scalar.F32), x.split(x.args[0][0], scalar.U32, 2))
	})
	c.addBytes("I8", scalar.I32, "vec4i", -128, 127)
	c.addBytes("U8", scalar.U32, "vec4u", 0, 255)
	for _, n := range []int{2, 4} {
		c.addNormalized(n, "snorm", scalar.I32, -1, float64(int(1)<<(32/n-1)-1))
		c.addNormalized(n, "unorm", scalar.U32, 0, float64(int(1)<<(32/n)-1))
	}
}

// addBytes defines the functions on four small integers in a word.
func (c catalogue) addBytes(name string, k scalar.Kind, vector string, least, most float64) {
	c.define("pack4x"+name, words, vector+" -> u32", func(x expansion) []Operand { return []Operand{x.join(x.args[0])} })
	c.define("pack4x"+name+"Clamp", words, vector+" -> u32", func(x expansion) []Operand {
		return []Operand{x.join(x.each(func(a []Operand) Operand { return x.clamp(a[0], x.number(least), x.number(most)) }))}
	})
	c.define("unpack4x"+name, words, "u32 -> "+vector, func(x expansion) []Operand { return x.split(x.args[0][0], k, 4) })
	c.define("dot4"+name+"Packed", words, "u32 u32 -> "+k.String(), func(x expansion) []Operand {
		return []Operand{x.dot(x.split(x.args[0][0], k, 4), x.split(x.args[1][0], k, 4))}
	})
}

// addNormalized defines the functions on n fractions from least to 1 in a word, where 1 is stored as scale.
func (c catalogue) addNormalized(n int, name string, k scalar.Kind, least, scale float64) {
	name, vector := fmt.Sprintf("pack%dx%d%s", n, 32/n, name), fmt.Sprintf("vec%df", n)
	c.define(name, words, vector+" -> u32", func(x expansion) []Operand {
		return []Operand{x.join(x.each(func(a []Operand) Operand {
			scaled := x.op(scalar.FMA, x.clamp(a[0], x.number(least), x.number(1)), x.number(scale), x.number(0.5))
			return x.op(scalar.To(k), x.op("floor", scaled))
		}))}
	})
	c.define("un"+name, words, "u32 -> "+vector, func(x expansion) []Operand {
		stored := x.as(k).zip(scalar.To(scalar.F32), x.split(x.args[0][0], k, n))
		x = x.as(scalar.F32)
		return x.zip(scalar.Max, x.zip(scalar.Divide, stored, []Operand{x.number(scale)}), []Operand{x.number(least)})
	})
}

// join packs the low bits of two or four values into a word, the first lowest.
func (x expansion) join(parts []Operand) Operand {
	x = x.as(scalar.U32)
	width := 32 / len(parts)
	fields := make([]Operand, len(parts))
	for i, part := range parts {
		fields[i] = x.op(scalar.ShiftLeft, x.op(scalar.And, part, x.word(1<<width-1)), x.word(i*width))
	}
	return x.reduce(scalar.Or, fields)
}

// split takes a word apart into n integers of a kind.
func (x expansion) split(word Operand, k scalar.Kind, n int) []Operand {
	width := 32 / n
	parts := make([]Operand, n)
	for i := range parts {
		parts[i] = x.Apply(scalar.ExtractBits, k, word, x.word(i*width), x.word(width))
	}
	return parts
}
