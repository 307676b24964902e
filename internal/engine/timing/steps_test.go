package timing

import (
	"slices"
	"testing"
)

func TestApportion(t *testing.T) {
	for name, c := range map[string]struct {
		spansUs []uint64
		want    []float64
	}{
		"each pass adds 3 µs, and the first is slow": {[]uint64{90, 5, 11, 5, 11, 5}, []float64{8, 2}},
		"the passes are shorter than the call":       {[]uint64{4, 1, 4, 1, 4, 1}, []float64{8, 2}},
		"a step has no span":                         {[]uint64{9, 0, 9, 0, 9, 0}, nil},
	} {
		var stamps []Stamps
		for _, us := range c.spansUs {
			stamps = append(stamps, Stamps{Begin: 1e6, End: 1e6 + 1e3*us})
		}
		if got := Apportion(10, stamps, 2); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
