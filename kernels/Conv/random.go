package conv

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/kernels/internal/window"
)

// mostInputs keeps a case small enough for a software adapter.
const mostInputs = 1 << 21

func drawer(transposed bool) func(*random.Drawer) {
	return func(d *random.Drawer) {
		size := window.DrawSize(d)
		B, groups, filters, channels, places := drawSizes(d, size.Count())
		d.SometimesEmpty(&B)
		var pixels tensor.Shape
		weights := []int{groups * filters, channels}
		if transposed {
			pixels, weights = drawSpreading(d, size, places), []int{groups * channels, filters}
		} else {
			pixels = window.DrawPlaces(d, size, places)
		}
		if B*groups*channels*pixels.Count() > mostInputs { // strides and dilations can take that many
			delete(d.Attrs, "strides")
			delete(d.Attrs, "dilations")
			B, pixels = min(B, 1), slices.Clone(size)
			pixels[len(size)-1] += min(places, mostInputs/(groups*channels*size.Count()))
		}
		if d.OneIn(2) {
			d.Attrs["kernel_shape"] = formula.Ints(size)
		}
		d.Attr("group", groups, 1)
		dtype := d.FloatType()
		d.Activations("x", dtype, slices.Concat([]int{B, groups * channels}, pixels)...)
		d.Input("w", dtype, slices.Concat(weights, size)...)
		if d.OneIn(2) {
			d.Input("bias", dtype, groups*filters)
		}
	}
}

// drawSizes draws a depthwise convolution, or else one that mixes channels.
func drawSizes(d *random.Drawer, taps int) (B, groups, filters, channels, places int) {
	if d.OneIn(3) {
		s := d.Sizes(random.SmallElements, random.LargeElements, 3, 1100, 4200)
		return s[0], s[1], random.Pick(d, 1, 1, 1, 2), 1, s[2]
	}
	s := d.Sizes(random.SmallProducts/taps, random.LargeProducts/taps, 3, random.Pick(d, 1, 1, 4), 270, 270, 4200)
	return s[0], s[1], s[2], s[3], min(s[4], mostInputs/2/(s[0]*s[1]*s[2]))
}

// drawSpreading gives the spatial shape of an input that spreads over about so many places.
func drawSpreading(d *random.Drawer, size tensor.Shape, places int) tensor.Shape {
	strides := make([]int, len(size))
	for i := range strides {
		strides[i] = random.Pick(d, 1, 2, 2, 3)
	}
	pixels := window.DrawPlaces(d, slices.Repeat(tensor.Shape{1}, len(size)), tensor.CeilDiv(places, tensor.Shape(strides).Count()))
	delete(d.Attrs, "pads")
	d.Attrs["strides"] = formula.Ints(strides)
	if _, automatic := d.Attrs["auto_pad"]; automatic {
		return pixels
	}
	pads, extra, output := make([]int, 2*len(size)), make([]int, len(size)), make([]int, len(size))
	for i, taps := range size {
		pads[i] = d.IntN(taps)
		pads[len(size)+i], extra[i] = d.IntN(taps-pads[i]), d.IntN(strides[i])
		output[i] = (pixels[i]-1)*strides[i] + taps - pads[i]
	}
	if d.OneIn(4) {
		d.Attrs["output_shape"] = formula.Ints(output)
	} else {
		d.Attrs["pads"], d.Attrs["output_padding"] = formula.Ints(pads), formula.Ints(extra)
	}
	return pixels
}
