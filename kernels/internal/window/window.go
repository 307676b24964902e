// Package window is the geometry that convolutions and pools share: a window of taps that slides over
// up to three spatial axes. kernels/common/window.wgsl is its twin.
package window

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Attrs are the attributes that place a window, apart from its size.
var Attrs = []op.Attr{
	{Name: "strides", Type: op.Ints, Optional: true},
	{Name: "dilations", Type: op.Ints, Optional: true},
	{Name: "pads", Type: op.Ints, Optional: true},
	{Name: "auto_pad", Type: op.String, Default: formula.Str("NOTSET")},
}

const (
	mostAxes = 3
	// longestStep keeps every position of a tap within a shader's integers.
	longestStep = 1 << 20
)

// Axis is one spatial axis. Before and After are its padding.
type Axis struct{ In, Out, Taps, Stride, Dilation, Before, After int }

func (a Axis) reach() int { return (a.Taps-1)*a.Dilation + 1 }

// Window has an Axis for each spatial axis of its input.
type Window struct {
	Axes []Axis
	// Transposed says that the window slides over the output, and each input is spread over it.
	Transposed bool
}

// Distances reads a list of count distances, each of which is least if the list is left out, empty or wrong.
func Distances(b *op.Binder, name string, count, least int) []int {
	usual := slices.Repeat([]int{least}, count)
	list := b.Integers(name, usual)
	if len(list) == 0 {
		return usual
	}
	if len(list) != count || slices.Min(list) < least || slices.Max(list) > longestStep {
		b.BadAttr(name, "must list %d from %d to 2^20, not %s", count, least, b.Case.Attrs[name])
		return usual
	}
	return list
}

// read gives the axes as the attributes state them, with no output yet, and the value of auto_pad.
func read(b *op.Binder, x *casefile.Tensor, taps []int) ([]Axis, string) {
	count := len(taps)
	if count > mostAxes {
		b.Lacks("%d spatial axes", count)
	}
	strides, dilations, pads := Distances(b, "strides", count, 1), Distances(b, "dilations", count, 1), Distances(b, "pads", 2*count, 0)
	mode := b.Case.Attrs["auto_pad"]
	switch {
	case mode.Equal(formula.Str("")), mode.Str == "NOTSET":
	case !slices.Contains([]string{"VALID", "SAME_UPPER", "SAME_LOWER"}, mode.Str):
		b.BadAttr("auto_pad", `must be "NOTSET", "VALID", "SAME_UPPER" or "SAME_LOWER", not %s`, mode)
	case slices.Max(pads) > 0:
		b.BadAttr("pads", "cannot be given with auto_pad %s", mode)
	}
	axes := make([]Axis, count)
	for i := range axes {
		axes[i] = Axis{In: x.Shape[2+i], Taps: taps[i], Stride: strides[i], Dilation: dilations[i], Before: pads[i], After: pads[count+i]}
	}
	return axes, mode.Str
}

func isSame(mode string) bool { return mode == "SAME_UPPER" || mode == "SAME_LOWER" }

// share divides padding between the ends of an axis. Only with SAME_UPPER is the odd one after it.
func (a *Axis) share(padding int, mode string) {
	a.Before = padding - padding/2
	if mode == "SAME_UPPER" {
		a.Before = padding / 2
	}
	a.After = padding - a.Before
}

func (a Axis) checkRange(b *op.Binder) {
	if steps := float64(max(a.In, a.Out))*float64(a.Stride) + float64(a.Before+a.After+a.reach()); steps >= 1<<31 {
		b.Lacks("%.0f steps, more than a shader's integers hold", steps)
	}
}

// Over slides a window of so many taps over x. With overhang, the last window may reach past the padding.
func Over(b *op.Binder, x *casefile.Tensor, taps []int, overhang bool) Window {
	axes, mode := read(b, x, taps)
	for i := range axes {
		a := &axes[i]
		if isSame(mode) {
			a.share(max((tensor.CeilDiv(a.In, a.Stride)-1)*a.Stride+a.reach()-a.In, 0), mode)
		}
		padded := a.In + a.Before + a.After
		room := padded - a.reach()
		if overhang {
			room += a.Stride - 1
		}
		if room < 0 {
			b.BadTensor(x, "shape", "has %d steps along axis %d with its padding, but the window spans %d", padded, 2+i, a.reach())
			break
		}
		a.Out = room/a.Stride + 1
		if overhang && (a.Out-1)*a.Stride >= a.In+a.Before { // no window starts past the input
			a.Out--
		}
		a.checkRange(b)
	}
	return Window{Axes: axes}
}

