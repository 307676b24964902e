package matmulnbits_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "MatMulNBits", Base: "K=40 N=5 block_size=16 aT:f32:[2,40] bT:u8:[5,3,8] scalesT:f32:[5,3]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"K=0": "attrs.K", "N=-1": "attrs.N", "K=1e12 N=1e12": "attrs.K", "-K": "attrs", "bits=3": "attrs.bits",
		"block_size=8": "attrs.block_size", "block_size=48": "attrs.block_size", "accuracy_level=5": "attrs.accuracy_level",
		"aT:f32:[]": "inputs.aT.shape", "aT:f32:[2,48]": "inputs.aT.shape", "aT:i32:[2,40]": "inputs.aT.dtype",
		"bT:u8:[5,20]": "inputs.bT.shape", "bits=8": "inputs.bT.shape", "bT:i8:[5,3,8]": "inputs.bT.dtype",
		"scalesT:f32:[3,5]": "inputs.scalesT.shape", "scalesT:f16:[5,3]": "inputs.scalesT.dtype",
		"zeroPointsT:u8:[8]": "inputs.zeroPointsT.shape", "zeroPointsT:f32:[5,2]": "inputs.zeroPointsT.shape",
		"zeroPointsT:f16:[5,3]": "inputs.zeroPointsT.dtype", "biasT:f32:[1,5]": "inputs.biasT.shape",
		"biasT:f16:[5]": "inputs.biasT.dtype", ">yT:f32:[5,2]": "outputs.yT.shape",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "aT:f32:[40]", "aT:f32:[0,40]", "scalesT:f32:[15]", "bT:u8:[5,24]", "weight_prepacked=0",
		"block_size=512 bT:u8:[5,1,256] scalesT:f32:[5]", "zeroPointsT:u8:[10]", "zero_points:f32:[5,3] bias:f32:[5]")
}

func TestAWorkedExample(t *testing.T) {
	// The byte 0x39 holds the two-bit codes 1, 2, 3 and 0, of which the last is padding.
	call := valid.Call(t, `K=3 N=1 bits=2 aT:f32:[3]:[1,10,100] bT:u8:[1,1,4]:[57,255,255,255]
		scalesT:f32:[1]:[2] zeroPointsT:u8:[1]:[253] biasT:f32:[1]:[0.5]`)
	if got, want := optest.Output(call, "yT"), []float64{2*(0*1+1*10+2*100) + 0.5}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A kernel that subtracts the zero point after the inner sum rounds, even where every weight is zero.
func TestZeroWeightsLeaveRoomForRounding(t *testing.T) {
	call := valid.Call(t, "K=2 N=1 aT:f32:[2]:[0.1,0.7] bT:u8:[1,1,8]:[136,0,0,0,0,0,0,0] scalesT:f32:[1]:[1]")
	if e := call.Reference(call.Readers(nil), "yT")(0); e.Value != 0 || e.Slack < 0x1p-24*8*0.8 || e.Slack > 1e-5 {
		t.Errorf("got %+v", e)
	}
}

func TestASkipNamesItsCause(t *testing.T) {
	for change, cause := range map[string]string{
		"g_idx:i32:[40]":     "g_idx",
		"weight_prepacked=1": "weight_prepacked",
		"K=65536 N=65536 bits=2 block_size=256 aT:f32:[65536] bT:u8:[65536,256,64] scalesT:f32:[65536,256]": "32-bit index",
	} {
		if got := valid.Call(t, change).Case.Unsupported; !strings.Contains(got, cause) {
			t.Errorf("%s: got %q", change, got)
		}
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "zeroPointsT:u8:[10] biasT:f32:[5]"), 320+120+60+10+20+40, 2*2*40*5)
}
