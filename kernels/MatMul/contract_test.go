package matmul_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor"
)

var valid = optest.Words{Op: "MatMul", Base: "a:f32:[2,3,4] b:f32:[4,5]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"a:f32:[]": "inputs.a.shape", "b:f32:[]": "inputs.b.shape", "b:f32:[5,4]": "inputs.b.shape", "b:f32:[3]": "inputs.b.shape",
		"b:f32:[3,4,5]": "inputs.b.shape", "b:f16:[4,5]": "inputs.b.dtype", "a:i32:[3,4] b:i32:[4,5]": "inputs.a.dtype",
		"-b": "inputs", "alpha=2": "attrs.alpha", ">y:f32:[6,5]": "outputs.y.shape",
		"a:f32:[2000000,1,1,1] b:f32:[2000000,1,1]": "outputs.y",
	})
}

func TestShapesFollowNumPysRule(t *testing.T) {
	for change, want := range map[string]tensor.Shape{
		"":                              {2, 3, 5},
		"a:f32:[4] b:f32:[4]":           {},
		"a:f32:[4] b:f32:[2,4,5]":       {2, 5},
		"b:f32:[4]":                     {2, 3},
		"b:f32:[7,1,4,5]":               {7, 2, 3, 5},
		"a:f32:[3,0] b:f32:[0,5]":       {3, 5},
		"a:f32:[1,3,4] b:f32:[0,4,5]":   {0, 3, 5},
		"a:f32:[2,3,4] b:f32:[1,1,4,5]": {1, 2, 3, 5},
	} {
		if got := valid.Call(t, change).Case.Tensor("y").Shape; !slices.Equal(got, want) {
			t.Errorf("%s: got %s, want %s", change, got, want)
		}
	}
}

func TestBatchesWithTheSameWeightsAreOneProduct(t *testing.T) {
	if sizes := valid.Call(t, "").Sizes; sizes["M"].Num != 6 || sizes["batches"].Num != 1 {
		t.Errorf("got %v", sizes)
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "b:f32:[7,1,4,5]"), 4*(24+140+210), 2*210*4)
}
