package softmax_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	softmax "example.com/wgslbench/kernels/Softmax"
)

var valid = optest.Words{Op: "Softmax", Base: "x:f32:[2,3]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"axis=2": "attrs.axis", "axis=-3": "attrs.axis", "axis=0.5": "attrs.axis", "x:f32:[]": "inputs.x.shape", "x:i32:[3]": "inputs.x.dtype",
	})
}

func TestMinusInfinityGivesZeroWithAFiniteBound(t *testing.T) {
	call := valid.Call(t, `axis=0 x:f32:[2,2]:[7,1000,"-Infinity",1000]`)
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{1, 0.5, 0, 0.5}) {
		t.Errorf("got %v", y)
	}
	if slack := call.Reference(call.Readers(nil), "y")(2).Slack; slack != 0 {
		t.Errorf("the bound is %v", slack)
	}
}

func TestBeforeOpset13ARowHasAllLaterAxes(t *testing.T) {
	for _, row := range []struct {
		axis         formula.Scope
		opset, width int
	}{
		{formula.Scope{}, 11, 12},
		{formula.Scope{}, 13, 4},
		{formula.Scope{"axis": formula.Num(2)}, 11, 4},
		{formula.Scope{"axis": formula.Num(0)}, 11, 24},
		{formula.Scope{"axis": formula.Num(0)}, 13, 2},
	} {
		for _, o := range softmax.Operators {
			c := &casefile.Case{Attrs: maps.Clone(row.axis), Inputs: []casefile.Tensor{{Name: "x", DType: tensor.Float32, Shape: tensor.Shape{2, 3, 4}}}}
			o.Upgrade(c, row.opset)
			if call, faults := o.Bind(c); call == nil || int(call.Sizes["width"].Num) != row.width {
				t.Errorf("%s with %v in opset %d: got %v %v, want rows of %d", o.Name, row.axis, row.opset, call, faults, row.width)
			}
		}
	}
}

// In a vocabulary's row of equal elements, each is 6.6e-6 of the sum.
func TestTheBoundShowsSixteenDroppedTermsOfAVocabulary(t *testing.T) {
	const width = 151936
	call := valid.Call(t, `x:f32:[151936]:{"kind":"constant","value":1}`)
	e := call.Reference(call.Readers(nil), "y")(0)
	if gap := math.Abs(1.0/(width-16) - e.Value); gap <= e.Slack {
		t.Errorf("an error of %g is within the bound %g", gap, e.Slack)
	}
}
