package types

import (
	"slices"
	"sync"

	"example.com/wgslbench/internal/wgsl/scalar"
)

// builtins has the operators, and the built-in functions that take only values.
var builtins = sync.OnceValue(func() catalogue {
	c := catalogue{}
	c.addOperators()
	c.addNumeric()
	c.addGeometric()
	c.addBits()
	c.addIntrinsics()
	return c
})

func (c catalogue) addOperators() {
	c.direct("+ - * / %", numbers, "T T -> T | V S -> V | S V -> V")
	c.direct("+ -", floats, "M M -> M")
	c.direct("*", floats, "M S -> M | S M -> M")
	c.direct("== !=", scalars, "T T -> B")
	c.direct("< <= > >=", numbers, "T T -> B")
	c.direct("& | ^", integers, "T T -> T")
	c.direct("& |", booleans, "T T -> T")
	c.direct("<< >>", integers, "T U -> T")
	c.define("unary -", signed, "T -> T", direct(scalar.Negate))
	flip := componentwise(func(x expansion, a []Operand) Operand { return x.op(scalar.Xor, a[0], x.Constant(x.kind.FromInt(-1))) })
	c.define("unary !", booleans, "T -> T", flip)
	c.define("unary ~", integers, "T -> T", flip)

	c.direct("select", scalars, "T T bool -> T | V V B -> V")
	c.define("all", booleans, "T -> S", func(x expansion) []Operand { return []Operand{x.reduce(scalar.And, x.args[0])} })
	c.define("any", booleans, "T -> S", func(x expansion) []Operand { return []Operand{x.reduce(scalar.Or, x.args[0])} })
}

func (c catalogue) addNumeric() {
	c.direct(`acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract
		inverseSqrt log log2 radians round sin sinh sqrt tan tanh trunc`, floats, "T -> T")
	c.direct("atan2 pow step", floats, "T T -> T")
	c.direct("fma", floats, "T T T -> T")
	c.direct("abs", numbers, "T -> T")
	c.direct("sign", signed, "T -> T")
	c.direct("min max", numbers, "T T -> T")
	c.define("clamp", numbers, "T T T -> T", componentwise(func(x expansion, a []Operand) Operand { return x.clamp(a[0], a[1], a[2]) }))
	c.define("saturate", floats, "T -> T", componentwise(func(x expansion, a []Operand) Operand { return x.saturate(a[0]) }))
	c.define("mix", floats, "T T T -> T | V V S -> V", componentwise(func(x expansion, a []Operand) Operand {
		return x.dot(a[:2], []Operand{x.op(scalar.Subtract, x.number(1), a[2]), a[2]})
	}))
	c.define("smoothstep", floats, "T T T -> T", componentwise(func(x expansion, a []Operand) Operand {
		t := x.saturate(x.op(scalar.Divide, x.op(scalar.Subtract, a[2], a[0]), x.op(scalar.Subtract, a[1], a[0])))
		return x.reduce(scalar.Multiply, []Operand{t, t, x.op(scalar.FMA, x.number(-2), t, x.number(3))})
	}))
	c.define("quantizeToF16", float32s, "T -> T", componentwise(func(x expansion, a []Operand) Operand {
		return x.Apply(scalar.To(scalar.F32), scalar.F16, x.op(scalar.To(scalar.F16), a[0]))
	}))
	c.define("ldexp", floats, "T I -> T", componentwise(func(x expansion, a []Operand) Operand {
		return x.op(scalar.Scale, a[0], x.Apply(scalar.To(x.kind), scalar.I32, a[1]))
	}))
	c.define("frexp", floats[1:], "T -> frexp", func(x expansion) []Operand {
		exponents := x.each(func(a []Operand) Operand { return x.op(scalar.To(scalar.I32), x.op(scalar.Exponent, a[0])) })
		return slices.Concat(direct(scalar.Fraction)(x), exponents)
	})
	c.define("modf", floats[1:], "T -> modf", func(x expansion) []Operand {
		wholes := direct("trunc")(x)
		return slices.Concat(x.zip(scalar.Subtract, x.args[0], wholes), wholes)
	})
}

