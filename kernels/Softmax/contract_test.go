package softmax_test

import (
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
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
	if slack := call.Reference(optest.Inputs(call), "y")(2).Slack; slack != 0 {
		t.Errorf("the bound is %v", slack)
	}
}

// In a vocabulary's row of equal elements, each is 6.6e-6 of the sum.
func TestTheBoundShowsSixteenDroppedTermsOfAVocabulary(t *testing.T) {
	const width = 151936
	call := valid.Call(t, `x:f32:[151936]:{"kind":"constant","value":1}`)
	e := call.Reference(optest.Inputs(call), "y")(0)
	if gap := math.Abs(1.0/(width-16) - e.Value); gap <= e.Slack {
		t.Errorf("an error of %g is within the bound %g", gap, e.Slack)
	}
}
