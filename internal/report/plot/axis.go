package plot

import (
	"math"
	"slices"
	"strconv"
)

// Axis says what one direction of a chart measures.
type Axis struct {
	// Title names the quantity and its unit.
	Title string
	// Linear axes suit values within a narrow range. The others are logarithmic, and leave out values that are not above zero.
	Linear bool
	// Places, if set, makes a linear axis that of so many things, at 1, 2 and so on.
	Places int
	// Label spells a tick. Short does, if it is nil.
	Label func(float64) string
}

// scale maps values to shares of an axis's length.
type scale struct {
	Axis
	low, high float64 // as logarithms, unless the axis is linear
}

func (a Axis) shows(v float64) bool {
	const most = 1e30 // beyond any measurement, and keeps the ticks of a damaged file few
	return v < most && (v > 1/most || a.Linear && v > -most)
}

func (a Axis) transform(v float64) float64 {
	if a.Linear {
		return v
	}
	return math.Log10(v)
}

// fit spans the values with a margin. There must be at least one.
func (a Axis) fit(values []float64) scale {
	if a.Places > 0 {
		return scale{a, 0.6, float64(a.Places) + 0.4}
	}
	s := scale{a, a.transform(slices.Min(values)), a.transform(slices.Max(values))}
	least := 0.1
	if a.Linear {
		least = max(math.Abs(s.high)/100, 1e-9)
	}
	margin := max((s.high-s.low)*0.06, (least-(s.high-s.low))/2)
	s.low, s.high = s.low-margin, s.high+margin
	return s
}

func (s scale) at(v float64) float64 { return (s.transform(v) - s.low) / (s.high - s.low) }

// ends gives the values at which the axis starts and stops.
func (s scale) ends() (low, high float64) {
	if s.Linear {
		return s.low, s.high
	}
	return math.Pow(10, s.low), math.Pow(10, s.high)
}

const mostTicks = 6

func (s scale) ticks() []float64 {
	if s.Places > 0 {
		var ticks []float64
		for place := 1; place <= s.Places; place += 1 + s.Places/(2*mostTicks) {
			ticks = append(ticks, float64(place))
		}
		return ticks
	}
	if s.Linear || s.high-s.low < 0.9 {
		return evenTicks(s.ends())
	}
	stride := math.Ceil((s.high - s.low) / mostTicks)
	multiples := []float64{1}
	if s.high-s.low < 2 {
		multiples = []float64{1, 2, 5}
	} else if s.high-s.low < 3 {
		multiples = []float64{1, 3}
	}
	var ticks []float64
	for power := math.Floor(s.low/stride) * stride; power <= s.high; power += stride {
		for _, m := range multiples {
			if v := m * math.Pow(10, power); s.at(v) >= 0 && s.at(v) <= 1 {
				ticks = append(ticks, v)
			}
		}
	}
	return ticks
}

func evenTicks(low, high float64) (ticks []float64) {
	unit := math.Pow(10, math.Floor(math.Log10((high-low)/mostTicks)))
	step := 10 * unit
	for _, m := range []float64{5, 2, 1} {
		if (high-low)/(m*unit) < mostTicks {
			step = m * unit
		}
	}
	for i := int(math.Ceil(low / step)); float64(i)*step <= high; i++ {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}

// Short spells a round number in few characters, as in 0.5, 20 or 30k.
func Short(v float64) string { return Scaled(v, "", "k", "M", "G", "T") }

// Scaled spells a round number in the largest of the units, each 1,000 times the last, that leaves it at 1 or more.
func Scaled(v float64, units ...string) string {
	for len(units) > 1 && math.Abs(v) >= 999.9999 {
		v, units = v/1000, units[1:]
	}
	return strconv.FormatFloat(v, 'g', 5, 64) + units[0]
}
