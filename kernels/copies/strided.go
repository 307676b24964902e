package copies

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

var transpose = &op.Operator{
	Name: "Transpose", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data"}},
	Outputs:  []op.Param{{Name: "output", ONNX: "transposed"}},
	Attrs:    []op.Attr{{Name: "perm", Type: op.Ints, Optional: true}},
	Contract: bindTranspose,
	Draw:     drawTranspose,
}

var slice = &op.Operator{
	Name: "Slice", Domain: op.ONNXDomain,
	Inputs:  []op.Param{{Name: "data"}},
	Outputs: []op.Param{{Name: "output"}},
	Attrs: []op.Attr{
		{Name: "starts", Type: op.Ints, Input: 1},
		{Name: "ends", Type: op.Ints, Input: 2},
		{Name: "axes", Type: op.Ints, Input: 3, Optional: true},
		{Name: "steps", Type: op.Ints, Input: 4, Optional: true},
	},
	Contract: bindSlice,
	Draw:     drawSlice,
}

var expand = &op.Operator{
	Name: "Expand", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "shape", Type: op.Ints, Input: 1}},
	Contract: bindExpand,
	Draw:     drawExpand,
}

var tile = &op.Operator{
	Name: "Tile", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "repeats", Type: op.Ints, Input: 1}},
	Contract: bindTile,
	Draw:     drawTile,
}

var depthToSpace = &op.Operator{
	Name: "DepthToSpace", Domain: op.ONNXDomain,
	Inputs:   []op.Param{{Name: "data", ONNX: "input"}},
	Outputs:  []op.Param{{Name: "output"}},
	Attrs:    []op.Attr{{Name: "blocksize"}, {Name: "mode", Type: op.String, Default: formula.Str("DCR")}},
	Contract: bindDepthToSpace,
	Draw:     drawDepthToSpace,
}

func bindTranspose(b *op.Binder) {
	data := moved(b, "data")
	reversed := lists.Indices(len(data.Shape))
	slices.Reverse(reversed)
	perm := b.Integers("perm", reversed)
	if b.OK() && !slices.Equal(slices.Sorted(slices.Values(perm)), lists.Indices(len(data.Shape))) {
		b.BadAttr("perm", "must have each of the %d axes of data once, counted from 0, not %s", len(data.Shape), b.Case.Attrs["perm"])
	}
	if !b.OK() {
		return
	}
	shape, strides, dense := make(tensor.Shape, len(perm)), make([]int, len(perm)), data.Shape.Strides(data.Shape)
	for i, axis := range perm {
		shape[i], strides[i] = data.Shape[axis], dense[axis]
	}
	b.Output("output", data.DType, shape)
	defineStrided(b, data, shape, strides, 0)
}

func bindSlice(b *op.Binder) {
	data := moved(b, "data")
	starts, ends := b.Integers("starts", nil), b.Integers("ends", nil)
	axes, steps := b.Integers("axes", lists.Indices(len(starts))), b.Integers("steps", slices.Repeat([]int{1}, len(starts)))
	for i, list := range [][]int{ends, axes, steps} {
		if b.OK() && len(list) != len(starts) {
			b.BadAttr([]string{"ends", "axes", "steps"}[i], "must have %d values, like starts, not %d", len(starts), len(list))
		}
	}
	if slices.Contains(steps, 0) {
		b.BadAttr("steps", "a step cannot be 0")
	}
	axes = distinctAxes(b, data, axes)
	if !b.OK() {
		return
	}
	shape, strides, first := slices.Clone(data.Shape), data.Shape.Strides(data.Shape), 0
	for i, axis := range axes {
		step := min(max(steps[i], -shape[axis]-1), shape[axis]+1) // a longer one takes as few
		start, count := span(shape[axis], starts[i], ends[i], step)
		first += start * strides[axis]
		shape[axis], strides[axis] = count, strides[axis]*step
	}
	b.Output("output", data.DType, shape)
	defineStrided(b, data, shape, strides, first)
}

func isNegative(size int) bool { return size < 0 }