func (c catalogue) addGeometric() {
	c.define("dot", numbers, "V V -> S", func(x expansion) []Operand { return []Operand{x.dot(x.args[0], x.args[1])} })
	c.define("length", floats, "T -> S", func(x expansion) []Operand { return x.length(x.args[0]) })
	c.define("distance", floats, "T T -> S", func(x expansion) []Operand { return x.length(direct(scalar.Subtract)(x)) })
	c.define("normalize", floats, "V -> V", func(x expansion) []Operand { return x.zip(scalar.Divide, x.args[0], x.length(x.args[0])) })
	c.define("cross", floats, "S3 S3 -> S3", func(x expansion) (results []Operand) {
		a, b := x.args[0], x.args[1]
		for i := range 3 {
			j, k := (i+1)%3, (i+2)%3
			results = append(results, x.determinant([]Operand{a[j], a[k], b[j], b[k]}, 2))
		}
		return results
	})
	c.define("faceForward", floats, "V V V -> V", func(x expansion) []Operand {
		faces := x.op(scalar.Less, x.dot(x.args[1], x.args[2]), x.number(0))
		return x.zip(scalar.Select, x.zip(scalar.Negate, x.args[0]), x.args[0], []Operand{faces})
	})
	c.define("reflect", floats, "V V -> V", func(x expansion) []Operand {
		factor := x.op(scalar.Multiply, x.number(-2), x.dot(x.args[0], x.args[1]))
		return x.zip(scalar.FMA, []Operand{factor}, x.args[1], x.args[0])
	})
	c.define("refract", floats, "V V S -> V", refract)
	c.define("transpose", floats, "M -> transposed", func(x expansion) []Operand { return transposed(x.args[0], x.e.Type.Len) })
	c.define("determinant", floats, "Q -> S", func(x expansion) []Operand { return []Operand{x.determinant(x.args[0], x.e.Args[0].Type.Len)} })
}

func refract(x expansion) []Operand {
	incident, normal, ratio := x.args[0], x.args[1], x.args[2]
	zero, one, cosine := x.number(0), x.number(1), x.dot(normal, incident)
	sineSquared := x.op(scalar.Subtract, one, x.op(scalar.Multiply, cosine, cosine))
	k := x.op(scalar.Subtract, one, x.reduce(scalar.Multiply, []Operand{ratio[0], ratio[0], sineSquared}))
	along := x.op(scalar.FMA, ratio[0], cosine, x.op("sqrt", x.op(scalar.Max, k, zero)))
	bent := x.zip(scalar.Subtract, x.zip(scalar.Multiply, ratio, incident), x.zip(scalar.Multiply, []Operand{along}, normal))
	return x.zip(scalar.Select, bent, []Operand{zero}, []Operand{x.op(scalar.Less, k, zero)})
}

// zip applies an operation to the components of the given values.
func (x expansion) zip(op scalar.Op, values ...[]Operand) []Operand {
	x.args = values
	return direct(op)(x)
}

func (x expansion) reduce(op scalar.Op, values []Operand) Operand {
	result := values[0]
	for _, value := range values[1:] {
		result = x.op(op, result, value)
	}
	return result
}

func (x expansion) dot(a, b []Operand) Operand {
	return x.reduce(scalar.Add, x.zip(scalar.Multiply, a, b))
}

func (x expansion) length(v []Operand) []Operand {
	if len(v) == 1 {
		return x.zip(scalar.Abs, v)
	}
	return []Operand{x.op("sqrt", x.dot(v, v))}
}

func (x expansion) clamp(value, low, high Operand) Operand {
	return x.op(scalar.Min, x.op(scalar.Max, value, low), high)
}

func (x expansion) saturate(value Operand) Operand { return x.clamp(value, x.number(0), x.number(1)) }

// determinant expands an n by n matrix along its first column.
func (x expansion) determinant(m []Operand, n int) Operand {
	if n == 1 {
		return m[0]
	}
	var sum Operand
	for row := range n {
		var minor []Operand
		for i, value := range m[n:] {
			if i%n != row {
				minor = append(minor, value)
			}
		}
		term := x.op(scalar.Multiply, m[row], x.determinant(minor, n-1))
		if row > 0 {
			term = x.op([]scalar.Op{scalar.Add, scalar.Subtract}[row%2], sum, term)
		}
		sum = term
	}
	return sum
}
