package gatherquantized_test

import (
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "GatherBlockQuantized", Base: "block_size=16 dataT:u8:[6,24] indicesT:i32:[4] scalesT:f32:[6,3] zeroPointsT:u8:[6,2]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"bits=3": "attrs.bits", "block_size=8": "attrs.block_size", "block_size=24": "attrs.block_size", "block_size=0": "attrs.block_size",
		"dataT:u8:[24]": "inputs.dataT.shape", "gather_axis=2": "attrs.gather_axis", "gather_axis=-3": "attrs.gather_axis",
		"gather_axis=1": "attrs.gather_axis", "quantize_axis=0": "attrs.quantize_axis", "dataT:u8:[6,1,24]": "attrs.quantize_axis",
		"scalesT:f32:[1,3]": "inputs.scalesT.shape", "scalesT:f32:[18]": "inputs.scalesT.shape", "zeroPointsT:u8:[6,3]": "inputs.zeroPointsT.shape",
		"zeroPointsT:u4:[6,2]": "inputs.zeroPointsT.dtype", "dataT:i8:[6,24]": "inputs.dataT.dtype", "indicesT:f32:[4]": "inputs.indicesT.dtype",
		"dataT:i4:[6,48] -zeroPointsT bits=8": "attrs.bits", ">outputT:f32:[4,24]": "outputs.outputT.shape",
		"indicesT:i32:[1099511627776]": "outputs.outputT",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "indicesT:u32:[]", "gather_axis=-2 quantize_axis=-1", "block_size=4294967296 scalesT:f16:[6,1] -zeroPointsT")
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "-block_size dataT:u8:[100,64] indicesT:u32:[2] scalesT:f32:[100,1] -zeroPointsT"), 2*(64+4)+8+1024, 256)
}
