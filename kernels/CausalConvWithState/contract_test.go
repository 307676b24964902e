package causalconv_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "CausalConvWithState", Base: "inputT:f32:[2,3,5] weightT:f32:[3,1,4] biasT:f32:[3] pastStateT:f32:[2,3,3]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		`activation="relu"`: "attrs.activation", `activation=""`: "attrs.activation", `activation="SiLU"`: "attrs.activation",
		"activation=1": "attrs.activation", "dilation=0": "attrs.dilation", "dilation=1.5": "attrs.dilation", "dilation=1e12": "attrs.dilation",
		"channels_last=2": "attrs.channels_last", "ndim=2": "attrs.ndim", "state_window=9": "attrs.state_window",
		"state_window=-1": "attrs.state_window", "stride=1": "attrs.stride", "-weightT": "inputs",
		"inputT:f32:[3,5]": "inputs.inputT.shape", "weightT:f32:[3,1,0]": "inputs.weightT.shape", "weightT:f32:[3,4]": "inputs.weightT.shape",
		"weightT:f32:[1,1,4]": "inputs.weightT.shape", "weightT:f32:[3,2,4]": "inputs.weightT.shape", "biasT:f32:[1]": "inputs.biasT.shape",
		"pastStateT:f32:[2,3,4]": "inputs.pastStateT.shape", "dilation=2": "inputs.pastStateT.shape", "state_window=1": "inputs.pastStateT.shape",
		"biasT:f16:[3]": "inputs.biasT.dtype", "inputT:i32:[2,3,5]": "inputs.inputT.dtype", "bias:f32:[3]": "inputs.bias",
		">outputT:f32:[2,3,4]": "outputs.outputT.shape", ">present_state:f16:[2,3,3]": "outputs.present_state.dtype",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "-biasT", "weightT:f32:[3,1,1] pastStateT:f32:[2,3,0]", "inputT:f32:[2,3,0]")
}

// The oracle has no case of this.
func TestStateWindow(t *testing.T) {
	call := optest.Call(t, `"op": "CausalConvWithState", "attrs": {"state_window": 3}, "inputs": {
		"inputT": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, 2]}, "weightT": {"dtype": "f32", "shape": [1, 1, 3], "data": [100, 10, 1]},
		"pastStateT": {"dtype": "f32", "shape": [3, 1, 1, 2], "data": [-1, -1, -1, -1, 7, 8]}}`)
	if y, state := optest.Output(call, "outputT"), optest.Output(call, "presentStateT"); !slices.Equal(y, []float64{781, 812}) ||
		!slices.Equal(state, []float64{0, 0, 8, 1, 1, 2}) {
		t.Errorf("got %v and the state %v", y, state)
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "inputT:f32:[1,2,10] weightT:f32:[2,1,4] -biasT -pastStateT"), 80+32+80+24, 160)
}
