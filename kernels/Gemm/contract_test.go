package gemm_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "Gemm", Base: "a:f32:[3,4] b:f32:[4,5] c:f32:[5]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"a:f32:[2,3,4]": "inputs.a.shape", "b:f32:[4]": "inputs.b.shape", "transB=1": "inputs.b.shape", "transA=1": "inputs.b.shape",
		"c:f32:[3]": "inputs.c.shape", "c:f32:[2,3,5]": "inputs.c.shape", "b:f16:[4,5]": "inputs.b.dtype", "alpha=1e39": "attrs.alpha",
	})
}

func TestABetaOfZeroLeavesCUnread(t *testing.T) {
	call := valid.Call(t, `alpha=2 beta=0 a:f32:[1,2]:[1,2] b:f32:[2,1]:[3,4] c:f32:[1]:["NaN"]`)
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{22}) {
		t.Errorf("got %v", y)
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, ""), 4*(12+20+5+15), 2*15*4)
}
