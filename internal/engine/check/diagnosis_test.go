package check

import (
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
)

func TestOnlyAMissOfRoundingSizeGetsATolerance(t *testing.T) {
	for _, c := range []struct {
		name      string
		got, want float64
		accepts   casefile.Tolerance // none if the miss is no rounding
	}{
		{"near zero", 0.0003, 0, casefile.Tolerance{Abs: 6e-4, Rel: 1e-6}},
		{"a large element", 100.02, 100, casefile.Tolerance{Abs: 1e-5, Rel: 4e-4}},
		{"one percent", 1.01, 1, casefile.Tolerance{}},
		{"NaN", math.NaN(), 1, casefile.Tolerance{}},
		{"no miss", 1, 1, casefile.Tolerance{}},
	} {
		misses := Misses{Tolerance: casefile.Tolerance{Abs: 1e-5, Rel: 1e-6}, Typical: 1}
		misses.Add(c.got, c.want)
		var accepts casefile.Tolerance
		if diagnosis := misses.Diagnosis(tensor.Float32); diagnosis != nil {
			accepts = casefile.Tolerance{Abs: diagnosis.Tolerance, Rel: diagnosis.RelTolerance}
		}
		if accepts != c.accepts {
			t.Errorf("%s: got %+v, want %+v", c.name, accepts, c.accepts)
		}
	}
}

func TestTiesAreFoundAlongAnyAxis(t *testing.T) {
	input := []float64{
		5, 7, 7,
		5, 1, 7,
	}
	for _, c := range []struct {
		name      string
		shape     tensor.Shape
		got, want []float64
		ties      bool
	}{
		{"argmax of rows", tensor.Shape{2}, []float64{2, 2}, []float64{1, 2}, true},
		{"argmax of columns", tensor.Shape{1, 3}, []float64{1, 0, 1}, []float64{0, 0, 0}, true},
		{"top two", tensor.Shape{2, 2}, []float64{2, 1, 2, 0}, []float64{1, 2, 2, 0}, true},
		{"argmax of all", tensor.Shape{}, []float64{5}, []float64{1}, true},
		{"another value", tensor.Shape{2}, []float64{2, 0}, []float64{1, 2}, false},
		{"out of range", tensor.Shape{2}, []float64{-1, 2}, []float64{1, 2}, false},
		{"no difference", tensor.Shape{2}, []float64{1, 2}, []float64{1, 2}, false},
	} {
		ties := NewTies(c.shape, tensor.Shape{2, 3}, func(i int) float64 { return input[i] })
		for i := range c.got {
			ties.Add(i, c.got[i], c.want[i])
		}
		if ties.Explain() != c.ties {
			t.Errorf("%s: ties explain it: %v", c.name, ties.Explain())
		}
	}
}

func TestInexactFunctionsAreThoseCalled(t *testing.T) {
	if got := InexactFunctions("let cos = sin(t); // tan(t)\nlet y = tanh(cos);"); !slices.Equal(got, []string{"sin"}) {
		t.Errorf("got %v", got)
	}
}
