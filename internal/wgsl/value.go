package wgsl

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/text/formula"
)

// valueType is the type of a constant. Two numbers combine to the later of their types.
type valueType uint8

const (
	unknown valueType = iota // not a constant, or not one that is worked out here
	boolean
	abstractInt
	i32
	u32
	float
	list
)

var scalarTypes = map[string]valueType{"bool": boolean, "i32": i32, "u32": u32, "f32": float}

// value is the value of a constant expression.
type value struct {
	typ    valueType
	number float64 // 0 or 1 for a boolean
	items  []value
}

func truth(holds bool) value {
	if holds {
		return value{typ: boolean, number: 1}
	}
	return value{typ: boolean}
}

func (v value) isInteger() bool { return v.typ >= abstractInt && v.typ <= u32 }
func (v value) isScalar() bool  { return v.typ != unknown && v.typ != list }
func (v value) isTrue() bool    { return v.isScalar() && v.number != 0 }
func (v value) isFalse() bool   { return v.isScalar() && v.number == 0 }

// as converts a scalar. Concrete integers wrap.
func (v value) as(t valueType) value {
	const exact = 1 << 53
	switch {
	case !v.isScalar() || t == unknown || !(math.Abs(v.number) <= exact):
		return value{}
	case t == boolean:
		return truth(v.isTrue())
	case t == u32:
		v.number = float64(uint32(int64(v.number)))
	case t == i32:
		v.number = float64(int32(int64(v.number)))
	case t == abstractInt:
		v.number = math.Trunc(v.number)
	}
	return value{typ: t, number: v.number}
}

// fromFormula gives the value that the harness's `const` for v has.
func fromFormula(v formula.Value) value {
	switch {
	case v.Kind == formula.Boolean:
		return truth(v.Truth())
	case v.Kind == formula.Number && v.Num == math.Trunc(v.Num):
		return value{typ: abstractInt, number: v.Num}
	case v.Kind == formula.Number:
		return value{typ: float, number: v.Num}
	case v.Kind == formula.List:
		items := make([]value, len(v.Items))
		for i, item := range v.Items {
			items[i] = fromFormula(item)
		}
		return value{typ: list, items: items}
	}
	return value{}
}

func literal(text string) value {
	for suffix, typ := range map[string]valueType{"": abstractInt, "i": i32, "u": u32} {
		if n, err := strconv.ParseInt(strings.TrimSuffix(text, suffix), 0, 64); err == nil && strings.HasSuffix(text, suffix) {
			return value{typ: typ, number: float64(n)}
		}
	}
	if f, err := strconv.ParseFloat(strings.TrimRight(text, "fh"), 64); err == nil {
		return value{typ: float, number: f}
	}
	return value{}
}

func unary(operator string, v value) value {
	switch operator {
	case "!":
		return binary("==", v, truth(false))
	case "-":
		return binary("-", value{typ: abstractInt}, v)
	case "~":
		return binary("^", v, value{typ: abstractInt, number: -1})
	}
	return value{}
}

func binary(operator string, a, b value) value {
	switch {
	case operator == "&&" && (a.isFalse() || b.isTrue()), operator == "||" && (a.isTrue() || b.isFalse()):
		return a.as(boolean)
	case !a.isScalar() || !b.isScalar():
		return value{} // even `f() && false`, since the call must still be made
	}
	x, y, typ := a.number, b.number, max(a.typ, b.typ)
	result := func(n float64) value { return value{typ: float, number: n}.as(typ) }
	switch operator {
	case "&&", "||":
		return b.as(boolean)
	case "==", "!=":
		return truth(x == y == (operator == "=="))
	case "<", ">=":
		return truth(x < y == (operator == "<"))
	case ">", "<=":
		return truth(x > y == (operator == ">"))
	case "+":
		return result(x + y)
	case "-":
		return result(x - y)
	case "*":
		return result(x * y)
	case "/":
		return result(x / y)
	case "%":
		return result(math.Mod(x, y))
	case "&":
		return result(float64(int64(x) & int64(y)))
	case "|":
		return result(float64(int64(x) | int64(y)))
	case "^":
		return result(float64(int64(x) ^ int64(y)))
	case "<<":
		return value{typ: float, number: math.Ldexp(x, int(y))}.as(a.typ)
	case ">>":
		return value{typ: float, number: math.Floor(math.Ldexp(x, -int(y)))}.as(a.typ)
	}
	return value{}
}

// call applies one of the built-in functions that sizes are made with.
func call(name string, args []value) value {
	if name == "array" {
		return value{typ: list, items: args}
	}
	if len(args) == 0 || slices.ContainsFunc(args, func(v value) bool { return !v.isScalar() }) {
		return value{}
	}
	a := args[0]
	if len(args) == 1 {
		switch name {
		case "abs":
			return value{typ: a.typ, number: math.Abs(a.number)}
		case "countTrailingZeros":
			return value{typ: max(a.typ, i32), number: float64(bits.TrailingZeros32(uint32(int64(a.number))))}
		}
		return a.as(scalarTypes[name])
	}
	b := args[1]
	typ := max(a.typ, b.typ)
	switch {
	case name == "min":
		return value{typ: typ, number: min(a.number, b.number)}
	case name == "max":
		return value{typ: typ, number: max(a.number, b.number)}
	case name == "clamp" && len(args) == 3:
		return call("min", []value{call("max", args[:2]), args[2]})
	case name == "select" && len(args) == 3:
		return args[int(args[2].as(boolean).number)].as(typ)
	}
	return value{}
}
