package window

import (
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// DrawSize draws the shape of a window.
func DrawSize(d *random.Drawer) tensor.Shape {
	switch random.Pick(d, 1, 1, 2, 2, 2, 2, 2, 3) {
	case 1:
		return tensor.Shape{random.Pick(d, 1, 3, 3, 4, d.Size(18), d.Size(40))}
	case 2:
		side := random.Pick(d, 1, 1, 2, 3, 3, 3, 5, 7)
		return tensor.Shape{side, random.Pick(d, side, side, d.Size(14))}
	}
	return tensor.Shape{d.Size(3), d.Size(3), d.Size(4)}
}

// DrawPlaces draws the attributes in Attrs. It gives the spatial shape on which the window has about so many places.
// The padding at either end is less than the window's size, as pools need.
func DrawPlaces(d *random.Drawer, size tensor.Shape, places int) tensor.Shape {
	count := len(size)
	shape, strides, dilations, pads := make(tensor.Shape, count), make([]int, count), make([]int, count), make([]int, 2*count)
	strided, dilated, padded := d.OneIn(3), d.Rarely(), d.OneIn(2)
	for i, taps := range slices.Backward(size) {
		along := places
		if i > 0 {
			along = min(d.Size(130), places)
		}
		places = tensor.CeilDiv(places, along)
		strides[i], dilations[i] = 1, 1
		if strided {
			strides[i] = random.Pick(d, 1, 2, 2, 2, 3)
		}
		if dilated {
			dilations[i] = random.Pick(d, 1, 2, 3)
		}
		shape[i] = (along-1)*strides[i] + (taps-1)*dilations[i] + 1 + d.IntN(strides[i])
		if padded {
			pads[i] = min(random.Pick(d, taps/2, d.IntN(taps)), shape[i]-1)
			pads[count+i] = min(random.Pick(d, taps/2, d.IntN(taps)), shape[i]-1-pads[i])
			shape[i] -= pads[i] + pads[count+i]
		}
	}
	if strided {
		d.Attrs["strides"] = formula.Ints(strides)
	}
	if dilated {
		d.Attrs["dilations"] = formula.Ints(dilations)
	}
	if padded {
		d.Attrs["pads"] = formula.Ints(pads)
	} else if d.OneIn(3) {
		d.Attrs["auto_pad"] = formula.Str(random.Pick(d, "VALID", "SAME_UPPER", "SAME_LOWER"))
	}
	return shape
}