// Spreading is the transposed window, with the attributes output_padding and output_shape.
func Spreading(b *op.Binder, x *casefile.Tensor, taps []int) Window {
	axes, mode := read(b, x, taps)
	extra, wanted := Distances(b, "output_padding", len(axes), 0), b.Integers("output_shape", nil)
	if len(wanted) == len(x.Shape) {
		wanted = wanted[2:]
	}
	if len(wanted) > 0 && len(wanted) != len(axes) {
		b.BadAttr("output_shape", "must list %d sizes, not %s", len(axes), b.Case.Attrs["output_shape"])
		return Window{}
	}
	for i := range axes {
		a := &axes[i]
		whole := (a.In-1)*a.Stride + a.reach() + extra[i]
		switch {
		case len(wanted) > 0:
			a.Out = wanted[i]
			a.share(max(whole-a.Out, 0), mode)
		case isSame(mode):
			a.Out = min(a.In*a.Stride, whole)
			a.share(whole-a.Out, mode)
		default:
			a.Out = whole - a.Before - a.After
		}
		if a.Out < 1 {
			b.BadTensor(x, "shape", "leaves the output %d steps along axis %d", a.Out, 2+i)
		}
		a.checkRange(b)
	}
	return Window{Axes: axes, Transposed: true}
}

func (w Window) list(of func(Axis) int) tensor.Shape { return lists.Map(w.Axes, of) }

// Input is the spatial shape of the input.
func (w Window) Input() tensor.Shape { return w.list(func(a Axis) int { return a.In }) }

// Output is the spatial shape of the output.
func (w Window) Output() tensor.Shape { return w.list(func(a Axis) int { return a.Out }) }

// Size is the shape of the window.
func (w Window) Size() tensor.Shape { return w.list(func(a Axis) int { return a.Taps }) }

// Define gives shaders the window. It always has three axes there; those that it lacks come first.
func (w Window) Define(b *op.Binder) {
	unit := Axis{In: 1, Out: 1, Taps: 1, Stride: 1, Dilation: 1}
	full := Window{Axes: append(slices.Repeat([]Axis{unit}, max(mostAxes-len(w.Axes), 0)), w.Axes...)}
	b.DefineLists(map[string][]int{
		"inputSize": full.Input(), "outputSize": full.Output(), "windowSize": full.Size(),
		"windowSteps": full.list(func(a Axis) int { return a.Stride }),
		"tapSteps":    full.list(func(a Axis) int { return a.Dilation }),
		"padsBefore":  full.list(func(a Axis) int { return a.Before }),
		"padsAfter":   full.list(func(a Axis) int { return a.After }),
	})
	b.Define(map[string]int{"inPixels": w.Input().Count(), "outPixels": w.Output().Count(), "taps": w.Size().Count()},
		map[string]bool{"transposed": w.Transposed})
}

// What a tap meets, if not an element of the input.
const (
	Padding = -1
	Nothing = -2 // it lies past the padding, or between the inputs of a transposed window
)

// Sources gives what each tap of an output pixel meets: a place within a channel of the input, Padding or Nothing.
func (w Window) Sources(pixel int) []int {
	sources := []int{0}
	for i, at := range w.Output().Coords(pixel) {
		a, longer := w.Axes[i], make([]int, 0, len(sources)*w.Axes[i].Taps)
		for _, outer := range sources {
			for tap := range a.Taps {
				own := a.source(at, tap, w.Transposed)
				if min(outer, own) < 0 {
					longer = append(longer, min(outer, own))
				} else {
					longer = append(longer, outer*a.In+own)
				}
			}
		}
		sources = longer
	}
	return sources
}

func (a Axis) source(output, tap int, transposed bool) int {
	if transposed {
		at := output + a.Before - tap*a.Dilation
		if at < 0 || at%a.Stride != 0 || at/a.Stride >= a.In {
			return Nothing
		}
		return at / a.Stride
	}
	at := output*a.Stride + tap*a.Dilation - a.Before
	switch {
	case at >= a.In+a.After:
		return Nothing
	case at < 0 || at >= a.In:
		return Padding
	}
	return at
}
