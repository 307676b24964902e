package copies

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func drawType(d *random.Drawer) tensor.DType {
	if d.Common {
		return d.FloatType()
	}
	return random.Pick(d, slices.DeleteFunc(tensor.DTypes(), func(t tensor.DType) bool { return t.Bits() < 8 })...)
}

// drawShape draws one to four axes, and picks one of them.
func drawShape(d *random.Drawer) (shape tensor.Shape, axis int) {
	mosts := random.Pick(d, []int{random.LargeElements}, []int{2100, 2100}, []int{2100, 2100}, []int{5, 600, 600}, []int{300, 9, 300}, []int{4, 70, 33, 130})
	shape = d.Sizes(random.SmallElements, random.LargeElements, mosts...)
	d.SometimesEmpty(&shape[d.IntN(len(shape))])
	return shape, d.IntN(len(shape))
}

// eitherEnd counts a position from the start or from the end.
func eitherEnd(d *random.Drawer, position, size int) int { return position - random.Pick(d, 0, size) }

func drawTranspose(d *random.Drawer) {
	shape, _ := drawShape(d)
	if !d.OneIn(4) {
		d.Attrs["perm"] = formula.Ints(d.Perm(len(shape)))
	}
	d.Input("data", drawType(d), shape...)
}

// drawSlice draws the output, and puts margins around it.
func drawSlice(d *random.Drawer) {
	shape, _ := drawShape(d)
	axes := d.Perm(len(shape))[:1+d.IntN(min(len(shape), 2))]
	var starts, ends, steps []int
	for i, axis := range axes {
		step, before, after := 1, random.Pick(d, 0, 1, 3, 8, 16), random.Pick(d, 0, 0, 1, 8)
		if d.Aligned {
			before, after = before&^7, after&^7
		}
		if d.Rarely() {
			step = random.Pick(d, -1, 2, -2)
		}
		reach := max((shape[axis]-1)*max(step, -step)+1, 0)
		size := before + reach + after
		start, end := eitherEnd(d, before, size), random.Pick(d, before+reach, before+reach-size)
		if after == 0 {
			end = random.Pick(d, size, math.MaxInt64)
		}
		if step < 0 {
			start, end = eitherEnd(d, before+reach-1, size), before-1-size
		}
		shape[axis], axes[i] = size, eitherEnd(d, axis, len(shape))
		starts, ends, steps = append(starts, start), append(ends, end), append(steps, step)
	}
	d.Attrs["starts"], d.Attrs["ends"] = formula.Ints(starts), formula.Ints(ends)
	if !slices.Equal(axes, lists.Indices(len(axes))) {
		d.Attrs["axes"] = formula.Ints(axes)
	}
	if !d.Common {
		d.Attrs["steps"] = formula.Ints(steps)
	}
	d.Input("data", drawType(d), shape...)
}

func drawGather(d *random.Drawer) {
	shape, axis := drawShape(d)
	rowElements := max(withSize(shape, axis, 1).Count(), 1)
	rows := d.TableRows(max(min(300, random.LargeElements/rowElements), 1), 4*rowElements)
	d.SometimesEmpty(&rows)
	d.Attr("axis", eitherEnd(d, axis, len(shape)), 0)
	d.Input("data", drawType(d), withSize(shape, axis, rows)...)
	if shape[axis] == 1 && d.OneIn(2) {
		d.Indices("indices", rows)
	} else {
		d.Indices("indices", rows, d.Factors(shape[axis])...)
	}
}

// drawSizes cuts a length into parts, now and then more than one dispatch can bind.
func drawSizes(d *random.Drawer, total int) []int {
	unit, cuts := 1, []int{0, total}
	if d.Aligned {
		unit = 8
	}
	for range random.Pick(d, 0, 1, 1, 1, 2, 2, 2, 3, 8, 17) {
		cuts = append(cuts, d.IntN(total+1)/unit*unit)
	}
	slices.Sort(cuts)
	sizes := make([]int, len(cuts)-1)
	for i := range sizes {
		sizes[i] = cuts[i+1] - cuts[i]
	}
	return sizes
}

func drawConcat(d *random.Drawer) {
	shape, axis := drawShape(d)
	dtype := drawType(d)
	d.Attrs["axis"] = formula.Num(eitherEnd(d, axis, len(shape)))
	for i, size := range drawSizes(d, shape[axis]) {
		d.Input(op.NumberedName("input", i), dtype, withSize(shape, axis, size)...)
	}
}

func drawSplit(d *random.Drawer) {
	shape, axis := drawShape(d)
	d.Attr("axis", eitherEnd(d, axis, len(shape)), 0)
	if parts := 1 + d.IntN(4); d.OneIn(3) && shape[axis] >= parts*parts {
		d.Attrs["num_outputs"] = formula.Num(parts)
	} else {
		d.Attrs["split"] = formula.Ints(drawSizes(d, shape[axis]))
	}
	d.Input("data", drawType(d), shape...)
}

