package resize

import (
	"cmp"
	"math"
	"slices"

	"example.com/wgslbench/internal/tensor"
)

// fraction keeps a scale exact, so that no rounding decides which of two inputs is the nearer.
type fraction struct{ over, under int }

func (f fraction) value() float64 { return float64(f.over) / float64(f.under) }

// simplestFraction finds what a float32 was meant as, such as 3/5 for 0.6: the first
// convergent of its continued fraction that rounds to it.
func simplestFraction(x float32) fraction {
	f, before := fraction{1, 0}, fraction{0, 1}
	for rest := float64(x); f.under == 0 || float32(f.value()) != x; {
		whole := math.Floor(rest)
		f, before = fraction{int(whole)*f.over + before.over, int(whole)*f.under + before.under}, f
		rest = 1 / (rest - whole)
	}
	return f
}

// axis says where each output lies among the inputs, and which of those it reads.
type axis struct {
	in, out int
	scale   fraction
	// Output i lies at (i*slope + offset) / divisor - 1. The 1 keeps the quotient from being negative.
	slope, offset, divisor int
	// taps is how many neighbours it mixes. With one, the place is rounded down.
	taps int
	// narrowing scales the distances to them. It is below 1 only for antialiasing.
	narrowing float64
}

func (a *axis) scaleBy(scale float32) {
	a.scale, a.out = simplestFraction(scale), int(float32(a.in)*scale)
}

func (a *axis) scaleTo(size int) {
	a.scale, a.out = fraction{max(size, 1), max(a.in, 1)}, size
}

// keepAspectRatio gives all the axes the least of their scales, or else the greatest.
func keepAspectRatio(axes []*axis, least bool) {
	byScale := func(a, b *axis) int { return cmp.Compare(a.scale.value(), b.scale.value()) }
	scale := slices.MaxFunc(axes, byScale).scale
	if least {
		scale = slices.MinFunc(axes, byScale).scale
	}
	for _, a := range axes {
		a.scale, a.out = scale, int(min(math.Round(float64(a.in)*scale.value()), 2*tensor.MaxElements))
	}
}

// place applies a coordinate_transformation_mode.
func (a *axis) place(mode string) {
	p, q := a.scale.over, a.scale.under
	switch {
	case p == q && a.in == a.out:
		a.slope, a.offset, a.divisor = 1, 0, 1
	case a.out <= 1 && (mode == "align_corners" || mode == "pytorch_half_pixel"):
		a.slope, a.offset, a.divisor = 0, 0, 1
	case mode == "align_corners": // by the output's size before it is rounded down, as in ONNX's tests
		a.slope, a.offset, a.divisor = (a.in-1)*q, 0, a.in*p-q
	case mode == "asymmetric":
		a.slope, a.offset, a.divisor = q, 0, p
	case mode == "tf_half_pixel_for_nn":
		a.slope, a.offset, a.divisor = 2*q, q, 2*p
	case mode == "half_pixel_symmetric":
		a.slope, a.offset, a.divisor = 2*q, q-p+a.in*p-a.out*q, 2*p
	default:
		a.slope, a.offset, a.divisor = 2*q, q-p, 2*p
	}
	a.offset += a.divisor
}

// chooseTaps also turns a nearest_mode into rounding down.
func (a *axis) chooseTaps(mode, rounding string, antialias bool) {
	a.taps, a.narrowing = 1, 1
	if antialias {
		a.narrowing = min(a.scale.value(), 1)
	}
	switch {
	case a.divisor == 1 && a.narrowing == 1: // every output lies on an input
	case mode == "linear":
		a.taps = 2 * int(math.Ceil(1/a.narrowing))
	case mode == "cubic":
		a.taps = 2 * int(math.Ceil(2/a.narrowing))
	case rounding == "ceil":
		a.offset += a.divisor - 1
	case rounding == "round_prefer_ceil":
		a.offset += a.divisor / 2
	case rounding == "round_prefer_floor":
		a.offset += (a.divisor - 1) / 2
	}
}

func (a axis) fitsIntegers() bool {
	return max(a.scale.over, a.scale.under, a.in) < 1<<30 && a.offset >= 0 && float64(a.out)*float64(a.slope)+float64(a.offset) < 1<<31
}

// span is the taps and the input before them, which a kernel that rounds the place may read too.
func (a axis) span() int {
	if a.taps == 1 {
		return 1
	}
	return a.taps + 1
}
