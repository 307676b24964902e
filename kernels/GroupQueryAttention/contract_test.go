package attention_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "GroupQueryAttention", Base: `num_heads=4 kv_num_heads=2 do_rotary=1
	queryT:f32:[2,3,32] keyT:f32:[2,3,16] valueT:f32:[2,3,16] pastKeyT:f32:[2,2,10,8] pastValueT:f32:[2,2,10,8]
	seqlensKT:i32:[2]:[8,4] totalSequenceLengthT:i32:[1]:[9] cosCacheT:f32:[20,4] sinCacheT:f32:[20,4]`}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"num_heads=0": "attrs.num_heads", "-kv_num_heads": "attrs", "kv_num_heads=3": "attrs.kv_num_heads",
		"scale=1e39": "attrs.scale", "softcap=-1": "attrs.softcap", "qk_norm_epsilon=0": "attrs.qk_norm_epsilon",
		"local_window_size=-2": "attrs.local_window_size", "do_rotary=2": "attrs.do_rotary",

		"queryT:f32:[6,32]": "inputs.queryT.shape", "queryT:f32:[2,3,30]": "inputs.queryT.shape", "queryT:f32:[2,3,0]": "inputs.queryT.shape",
		"queryT:i32:[2,3,32]": "inputs.queryT.dtype", "-keyT -valueT queryT:f32:[2,3,36]": "inputs.queryT.shape",
		"-valueT": "inputs", "keyT:f32:[2,3,32]": "inputs.keyT.shape", "valueT:f16:[2,3,16]": "inputs.valueT.dtype",
		"-pastKeyT": "inputs", "pastKeyT:f32:[2,2,10]": "inputs.pastKeyT.shape", "pastValueT:f32:[2,2,9,8]": "inputs.pastValueT.shape",
		"qNormWeightT:f32:[8]": "inputs", "qNormWeightT:f32:[8] kNormWeightT:f32:[16]": "inputs.kNormWeightT.shape",
		">presentKeyT:f32:[2,2,9,8]": "outputs.presentKeyT.shape",

		"attention_bias:f32:[2,2,3,9]": "inputs.attention_bias.shape", "attentionBiasT:f32:[1,1,3,10]": "inputs.attentionBiasT.shape",
		"attentionBiasT:f16:[1,1,3,9]": "inputs.attentionBiasT.dtype",

		"-cosCacheT -sinCacheT": "attrs.do_rotary", "cosCacheT:f32:[20,5]": "inputs.cosCacheT.shape", "sinCacheT:f32:[20,2]": "inputs.sinCacheT.shape",
		"cosCacheT:f32:[8,4] sinCacheT:f32:[8,4]": "inputs.cosCacheT.shape",

		"seqlensKT:i64:[2]:[8,4]": "inputs.seqlensKT.dtype", "seqlensKT:i32:[1]:[8]": "inputs.seqlensKT.shape",
		"seqlensKT:i32:[2]:[9,4]": "inputs.seqlensKT.data", "seqlensKT:i32:[2]:[8,-2]": "inputs.seqlensKT.data",
		"-pastKeyT -pastValueT": "inputs.seqlensKT.data", "totalSequenceLengthT:i32:[2]:[9,9]": "inputs.totalSequenceLengthT.shape",
		"totalSequenceLengthT:i32:[1]:[2]": "inputs.totalSequenceLengthT.data",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "seqlensKT:i32:[2,1]:[8,4]", "totalSequenceLengthT:i32:[]:[9]", "do_rotary=0 cosCacheT:f32:[1]",
		"-keyT -valueT queryT:f32:[2,3,64]", "causal=1 smooth_softmax=-1 k_quant_type=\"NONE\"", "scale=-1")
}

func TestWhatIsLackingIsNamed(t *testing.T) {
	for change, want := range map[string]string{
		"keyT:f32:[2,0,16] valueT:f32:[2,0,16]": "no new keys", "headSinkT:f32:[4]": "headSinkT", "causal=0": "causal = 0",
		"pastKeyT:i8:[2,2,10,8] k_quant_type=\"PER_TENSOR\"": "k_quant_type", "seqlensKT:i32:[2]:[8,1]": "2 tokens padded to 3",
	} {
		if reason := valid.Call(t, change).Case.Unsupported; !strings.Contains(reason, want) {
			t.Errorf("with %s the reason is %q, want %s in it", change, reason, want)
		}
	}
}

