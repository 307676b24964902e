package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
)

// evaluator works out a node all of whose inputs are known. It gives nil for a case that it leaves to a call.
type evaluator func(n *onnx.Node, inputs []*value) (*value, error)

// arithmetic has the operators with which exporters compute shapes, lengths and positions.
var arithmetic = map[string]evaluator{
	"Add":     elementwise(2, 0, func(x []float64) float64 { return x[0] + x[1] }),
	"Sub":     elementwise(2, 0, func(x []float64) float64 { return x[0] - x[1] }),
	"Mul":     elementwise(2, 0, func(x []float64) float64 { return x[0] * x[1] }),
	"Div":     elementwise(2, 0, func(x []float64) float64 { return x[0] / x[1] }),
	"Min":     elementwise(2, 0, slices.Min),
	"Max":     elementwise(2, 0, slices.Max),
	"Neg":     elementwise(1, 0, func(x []float64) float64 { return -x[0] }),
	"Sqrt":    elementwise(1, 0, func(x []float64) float64 { return math.Sqrt(x[0]) }),
	"Equal":   elementwise(2, tensor.Bool, func(x []float64) float64 { return truth(x[0] == x[1]) }),
	"Less":    elementwise(2, tensor.Bool, func(x []float64) float64 { return truth(x[0] < x[1]) }),
	"Greater": elementwise(2, tensor.Bool, func(x []float64) float64 { return truth(x[0] > x[1]) }),
	"Where":   elementwise(3, 0, func(x []float64) float64 { return x[2-int(truth(x[0] != 0))] }),

	"Cast": cast, "Gather": gather, "Concat": concat, "Slice": slice, "Expand": expand, "Range": count, "ConstantOfShape": fill,
	"ReduceSum":  reduction(0, func(a, b float64) float64 { return a + b }),
	"ReduceProd": reduction(1, func(a, b float64) float64 { return a * b }),
	"ReduceMax":  reduction(math.Inf(-1), math.Max),
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func need(inputs []*value, count int) error {
	if len(inputs) < count || slices.Contains(inputs[:count], nil) {
		return fmt.Errorf("it needs %d inputs", count)
	}
	return nil
}

// toType converts as ONNX does: toward zero for integers.
func toType(dtype tensor.DType, x float64) float64 {
	if dtype == tensor.Bool {
		return truth(x != 0)
	} else if !dtype.IsFloat() {
		return math.Trunc(x)
	}
	return x
}

// at gives the element of a value that broadcasting puts at an index of a shape.
func (v *value) at(shape tensor.Shape, index int) float64 {
	own, stride := 0, 1
	for back := 1; back <= len(v.shape); back++ {
		size, ownSize := shape[len(shape)-back], v.shape[len(v.shape)-back]
		own, stride, index = own+index%size%ownSize*stride, stride*ownSize, index/size
	}
	return v.numbers[own]
}

func broadcast(a, b tensor.Shape) (tensor.Shape, error) {
	shape, ok := tensor.Broadcast(a, b)
	if !ok {
		return nil, fmt.Errorf("shapes disagree: %s and %s do not broadcast", a, b)
	}
	return shape, nil
}

// elementwise makes an evaluator. An outputType of 0 stands for the type of its last input.
func elementwise(operands int, outputType tensor.DType, f func([]float64) float64) evaluator {
	return func(_ *onnx.Node, inputs []*value) (*value, error) {
		var shape tensor.Shape
		err := need(inputs, max(operands, len(inputs)))
		for i := 0; i < len(inputs) && err == nil; i++ {
			shape, err = broadcast(shape, inputs[i].shape)
		}
		if err != nil || len(inputs) > operands {
			return nil, err
		}
		dtype, x := outputType, make([]float64, operands)
		if dtype == 0 {
			dtype = inputs[operands-1].dtype
		}
		return computed(dtype, shape, func(i int) float64 {
			for j, v := range inputs {
				x[j] = v.at(shape, i)
			}
			return toType(dtype, f(x))
		}), nil
	}
}

func cast(n *onnx.Node, inputs []*value) (*value, error) {
	dtype, ok := tensor.FromONNX(intAttr(n, "to", 0))
	if !ok {
		return nil, nil
	}
	return computed(dtype, inputs[0].shape, func(i int) float64 { return toType(dtype, inputs[0].numbers[i]) }), nil
}

func axisOf(n *onnx.Node, shape tensor.Shape) (int, error) {
	axis := intAttr(n, "axis", 0)
	if axis < -len(shape) || axis >= len(shape) {
		return 0, errAxis
	}
	return (axis + len(shape)) % len(shape), nil
}

// take picks rows along an axis, which the shape of the picks replaces.
func (v *value) take(axis int, rows []int, as tensor.Shape) *value {
	inner := v.shape[axis+1:].Count()
	return computed(v.dtype, slices.Concat(v.shape[:axis], as, v.shape[axis+1:]), func(i int) float64 {
		return v.numbers[(i/inner/len(rows)*v.shape[axis]+rows[i/inner%len(rows)])*inner+i%inner]
	})
}

func gather(n *onnx.Node, inputs []*value) (*value, error) {
	x := inputs[0]
	axis, err := axisOf(n, x.shape)
	if err := errors.Join(err, need(inputs, 2)); err != nil {
		return nil, err
	}
	rows := inputs[1].ints()
	for i, row := range rows {
		if row < -x.shape[axis] || row >= x.shape[axis] {
			return nil, fmt.Errorf("the index %d is outside axis %d of %s", row, axis, x.shape)
		}
		rows[i] = (row + x.shape[axis]) % x.shape[axis]
	}
	return x.take(axis, rows, inputs[1].shape), nil
}

// slice leaves negative steps to a call, since shapes are not read backwards.
func slice(n *onnx.Node, inputs []*value) (*value, error) {
	x := inputs[0]
	starts, ends, axes, steps := listOf(n, inputs, 1, "starts"), listOf(n, inputs, 2, "ends"), listOf(n, inputs, 3, "axes"), listOf(n, inputs, 4, "")
	if len(starts) == 0 || len(starts) > len(x.shape) || len(ends) != len(starts) || axes != nil && len(axes) != len(starts) || steps != nil && len(steps) != len(starts) {
		return nil, errors.New("its starts, ends, axes and steps differ in length")
	} else if _, err := axisSet(axes, len(x.shape)); err != nil {
		return nil, err
	}
	for i := range starts {
		axis, step := i, 1
		if axes != nil {
			axis = (axes[i] + len(x.shape)) % len(x.shape)
		}
		if steps != nil {
			step = steps[i]
		}
		if step < 1 || x.shape[axis] > maxFoldedTensor {
			return nil, nil
		}
		var rows []int
		for row, end := clampRange(starts[i], ends[i], x.shape[axis]); row < end; row += step {
			rows = append(rows, row)
		}
		x = x.take(axis, rows, tensor.Shape{len(rows)})
	}
	return x, nil
}

func concat(n *onnx.Node, inputs []*value) (*value, error) {
	shape := slices.Clone(inputs[0].shape)
	axis, err := axisOf(n, shape)
	if err := errors.Join(err, need(inputs, len(inputs))); err != nil {
		return nil, err
	}
	shape[axis] = 0
	for _, v := range inputs {
		if len(v.shape) != len(shape) || !slices.Equal(v.shape[:axis], shape[:axis]) || !slices.Equal(v.shape[axis+1:], shape[axis+1:]) {
			return nil, fmt.Errorf("shapes disagree: %s and %s cannot be joined along axis %d", inputs[0].shape, v.shape, axis)
		}
		shape[axis] += v.shape[axis]
	}
	y := computed(inputs[0].dtype, shape, func(int) float64 { return 0 })
	for line, at := 0, 0; y != nil && at < len(y.numbers); line++ {
		for _, v := range inputs {
			length := v.shape[axis:].Count()
			at += copy(y.numbers[at:], v.numbers[line*length:][:length])
		}
	}
	return y, nil
}

func shapeIn(v *value) (tensor.Shape, error) {
	shape := tensor.Shape(v.ints())
	if len(shape) > tensor.MaxRank || slices.ContainsFunc(shape, func(size int) bool { return size < 0 }) {
		return nil, fmt.Errorf("%.200s is not a shape", shape)
	}
	return shape, nil
}

func expand(_ *onnx.Node, inputs []*value) (*value, error) {
	if err := need(inputs, 2); err != nil {
		return nil, err
	}
	shape, err := shapeIn(inputs[1])
	if err == nil {
		shape, err = broadcast(inputs[0].shape, shape)
	}
	if err != nil {
		return nil, err
	}
	return computed(inputs[0].dtype, shape, func(i int) float64 { return inputs[0].at(shape, i) }), nil
}

func fill(n *onnx.Node, inputs []*value) (*value, error) {
	shape, err := shapeIn(inputs[0])
	dtype, numbers := tensor.Float32, []float64{0}
	if t := n.Attr("value").Tensor; t != nil {
		dtype, numbers = t.DType, numbersOf(&casefile.Tensor{DType: t.DType, Shape: t.Shape, Data: t.Data}, true)
	}
	if err != nil || len(numbers) != 1 {
		return nil, err
	}
	return computed(dtype, shape, func(int) float64 { return numbers[0] }), nil
}

func count(_ *onnx.Node, inputs []*value) (*value, error) {
	if need(inputs, 3) != nil || slices.ContainsFunc(inputs[:3], func(v *value) bool { return len(v.numbers) != 1 }) {
		return nil, errors.New("it needs three single numbers")
	}
	start, limit, step := inputs[0].numbers[0], inputs[1].numbers[0], inputs[2].numbers[0]
	length := math.Ceil((limit - start) / step)
	if !(length <= maxFoldedTensor) { // NaN too
		return nil, nil
	}
	return computed(inputs[0].dtype, tensor.Shape{int(max(length, 0))}, func(i int) float64 { return start + float64(i)*step }), nil
}

func reduction(identity float64, join func(a, b float64) float64) evaluator {
	return func(n *onnx.Node, inputs []*value) (*value, error) {
		x, axes := inputs[0], listOf(n, inputs, 1, "axes")
		reduced, err := axisSet(axes, len(x.shape))
		if err != nil {
			return nil, err
		}
		var kept, shape tensor.Shape
		for axis, size := range x.shape {
			if !reduced[axis] && (len(axes) > 0 || intAttr(n, "noop_with_empty_axes", 0) != 0) {
				kept, shape = append(kept, size), append(shape, size)
			} else if kept = append(kept, 1); intAttr(n, "keepdims", 1) != 0 {
				shape = append(shape, 1)
			}
		}
		places := computed(tensor.Float64, kept, func(i int) float64 { return float64(i) })
		if places == nil {
			return nil, nil
		}
		totals := slices.Repeat([]float64{identity}, len(places.numbers))
		for i, number := range x.numbers {
			place := int(places.at(x.shape, i))
			totals[place] = join(totals[place], number)
		}
		return computed(x.dtype, shape, func(i int) float64 { return totals[i] }), nil
	}
}