func bindExpand(b *op.Binder) {
	data := moved(b, "data")
	wanted := tensor.Shape(b.Integers("shape", nil))
	shape, ok := tensor.Broadcast(data.Shape, wanted)
	if !ok || slices.ContainsFunc(wanted, isNegative) {
		b.BadAttr("shape", "must be a shape that broadcasts with the %s of data, not %s", data.Shape, wanted)
		return
	}
	b.Output("output", data.DType, shape)
	if b.OK() {
		defineStrided(b, data, shape, data.Shape.Strides(shape), 0)
	}
}

// bindTile sees each axis of the output as two: the repeats, along which the data stays, and the data's own.
func bindTile(b *op.Binder) {
	data := moved(b, "data")
	repeats := tensor.Shape(b.Integers("repeats", nil))
	if len(repeats) != len(data.Shape) || slices.ContainsFunc(repeats, isNegative) || !slices.Concat(repeats, data.Shape).Fits() {
		b.BadAttr("repeats", "must have a count for each axis of %s, for up to 2^40 elements in all, not be %s", data.Shape, repeats)
		return
	}
	var shape, split, strides tensor.Shape
	for axis, stride := range data.Shape.Strides(data.Shape) {
		shape = append(shape, repeats[axis]*data.Shape[axis])
		split = append(split, repeats[axis], data.Shape[axis])
		strides = append(strides, 0, stride)
	}
	b.Output("output", data.DType, shape)
	defineStrided(b, data, split, strides, 0)
}

// bindDepthToSpace sees the output's height and width each as two axes: the data's, and the place within a block.
func bindDepthToSpace(b *op.Binder) {
	data, mode := moved(b, "data"), b.Choice("mode", "DCR", "CRD")
	block := b.Between("blocksize", 1, 1<<20)
	if b.OK() && (len(data.Shape) != 4 || data.Shape[1]%(block*block) != 0) {
		b.BadTensor(data, "shape", "must have four axes, of which the second is a multiple of %d, not be %s", block*block, data.Shape)
	}
	if !b.OK() {
		return
	}
	batch, channels, height, width := data.Shape[0], data.Shape[1]/(block*block), data.Shape[2], data.Shape[3]
	channelStep, blockStep := height*width, channels*height*width
	if mode == "CRD" {
		channelStep, blockStep = block*block*height*width, height*width
	}
	b.Output("output", data.DType, tensor.Shape{batch, channels, height * block, width * block})
	strides := []int{data.Shape[1:].Count(), channelStep, width, block * blockStep, 1, blockStep}
	defineStrided(b, data, tensor.Shape{batch, channels, height, block, width, block}, strides, 0)
}

// span holds a slice to an axis of the given size, by ONNX's rules, and counts its elements.
func span(size, start, end, step int) (first, count int) {
	held := func(position, least, most int) int {
		if position < 0 {
			position += size
		}
		return min(max(position, least), most)
	}
	if step > 0 {
		start, end = held(start, 0, size), held(end, 0, size)
		return start, tensor.CeilDiv(max(end-start, 0), step)
	}
	start, end = held(start, 0, size-1), held(end, -1, size-1)
	return start, tensor.CeilDiv(max(start-end, 0), -step)
}

// defineStrided makes the output a view of the data that begins at element first.
func defineStrided(b *op.Binder, data *casefile.Tensor, shape tensor.Shape, strides []int, first int) {
	walk := op.NewWalk(shape, strides)
	strides, last, run := walk.Strides[0], len(walk.Dims)-1, 1
	if strides[last] == 1 {
		run = walk.Dims[last]
	}
	defineCopy(b, data, append([]int{first, run}, strides[:last]...)...)
	b.Define(map[string]int{"rank": len(walk.Dims), "first": first, "run": run}, nil)
	down, between := 1, 1
	if axis := slices.Index(strides[:last], 1); axis >= 0 {
		down, between = walk.Dims[axis], tensor.Shape(walk.Dims[axis+1:last]).Count()
	}
	b.Define(map[string]int{"down": down, "between": between, "across": walk.Dims[last]}, nil)
	b.DefineLists(map[string][]int{"dims": walk.Dims, "dataStrides": strides})
	defineSource(b, func(_ *gen.Reader, i int) (int, bool) { return first + walk.Offset(0, i), true })
}
