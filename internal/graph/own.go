package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// ownNode gives the output of a node that needs no kernel, since that is a view or follows from sizes.
// It gives nil if that takes values which are not known.
type ownNode func(b *builder, n *onnx.Node, inputs []*value) (*value, error)

const constantOp = "Constant"

// ownNodeOf is nil for any other node.
func ownNodeOf(n *onnx.Node) ownNode {
	switch {
	case !n.Standard():
		return nil
	case reshapers[n.Op] != nil:
		return (*builder).view
	}
	return ownNodes[n.Op]
}

var ownNodes = map[string]ownNode{
	constantOp: (*builder).constant, "Shape": (*builder).shape, "Size": (*builder).size,
	"ConstantOfShape": (*builder).constantOfShape, "Range": (*builder).rangeOf, "NonZero": (*builder).nonZero,
}

func (b *builder) evaluateOwn(n *onnx.Node, own ownNode, inputs []*value) (done bool, err error) {
	switch {
	case len(n.Outputs) != 1 || n.Outputs[0] == "":
		return false, fmt.Errorf("it has %d outputs, and must have one", len(n.Outputs))
	case n.Op != constantOp && (len(inputs) == 0 || inputs[0] == nil):
		return false, errors.New("it lacks its first input")
	case slices.ContainsFunc(inputs, isUnsized):
		return false, errOpenSize
	}
	y, err := own(b, n, inputs)
	switch {
	case err != nil || y == nil:
		return false, err
	case len(y.shape) > tensor.MaxRank:
		return false, fmt.Errorf("its output would have more than the limit of %d dimensions", tensor.MaxRank)
	case y.root == "":
		y.root = n.Outputs[0]
	}
	b.values[n.Outputs[0]] = y
	return true, nil
}

func intAttr(n *onnx.Node, name string, otherwise int) int {
	if value, err := n.Attr(name).Value.Int(); err == nil {
		return value
	}
	return otherwise
}

func (b *builder) constant(n *onnx.Node, _ []*value) (*value, error) {
	if len(n.Attrs) != 1 {
		return nil, errors.New("it must have one attribute")
	}
	if n.Attrs[0].Tensor == nil {
		return nil, lackError("with " + n.Attrs[0].Name)
	}
	b.addConstant(n.Outputs[0], *n.Attrs[0].Tensor)
	return b.values[n.Outputs[0]], nil
}

func (b *builder) view(n *onnx.Node, inputs []*value) (*value, error) {
	if slices.ContainsFunc(inputs[1:], isUnknown) {
		return nil, nil
	}
	list, _ := n.Attr("axes").Value.IntList() // nil if it is absent, as it is in newer opsets
	var err error
	if len(inputs) > 1 && inputs[1] != nil {
		list, err = inputs[1].ints()
	}
	view := *inputs[0]
	if err == nil {
		view.shape, err = reshapers[n.Op](n, view.shape, list)
	}
	return &view, err
}

func sizesValue(shape tensor.Shape, sizes ...int) *value {
	data := gen.Listed(tensor.Int64, len(sizes), func(i int) uint64 { return uint64(sizes[i]) })
	return &value{dtype: tensor.Int64, shape: shape, data: data, origin: ofSizes}
}

func (b *builder) shape(n *onnx.Node, inputs []*value) (*value, error) {
	shape := inputs[0].shape
	position := func(attr string, otherwise int) int {
		i := intAttr(n, attr, otherwise)
		if i < 0 {
			i += len(shape)
		}
		return min(max(i, 0), len(shape))
	}
	first := position("start", 0)
	sizes := shape[first:max(position("end", len(shape)), first)]
	return sizesValue(tensor.Shape{len(sizes)}, sizes...), nil
}

func (b *builder) size(_ *onnx.Node, inputs []*value) (*value, error) {
	return sizesValue(nil, inputs[0].shape.Count()), nil
}

func (b *builder) constantOfShape(n *onnx.Node, inputs []*value) (*value, error) {
	if !inputs[0].known() {
		return nil, nil
	}
	sizes, err := inputs[0].ints()
	if err != nil {
		return nil, err
	}
	y := &value{dtype: tensor.Float32, shape: sizes, origin: inputs[0].origin}
	if !y.shape.Fits() || slices.ContainsFunc(sizes, func(size int) bool { return size < 0 }) {
		return nil, fmt.Errorf("%s is not a shape of up to 2^40 elements", y.shape)
	}
	var bits uint64
	switch t := n.Attr("value").Tensor; {
	case t == nil:
	case t.Lacking != "":
		return nil, lackError("of " + t.Lacking)
	case t.Shape.Count() != 1 || t.Data == nil:
		return nil, errors.New("its value must be one number")
	default:
		y.dtype, bits = t.DType, t.DType.Get(t.Data.Packed, 0)
	}
	y.data = filled(y.dtype, y.shape.Count(), bits)
	return y, nil
}

func (b *builder) rangeOf(_ *onnx.Node, inputs []*value) (*value, error) {
	dtype := inputs[0].dtype
	if len(inputs) != 3 || slices.ContainsFunc(inputs, func(v *value) bool { return v == nil || v.shape.Count() != 1 || v.dtype != dtype }) {
		return nil, errors.New("it needs three single numbers of one type")
	}
	if slices.ContainsFunc(inputs, isUnknown) {
		return nil, nil
	}
	start, limit, step := inputs[0].reader(), inputs[1].reader(), inputs[2].reader()
	span, element := limit.At(0)-start.At(0), gen.Elements(func(i int) uint64 { return dtype.Encode(start.At(0) + float64(i)*step.At(0)) })
	if !dtype.IsFloat() {
		element = func(i int) uint64 { return op.Wrapped(dtype, start.Int(0)+int64(i)*step.Int(0)).Bits(dtype) }
		if math.Abs(span) < 0x1p62 { // the ends may have more digits than a float64
			span = float64(limit.Int(0) - start.Int(0))
		}
	}
	length := max(math.Ceil(span/step.At(0)), 0)
	switch {
	case step.At(0) == 0 || math.IsNaN(length):
		return nil, errors.New("its step must be a number that is not 0")
	case length > mostFolded || !b.folder.afford(int(length), 1):
		return nil, lackError(fmt.Sprintf("of %.0f elements, more than can be worked out beforehand", length))
	}
	return &value{dtype: dtype, shape: tensor.Shape{int(length)}, data: gen.Listed(dtype, int(length), element), origin: latest(inputs)}, nil
}

// nonZero gives a row for each axis, and a column for each element that is not zero. PyTorch exports repeat_interleave with it.
func (b *builder) nonZero(_ *onnx.Node, inputs []*value) (*value, error) {
	x := inputs[0]
	if !x.known() || x.origin == ofInputs {
		return nil, nil
	}
	if !b.folder.afford(x.shape.Count(), len(x.shape)) {
		return nil, lackError(fmt.Sprintf("of %d elements, more than can be worked out beforehand", x.shape.Count()))
	}
	elements := x.reader()
	found := lists.Filter(lists.Indices(x.shape.Count()), func(i int) bool { return elements.At(i) != 0 })
	var rows []int
	for axis, size := range x.shape {
		stride := x.shape[axis+1:].Count()
		rows = append(rows, lists.Map(found, func(i int) int { return i / stride % size })...)
	}
	y := sizesValue(tensor.Shape{len(x.shape), len(found)}, rows...)
	y.origin = x.origin
	return y, nil
}
