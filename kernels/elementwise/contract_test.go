package elementwise_test

import (
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var (
	add  = optest.Words{Op: "Add", Base: "a:f32:[2,3,4] b:f32:[3,1]"}
	gelu = optest.Words{Op: "Gelu", Base: "x:f32:[5]"}
	cast = optest.Words{Op: "Cast", Base: "to=10 x:f32:[5]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	add.Refuses(t, map[string]string{
		"b:f32:[3]": "inputs.b.shape", "b:f32:[0,4]": "inputs.b.shape", "b:f16:[4]": "inputs.b.dtype", "-b": "inputs",
		">c:f32:[2,3,1]": "outputs.c.shape", "axis=1": "attrs.axis", "a:f32:[2000000,1] b:f32:[2000000]": "outputs.c",
	})
	gelu.Refuses(t, map[string]string{`approximate="erf"`: "attrs.approximate", "approximate=1": "attrs.approximate", "x:i32:[5]": "inputs.x.dtype"})
	optest.Words{Op: "Where", Base: "condition:bool:[2] x:i64:[2] y:i64:[]"}.Refuses(t, map[string]string{
		"condition:u8:[2]": "inputs.condition.dtype", "y:i32:[]": "inputs.y.dtype", "y:i64:[3]": "inputs.y.shape",
	})
	optest.Words{Op: "Elu", Base: "x:f32:[2]"}.Refuses(t, map[string]string{"alpha=1e39": "attrs.alpha"})
	cast.Refuses(t, map[string]string{"-to": "attrs", `to="half"`: "attrs.to", "to=0": "attrs.to", ">y:f32:[5]": "outputs.y.dtype"})
}

func TestOtherTypesAreSkips(t *testing.T) {
	add.Skips(t, map[string]string{"a:uint4:[4] b:uint4:[4]": "uint4"})
	gelu.Skips(t, map[string]string{"x:float64:[5]": "float64"})
	cast.Skips(t, map[string]string{"to=16": "to = 16", "to=11": "float64"})
	optest.Words{Op: "Pow"}.Skips(t, map[string]string{"a:i32:[2] b:f32:[2]": "an exponent of float32"})
}

func TestBothSidesBroadcast(t *testing.T) {
	call := optest.Words{Op: "Sub"}.Call(t, "a:f32:[2,1]:[10,20] b:f32:[3]:[1,2,3]")
	if c := optest.Output(call, "c"); !slices.Equal(c, []float64{9, 8, 7, 19, 18, 17}) {
		t.Errorf("got %v", c)
	}
	optest.LeastWork(t, call, 4*(2+3+6), 6)
}

// ONNX leaves these open, so no oracle has them.
func TestIntegersThatDoNotFit(t *testing.T) {
	for _, row := range []struct {
		op, words, output string
		want              []float64
	}{
		{"Div", "a:i8:[3]:[-128,7,-7] b:i8:[3]:[-1,0,2]", "c", []float64{-128, 0, -3}},
		{"Mod", "a:i32:[2]:[7,-2147483648] b:i32:[2]:[0,-1]", "c", []float64{0, 0}},
		{"Pow", "a:i32:[3]:[2,-1,2] b:i32:[3]:[-1,-3,31]", "c", []float64{0, -1, math.MinInt32}},
		{"Cast", "to=2 x:f32:[4]:[300.5,-1.5,NaN,Infinity]", "y", []float64{44, 255, 0, 0}},
	} {
		if got := optest.Output(optest.Words{Op: row.op}.Call(t, row.words), row.output); !slices.Equal(got, row.want) {
			t.Errorf("%s of %s gives %v, want %v", row.op, row.words, got, row.want)
		}
	}
}

func TestTheBoundTellsGelusFormsApart(t *testing.T) {
	exact, approximate := gelu.Call(t, "x:f32:[1]:[-2.7]"), gelu.Call(t, `x:f32:[1]:[-2.7] approximate="tanh"`)
	e := exact.Reference(exact.Readers(nil), "y")(0)
	if gap := math.Abs(optest.Output(approximate, "y")[0] - e.Value); gap < 30*e.Slack {
		t.Errorf("the forms differ by %g, and the bound is %g", gap, e.Slack)
	}
}
