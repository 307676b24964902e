package plot

import (
	"math"
	"strings"
	"testing"
)

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		linear    bool
		low, high float64
		want      string
	}{
		{false, 1, 1e4, "1 10 100 1k 10k"},
		{false, 0.01, 1e9, "1 1k 1M 1G"},
		{false, 1, 20, "1 2 5 10 20"},
		{false, 0.9, 1.2, "0.9 1 1.1 1.2"},
		{true, 1, 200, "0 50 100 150 200"},
		{true, 7, 7, "6.98 7 7.02"},
	} {
		var texts []string
		for _, v := range (Axis{Linear: test.linear}).fit([]float64{test.low, test.high}).ticks() {
			texts = append(texts, Short(v))
		}
		if got := strings.Join(texts, " "); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestLayout(t *testing.T) {
	c := Chart{Series: []string{"unused", "a"}}
	for _, p := range []XY{{0, 1}, {1, math.NaN()}, {math.Inf(1), 1}, {1, -1}} {
		c.Points = append(c.Points, Point{XY: p, Series: "unshown"})
	}
	if f := c.Layout(); f != nil {
		t.Fatalf("points that have no place give %+v", f)
	}
	for _, v := range []float64{1, 10, 100} {
		c.Points = append(c.Points, Point{XY: XY{v, v}, Series: "a"})
	}
	f := c.Layout()
	if len(f.Marks) != 3 || f.Marks[1].X != "50.0%" || f.Marks[2].X != "94.6%" || f.Marks[2].Y != "5.4%" {
		t.Errorf("the marks are %+v", f.Marks)
	}
	if len(f.Legend) != 1 || f.Legend[0] != (Key{"a", 1}) {
		t.Errorf("the legend is %+v", f.Legend)
	}
}
