package reductions_test

import (
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor"
)

func words(operator string) optest.Words { return optest.Words{Op: operator, Base: "x:f32:[2,3,4]"} }

func TestInvalidCallsAreRefused(t *testing.T) {
	words("ReduceSum").Refuses(t, map[string]string{
		"axes=[3]": "attrs.axes", "axes=[-4]": "attrs.axes", "axes=1": "attrs.axes", "keepdims=2": "attrs.keepdims", ">y:f32:[]": "outputs.y.shape",
	})
	words("ArgMax").Refuses(t, map[string]string{"axis=3": "attrs.axis", "x:f32:[0,3]": "inputs.x.shape", "x:f32:[]": "inputs.x.shape", ">y:i32:[1,3,4]": "outputs.y.dtype"})
	words("GlobalAveragePool").Refuses(t, map[string]string{"x:f32:[2,3]": "inputs.x.shape"})
	optest.Words{Op: "CumSum", Base: "axis=1 x:f32:[2,3]"}.Refuses(t, map[string]string{"axis=2": "attrs.axis", "-axis": "attrs", "reverse=2": "attrs.reverse"})
}

func TestOtherTypesAreSkips(t *testing.T) {
	words("ReduceMean").Skips(t, map[string]string{"x:i32:[3]": "int32", "x:f64:[3]": "float64"})
}

func TestOutputShapes(t *testing.T) {
	for change, want := range map[string]tensor.Shape{
		"":                               {1, 1, 1},
		"keepdims=0":                     {},
		"axes=[] noop_with_empty_axes=1": {2, 3, 4},
		"axes=[-1,0,2] keepdims=0":       {3},
		"axes:i64:[1]:[1]":               {2, 1, 4},
		"x:f32:[]":                       {},
	} {
		if got := words("ReduceMax").Call(t, change).Case.Tensor("y").Shape; !slices.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", change, got, want)
		}
	}
}

func TestValuesAtTheEnds(t *testing.T) {
	for _, row := range []struct {
		operator, change string
		want             float64
	}{
		{"ReduceSum", "x:i32:[2]:[2147483647,1]", math.MinInt32},
		{"ReduceSum", "x:i64:[2]:[2147483647,1]", 1 << 31},
		{"ReduceProd", "x:i32:[2]:[65536,65537]", 65536},
		{"ReduceProd", "x:f32:[0]", 1},
		{"ReduceMean", "x:f32:[0]", 0},
		{"ReduceMax", "x:f32:[0]", math.Inf(-1)},
		{"ReduceMin", "x:u8:[0]", 255},
		{"ReduceLogSumExp", `x:f32:[2]:[1000,"-Infinity"]`, 1000},
		{"ArgMax", `x:i64:[2]:["9007199254740992","9007199254740993"]`, 1},
		{"ArgMin", "x:f32:[3]:[1,1,2]", 0},
		{"ArgMin", "x:f32:[3]:[1,1,2] select_last_index=1", 1},
	} {
		if got := optest.Output(words(row.operator).Call(t, row.change), "y"); !slices.Equal(got, []float64{row.want}) {
			t.Errorf("%s with %s: got %v, want %v", row.operator, row.change, got, row.want)
		}
	}
}
