package attentions_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var (
	standard  = optest.Words{Op: "Attention", Base: "query:f32:[2,4,3,8] key:f32:[2,2,5,8] value:f32:[2,2,5,6]"}
	multiHead = optest.Words{Op: "MultiHeadAttention", Base: "num_heads=2 query:f32:[2,3,8] key:f32:[2,5,8] value:f32:[2,5,6]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	standard.Refuses(t, map[string]string{
		"query:f32:[2,3,32]": "inputs.query.shape", "query:f32:[2,3,32] q_num_heads=5": "inputs.key.shape", "query:f32:[2,4,3,0]": "inputs.query.shape",
		"key:f32:[2,2,5,7]": "inputs.key.shape", "key:f16:[2,2,5,8]": "inputs.key.dtype", "value:f32:[2,2,4,6]": "inputs.value.shape",
		"mask:f32:[3,6]": "inputs.mask.shape", "mask:f32:[1,1,1,1,5]": "inputs.mask.shape", "mask:i32:[5]": "inputs.mask.dtype",
		"pastKey:f32:[2,2,1,8]": "inputs", "pastKey:f32:[2,2,1,8] pastValue:f32:[2,2,2,6]": "inputs.pastValue.shape",
		"softcap=-1": "attrs.softcap", "is_causal=2": "attrs.is_causal", "scale=1e39": "attrs.scale",
	})
	multiHead.Refuses(t, map[string]string{
		"num_heads=3": "inputs.query.shape", "query:f32:[2,2,3,4]": "inputs.query.shape", "bias:f32:[24]": "inputs.bias.shape",
		"paddingMask:f32:[2]": "inputs.paddingMask.dtype", "mask:bool:[3,5]": "inputs.mask.dtype",
	})
}

func TestRareOptionsAreSkips(t *testing.T) {
	standard.Skips(t, map[string]string{"nonpad_kv_seqlen:i64:[2]": "nonpad_kv_seqlen", "key:f32:[2,2,0,8] value:f32:[2,2,0,6]": "no keys"})
	multiHead.Skips(t, map[string]string{"-key -value": "packed", "paddingMask:i32:[8]": "paddingMask"})
}

func TestMasksHideKeys(t *testing.T) {
	const tensors = "num_heads=1 query:f32:[1,1,1]:[0] key:f32:[1,3,1] value:f32:[1,3,1]:[2,4,9] "
	if y := optest.Output(multiHead.Call(t, tensors+"paddingMask:i32:[2]:[3,1]"), "output"); !slices.Equal(y, []float64{6.5}) {
		t.Errorf("from key 1 to key 3: got %v", y)
	}
	short := standard.Call(t, "query:f32:[1,1,1,1]:[0] key:f32:[1,1,3,1] value:f32:[1,1,3,1]:[2,4,9] mask:f32:[2]:[0,0]")
	if y := optest.Output(short, "output"); !slices.Equal(y, []float64{3}) {
		t.Errorf("with a mask of two keys: got %v", y)
	}
}

func TestCausalityLeavesFewerOperations(t *testing.T) {
	optest.LeastWork(t, standard.Call(t, "is_causal=1"), 4*(192+160+120+144), 2*8*(1+2+3)*14)
}
