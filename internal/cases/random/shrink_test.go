package random_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
)

const matrixDraw = `, "random": {"vars": {"rows": {"min": 3, "max": 201}, "cols": {"min": 1, "max": 3000}},
	"inputs": {"x": {"dtype": "float32", "shape": ["rows", "cols"]}}`

func TestShrinkFindsWhereAFaultBegins(t *testing.T) {
	_, o := declare(t, matrixDraw+"}")
	for _, c := range []struct {
		fails func(cols int) bool
		want  tensor.Shape
	}{
		{func(cols int) bool { return cols > 100 }, tensor.Shape{3, 101}},
		{func(cols int) bool { return cols%4 == 3 }, tensor.Shape{3, 3}},
		{func(cols int) bool { return cols%64 == 0 }, tensor.Shape{3, 64}},
	} {
		fails, shrunk := func(drawn random.Case) bool { return c.fails(drawn.Inputs["x"].Shape[1]) }, 0
		for n := range 40 {
			failing, _ := o.RandomCase(1, n)
			if !fails(failing) {
				continue
			}
			shrunk++
			got := random.Shrink(failing, 100, func(limits []int) (random.Case, error) { return o.Finish(failing.Again(limits...)) }, fails)
			if !slices.Equal(got.Inputs["x"].Shape, c.want) {
				t.Errorf("%s shrinks to %s, not %s", failing.Inputs["x"].Shape, got.Inputs["x"].Shape, c.want)
			}
		}
		if shrunk == 0 {
			t.Errorf("no case fails on the way to %s", c.want)
		}
	}
}

func TestAManifestNarrowsTheValues(t *testing.T) {
	for values, want := range map[string][2]bool{``: {true, true}, `, "values": ["ordinary", "positive"]`: {false, false}, `, "values": ["large"]`: {true, false}} {
		lib, o := declare(t, matrixDraw+values+"}")
		var large, largeMean bool
		for _, call := range drawCalls(t, lib, o, 12) {
			x := call.Case.Inputs[0].Data
			large, largeMean = large || x.Scale > 10, largeMean || x.Offset != 0
			if (x.Scale > 10 || x.Offset != 0) && !call.Case.Extreme {
				t.Errorf("%+v is not marked as extreme", x)
			}
		}
		if got := [2]bool{large, largeMean}; got != want {
			t.Errorf("with %q, large values and a large mean are drawn: %v", values, got)
		}
	}
}