// drawExpand draws the output, and shrinks some of its axes to 1 in the data and others in the attribute.
func drawExpand(d *random.Drawer) {
	shape, _ := drawShape(d)
	wanted := slices.Clone(shape)
	for axis := range shape {
		random.Pick(d, shape, wanted)[axis] = 1
	}
	if shape[0] == 1 && d.OneIn(2) {
		shape = shape[1:]
	}
	d.Attrs["shape"] = formula.Ints(wanted)
	d.Input("data", drawType(d), shape...)
}

func drawTile(d *random.Drawer) {
	shape, _ := drawShape(d)
	repeats := make([]int, len(shape))
	for axis := range shape {
		repeats[axis] = min(random.Pick(d, 1, 1, 2, 3, 8), max(shape[axis], 1))
		shape[axis] /= repeats[axis]
	}
	d.Attrs["repeats"] = formula.Ints(repeats)
	d.Input("data", drawType(d), shape...)
}

// drawPad draws the output, and takes margins off it. A negative one makes the data larger.
func drawPad(d *random.Drawer) {
	shape, _ := drawShape(d)
	axes := lists.Indices(len(shape))
	if d.OneIn(3) {
		axes = d.Perm(len(shape))[:1+d.IntN(len(shape))]
		d.Attrs["axes"] = formula.Ints(axes)
	}
	pads := make([]int, 2*len(axes))
	for i := range pads {
		size := &shape[axes[i%len(axes)]]
		pads[i] = min(random.Pick(d, 0, 0, 1, 2, 8), max(*size-1, 0))
		if d.Aligned {
			pads[i] &^= 7
		} else if d.Rarely() && *size > 16 {
			pads[i] = -1
		}
		*size -= pads[i]
	}
	d.Attrs["pads"] = formula.Ints(pads)
	dtype := drawType(d)
	d.Input("data", dtype, shape...)
	if d.OneIn(2) {
		d.Attrs["mode"] = formula.Str(random.Pick(d, padModes...))
	} else if d.OneIn(2) {
		d.Input("filler", dtype)
	}
}

func drawTrilu(d *random.Drawer) {
	shape, _ := drawShape(d)
	if len(shape) == 1 {
		shape = append(shape, 1)
	}
	d.Attr("k", random.Pick(d, 0, 0, 1, -1, 5, -shape[len(shape)-2]/2, shape.Last()), 0)
	d.Attr("upper", d.IntN(2), 1)
	d.Input("data", drawType(d), shape...)
}

func drawGatherElements(d *random.Drawer) {
	shape, axis := drawShape(d)
	others := withSize(shape, axis, 1)
	others[d.IntN(len(others))] += random.Pick(d, 0, 0, 1)
	rows := d.Size(max(min(300, random.LargeElements/max(others.Count(), 1)), 1))
	d.Attr("axis", eitherEnd(d, axis, len(shape)), 0)
	d.Input("data", drawType(d), withSize(others, axis, rows)...)
	d.Indices("indices", rows, shape...)
}

// drawGatherND draws the output, whose axes are those of the batch, of the tuples, and of what a tuple picks.
func drawGatherND(d *random.Drawer) {
	shape, axis := drawShape(d)
	batch, tuples, rest := shape[:d.IntN(axis+1)], shape[:axis+1], shape[axis+1:]
	rows := d.Size(max(min(20, random.LargeElements/max(batch.Count()*rest.Count(), 1)), 1))
	indexed := random.Pick(d, []int{rows}, []int{rows, 2}, []int{3, rows})
	d.Attr("batch_dims", len(batch), 0)
	d.Input("data", drawType(d), slices.Concat(batch, indexed, rest)...)
	d.Indices("indices", slices.Min(indexed), slices.Concat(tuples, []int{len(indexed)})...)
}

func drawScatterND(d *random.Drawer) {
	shape, axis := drawShape(d)
	indexed, rest := shape[:axis+1], shape[axis+1:]
	tuples := d.Factors(d.Size(max(min(indexed.Count(), 3000), 1)))
	dtype := drawType(d)
	d.Input("data", dtype, shape...)
	d.Indices("indices", slices.Min(indexed), slices.Concat(tuples, []int{len(indexed)})...)
	d.Input("updates", dtype, slices.Concat(tuples, rest)...)
}

func drawDepthToSpace(d *random.Drawer) {
	block := random.Pick(d, 1, 2, 2, 3, 4)
	shape := d.Sizes(random.SmallElements/(block*block), random.LargeElements/(block*block), 3, 40, 130, 130)
	d.SometimesEmpty(&shape[0], &shape[3])
	shape[1] *= block * block
	d.Attrs["blocksize"] = formula.Num(block)
	if d.OneIn(2) {
		d.Attrs["mode"] = formula.Str("CRD")
	}
	d.Input("data", drawType(d), shape...)
}
