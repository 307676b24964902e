package mrotary_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "MRotaryEmbedding", Base: "mrope_section=[2,1,1] x:f32:[2,3,5,8] positionIds:i64:[3,2,5] cos:f32:[9,4] sin:f32:[9,4]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"x:f32:[5,8]": "inputs.x.shape", "x:f32:[2,5,24]": "attrs.num_heads", "x:f32:[2,5,24] num_heads=5": "attrs.num_heads",
		"rotary_embedding_dim=8": "attrs.num_heads", "num_heads=-1": "attrs.num_heads", "x:f32:[2,3,5,9]": "attrs.rotary_embedding_dim",
		"num_heads=3 rotary_embedding_dim=7": "attrs.rotary_embedding_dim", "num_heads=3 rotary_embedding_dim=10": "attrs.rotary_embedding_dim",
		"rotary_embedding_dim=-2": "attrs.rotary_embedding_dim", "num_heads=3 rotary_embedding_dim=6 mrope_section=[1,1,1]": "inputs.cos.shape",
		"cos:f32:[36]": "inputs.cos.shape", "sin:f32:[8,4]": "inputs.sin.shape", "sin:f16:[9,4]": "inputs.sin.dtype",
		"positionIds:i64:[2,5]": "inputs.positionIds.shape", "positionIds:i64:[3,1,5]": "inputs.positionIds.shape",
		"positionIds:f32:[3,2,5]": "inputs.positionIds.dtype", "-mrope_section": "attrs", "mrope_section=[2,2]": "attrs.mrope_section",
		"mrope_section=[2,2,2]": "attrs.mrope_section", "mrope_section=[5,-1,0]": "attrs.mrope_section", "mrope_section=4": "attrs.mrope_section",
		"mrope_layout=2": "attrs.mrope_layout", "cos:f32:[4,4] sin:f32:[4,4]": "inputs.cos.shape", "scale=1e39": "attrs.scale", "-sin": "inputs",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "interleaved=7", "num_heads=99", "cos:f32:[1,4] sin:f32:[1,4] is_packed_batching=1", "scale=0")
}

func TestAPositionOutsideTheTableLeavesItsPair(t *testing.T) {
	call := optest.Call(t, `"op": "MRotaryEmbedding", "attrs": {"mrope_section": [1, 1, 1]}, "inputs": {
		"x": {"dtype": "f32", "shape": [1, 1, 1, 6], "data": [1, 2, 3, 4, 5, 6]},
		"positionIds": {"dtype": "int64", "shape": [3, 1, 1], "data": [-1, 0, "4294967296"]},
		"cos": {"dtype": "f32", "shape": [1, 3], "data": [0, 0, 0]}, "sin": {"dtype": "f32", "shape": [1, 3], "data": [1, 1, 1]}}`)
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{1, -5, 3, 4, 2, 6}) {
		t.Errorf("got %v", y)
	}
}

var onePosition = optest.Words{Op: "RotaryEmbedding", Base: "x:f32:[2,5,24] positionIds:i64:[2,5] cos:f32:[9,4] sin:f32:[9,4]"}

func TestOnePosition(t *testing.T) {
	onePosition.Refuses(t, map[string]string{
		"positionIds:i64:[3,2,5]": "inputs.positionIds.shape", "positionIds:i64:[5]": "inputs.positionIds.shape",
		"x:f32:[2,5,20]": "attrs.num_heads", "rotary_embedding_dim=8": "attrs.num_heads", "mrope_layout=0": "attrs.mrope_layout",
	})
	call := onePosition.Call(t, "x:f32:[1,2,2]:[1,2,3,4] positionIds:i64:[1]:[1] cos:f32:[3,1]:[9,1,0] sin:f32:[3,1]:[9,0,1]")
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{1, 2, -4, 3}) {
		t.Errorf("from position 1 on: got %v", y)
	}
}
