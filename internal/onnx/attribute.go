package onnx

import (
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// The types of attribute.
const (
	floatAttr  = 1
	intAttr    = 2
	stringAttr = 3
	tensorAttr = 4
	graphAttr  = 5
	floatsAttr = 6
	intsAttr   = 7
)

func (r reader) attribute(s span) (a Attr) {
	r.hold(itemBytes)
	kind := 0
	var numbers []uint64 // as they are stored
	add := func(item formula.Value, bits uint64) {
		r.hold(itemBytes)
		numbers = append(numbers, bits)
		a.Value.Kind, a.Value.Items = formula.List, append(a.Value.Items, item)
	}
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			a.Name = r.text(f)
		case 2:
			a.Value, numbers = shortFloat(f.bits), []uint64{f.bits}
		case 3:
			a.Value, numbers = formula.Num(f.int()), []uint64{f.bits}
		case 4:
			a.Value = formula.Str(r.text(f))
		case 5:
			a.Tensor = new(r.tensor(f.span))
		case 6:
			a.Graph = &File{}
			r.graph(a.Graph, f.span)
		case 7:
			for bits := range r.numbers(f, protowire.Fixed32Type) {
				add(shortFloat(bits), bits)
			}
		case 8:
			for bits := range r.numbers(f, protowire.VarintType) {
				add(formula.Num(int(bits)), bits)
			}
		case 20:
			kind = f.int()
		case 22:
			a.Name, a.Tensor = constantValue, new(r.sparseTensor(f.span))
		}
	}
	if dtype, ok := constantNumbers[a.Name]; ok {
		return asConstant(dtype, numbers, kind == floatsAttr || kind == intsAttr)
	}
	a.Float = kind == floatAttr || kind == floatsAttr
	if a.Value.Kind == formula.Missing { // a zero may be left unwritten
		a.Value.Kind = map[int]formula.Kind{
			floatAttr: formula.Number, intAttr: formula.Number, stringAttr: formula.Text, floatsAttr: formula.List, intsAttr: formula.List,
		}[kind]
	}
	return a
}

// constantValue is the attribute in which a Constant has its tensor.
const constantValue = "value"

// constantNumbers are the other ways in which a Constant gives numbers. They are read as tensors, which hold infinities and all of an int64.
var constantNumbers = map[string]tensor.DType{
	"value_float": tensor.Float32, "value_floats": tensor.Float32, "value_int": tensor.Int64, "value_ints": tensor.Int64,
}

func asConstant(dtype tensor.DType, numbers []uint64, isList bool) Attr {
	t := &Tensor{DType: dtype}
	if isList {
		t.Shape = tensor.Shape{len(numbers)}
	}
	numbers = append(numbers, 0) // a zero may be left unwritten
	t.Data = gen.Listed(dtype, t.Shape.Count(), func(i int) uint64 { return numbers[i] })
	return Attr{Name: constantValue, Tensor: t}
}

// shortFloat gives a float32 as a person wrote it: 1e-06, and not 9.999999974752427e-07.
// JSON has no infinity or NaN, so those become the largest float32 and zero.
func shortFloat(bits uint64) formula.Value {
	f := float64(math.Float32frombits(uint32(bits)))
	if math.IsNaN(f) {
		return formula.Num(0)
	}
	f, _ = strconv.ParseFloat(strconv.FormatFloat(min(max(f, -math.MaxFloat32), math.MaxFloat32), 'g', -1, 32), 64)
	return formula.Num(f)
}
