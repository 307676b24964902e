package graph

import (
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Limits on what is worked out in Go. Beyond them a node is a call like any other.
const (
	maxFoldedTensor = 1 << 20
	maxFolded       = 1 << 24
)

const constantOp = "Constant"

// isOwn reports whether this package can evaluate a node, at least where its inputs are known.
func isOwn(n *onnx.Node) bool {
	return n.Standard() && (n.Op == constantOp || n.Op == "Shape" || n.Op == "Size" || reshapers[n.Op] != nil || arithmetic[n.Op] != nil)
}

// numbersOf gives the elements that shapes may depend on: listed sizes, indices and flags, and constant single floats.
func numbersOf(t *casefile.Tensor, constant bool) []float64 {
	index := !t.DType.IsFloat() && (t.DType.Bits() >= 32 || t.DType == tensor.Bool)
	if t.Data == nil || t.Data.Kind != gen.Values || !index && (!constant || t.Count() != 1) || t.Count() > maxFoldedTensor {
		return nil
	}
	numbers := make([]float64, t.Count())
	for i := range numbers {
		numbers[i] = t.DType.Decode(t.DType.Get(t.Data.Packed, i))
	}
	return numbers
}

// ints holds numbers within ±2^62, so that "to the end", which is 2^63 - 1, can be added to.
func (v *value) ints() []int {
	list := make([]int, len(v.numbers))
	for i, n := range v.numbers {
		list[i] = int(min(max(n, -1<<62), 1<<62))
	}
	return list
}

func intAttr(n *onnx.Node, name string, otherwise int) int {
	if value, err := n.Attr(name).Value.Int(); err == nil {
		return value
	}
	return otherwise
}

// listOf gives a list that is an input of newer opsets and an attribute of older ones, or nil.
func listOf(n *onnx.Node, inputs []*value, position int, attr string) []int {
	if position < len(inputs) && inputs[position] != nil {
		return inputs[position].ints()
	}
	list, _ := n.Attr(attr).Value.IntList() // nil if it is absent
	return list
}

// evaluateInGo reports whether it could give a node's output without a call.
func (b *builder) evaluateInGo(n *onnx.Node, inputs []*value) (done bool, err error) {
	switch {
	case len(n.Outputs) != 1 || n.Outputs[0] == "":
		return false, fmt.Errorf("it has %d outputs, and must have one", len(n.Outputs))
	case n.Op == constantOp:
		return true, b.addConstantNode(n)
	case len(inputs) == 0 || inputs[0] == nil:
		return false, errors.New("it lacks its first input")
	}
	x, unknown := inputs[0], func(v *value) bool { return v != nil && !v.known() }
	var y *value
	switch {
	case arithmetic[n.Op] != nil && (slices.ContainsFunc(inputs, unknown) || b.folded > maxFolded):
		return false, nil
	case x.unsized != nil:
		return false, b.freeSizeError()
	case n.Op == "Shape":
		first, end := clampRange(intAttr(n, "start", 0), intAttr(n, "end", len(x.shape)), len(x.shape))
		y = computed(tensor.Int64, tensor.Shape{max(end-first, 0)}, func(i int) float64 { return float64(x.shape[first+i]) })
	case n.Op == "Size":
		y = computed(tensor.Int64, nil, func(int) float64 { return float64(x.shape.Count()) })
	case reshapers[n.Op] != nil && slices.ContainsFunc(inputs[1:], unknown):
		return false, nil
	case reshapers[n.Op] != nil:
		view := *x
		view.shape, err = reshapers[n.Op](n, x.shape, listOf(n, inputs, 1, "axes"))
		y = &view
	default:
		y, err = arithmetic[n.Op](n, inputs)
	}
	if err != nil || y == nil {
		return false, err
	} else if len(y.shape) > tensor.MaxRank {
		return false, fmt.Errorf("its output would have more than the limit of %d dimensions", tensor.MaxRank)
	}
	if y.root == "" {
		y.root, b.folded = n.Outputs[0], b.folded+len(y.numbers)+len(x.numbers)
	}
	b.values[n.Outputs[0]] = y
	return true, nil
}

// clampRange makes positions of a start and an end that may be negative or out of range.
func clampRange(start, end, size int) (int, int) {
	clamp := func(i int) int {
		if i < 0 {
			i += size
		}
		return min(max(i, 0), size)
	}
	return clamp(start), clamp(end)
}

// computed makes a known value, rounded to its type. It is nil if that would be too large.
func computed(dtype tensor.DType, shape tensor.Shape, element func(i int) float64) *value {
	if !shape.Fits() || shape.Count() > maxFoldedTensor {
		return nil
	}
	v := &value{dtype: dtype, shape: shape, numbers: make([]float64, shape.Count())}
	for i := range v.numbers {
		v.numbers[i] = dtype.Decode(dtype.Encode(element(i)))
	}
	return v
}

func (b *builder) addConstantNode(n *onnx.Node) error {
	if len(n.Attrs) != 1 {
		return errors.New("it must have one attribute")
	}
	a := n.Attrs[0]
	t, items := onnx.Tensor{DType: tensor.Int64}, []formula.Value{a.Value}
	switch {
	case a.Tensor != nil:
		b.addConstant(n.Outputs[0], *a.Tensor)
		return nil
	case a.Value.Kind == formula.List:
		t.Shape, items = tensor.Shape{len(a.Value.Items)}, a.Value.Items
	case a.Value.Kind != formula.Number:
		return lackError("with " + a.Name)
	}
	if a.Float {
		t.DType = tensor.Float32
	}
	t.Data = listed(t.DType, len(items), func(i int) float64 { return items[i].Num })
	b.addConstant(n.Outputs[0], t)
	return nil
}