func TestOpenLengthsFillTheCache(t *testing.T) {
	call := valid.Call(t, "seqlensKT:i32:[2] totalSequenceLengthT:i32:[1]")
	in := call.Readers(nil)
	if n, total := in("seqlensKT").At(1)+1, in("totalSequenceLengthT").At(0); n != 10 || total != 10 {
		t.Errorf("got %v tokens of %v, want 10 of 10", n, total)
	}
	// A model's input gets these contents, and its rate would be too high with fewer tokens.
	if spec := call.Random(call.Case.Tensor("seqlensKT")); spec.Min != 9 || spec.Max != 9 {
		t.Errorf("a model would get the lengths %+v", spec)
	}
}

func TestLeastWork(t *testing.T) {
	const queries, row, score = 2 * 3 * 32 * 4, 2 * 16 * 4, 4 * 32
	optest.LeastWork(t, valid.Call(t, ""), 2*queries+(9+3+5+3)*row, (7+8+9+3+4+5)*score)
	optest.LeastWork(t, valid.Call(t, "local_window_size=4"), 2*queries+(6+3+5+3)*row, (4+4+4+3+4+4)*score)
	optest.LeastWork(t, valid.Call(t, "totalSequenceLengthT:i32:[1]:[12]"), 2*queries+(9+12+5+12)*row, (7+8+9+3+4+5)*score)
}

// One head of two channels, and one new token after one past one.
var tiny = optest.Words{Op: "GroupQueryAttention", Base: `num_heads=1 kv_num_heads=1 scale=1
	queryT:f32:[1,1,2]:[3,4] keyT:f32:[1,1,2]:[0,2] valueT:f32:[1,1,2]:[1,0] seqlensKT:i32:[1]:[1] totalSequenceLengthT:i32:[1]:[2]
	pastKeyT:f32:[1,1,3,2]:[1,0,7,7,8,8] pastValueT:f32:[1,1,3,2]:[0,1,7,7,9,9]`}

func TestUnusedRowsStayOrAreZero(t *testing.T) {
	for change, want := range map[string][]float64{"": {0, 1, 1, 0, 9, 9}, "totalSequenceLengthT:i32:[1]:[4]": {0, 1, 1, 0, 0, 0, 0, 0}} {
		if got := optest.Output(tiny.Call(t, change), "presentValueT"); !slices.Equal(got, want) {
			t.Errorf("with %q: got %v, want %v", change, got, want)
		}
	}
}

// The oracle has no norm, since ONNX Runtime's CPU provider lacks it.
func TestTheNormComesBeforeTheRotation(t *testing.T) {
	call := tiny.Call(t, `qk_norm_epsilon=2 qNormWeightT:f32:[2]:[1,2] kNormWeightT:f32:[2]:[5,3]
		do_rotary=1 cosCacheT:f32:[2,1]:[1,0] sinCacheT:f32:[2,1]:[0,1]`)
	// The key (0, 2) has the divisor 2, so it becomes (0, 3), which a quarter turn makes (-3, 0).
	if key := optest.Output(call, "presentKeyT")[2:4]; !slices.Equal(key, []float64{-3, 0}) {
		t.Errorf("the new key is %v", key)
	}
	// The query becomes (-8, 3) over its divisor, so the past key scores -8 and the new one 24.
	want := 1 / (1 + math.Exp(32/math.Sqrt(14.5)))
	if got := optest.Output(call, "outputT")[1]; math.Abs(got-want) > 1e-15 {
		t.Errorf("the past key's weight is %v, want %v", got, want)
	}
}

func TestAMaskedKeyDoesNotWidenTheBound(t *testing.T) {
	for _, mask := range []string{"-65504", "-3.4e38", `"-Infinity"`} {
		call := tiny.Call(t, "attentionBiasT:f32:[1,1,1,2]:["+mask+",0]")
		if e := call.Reference(call.Readers(nil), "outputT")(0); e.Value != 1 || !(e.Slack < 1e-5) {
			t.Errorf("with a mask of %s, got %+v", mask, e)
		}
	}
}
