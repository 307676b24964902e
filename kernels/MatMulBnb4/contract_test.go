package matmulbnb4_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "MatMulBnb4", Base: "K=24 N=5 block_size=16 quant_type=1 aT:f32:[2,24] bT:u8:[60] absmaxT:f32:[8]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"K=0": "attrs.K", "N=-1": "attrs.N", "K=1e12 N=1e12": "attrs.K", "quant_type=2": "attrs.quant_type", "block_size=512": "attrs.block_size",
		"block_size=8": "attrs.block_size", "-K": "attrs", "-quant_type": "attrs", `K="many"`: "attrs.K", "aT:f32:[]": "inputs.aT.shape",
		"aT:f32:[24,2]": "inputs.aT.shape", "transB=0": "inputs.aT.shape", "bT:u8:[59]": "inputs.bT.shape", "absmaxT:f32:[7]": "inputs.absmaxT.shape",
		"absmaxT:f16:[8]": "inputs.absmaxT.dtype", "bT:i8:[60]": "inputs.bT.dtype", ">yT:f32:[5,2]": "outputs.yT.shape",
	})
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	valid.Accepts(t, "transB=5", "aT:f32:[24]", "bT:u8:[8,8]", "K=24.0")
}

// A right kernel may add its terms in any order, and terms of one sign make the largest partial sums.
func TestFloat32SumsUseUnderHalfTheBound(t *testing.T) {
	const K = 4096
	for _, least := range []string{"-1", "0"} {
		call := optest.Call(t, `"op": "MatMulBnb4", "attrs": {"K": 4096, "N": 1, "block_size": 64, "quant_type": 1}, "inputs": {
			"aT": {"dtype": "f32", "shape": [200, 4096], "min": `+least+`, "max": 1},
			"bT": {"dtype": "u8", "shape": [2048], "dist": "constant", "value": 255}, "absmaxT": {"dtype": "f32", "shape": [64]}}`)
		a, absmax, want := call.Readers(nil)("aT"), call.Readers(nil)("absmaxT"), call.Reference(call.Readers(nil), "yT")
		worst := 0.0
		for _, order := range [][]int{lists.Indices(K), rand.New(rand.NewPCG(1, 2)).Perm(K)} {
			for m := range 200 {
				var sum float32
				for _, k := range order {
					sum += float32(float32(a.At(m*K+k)) * float32(absmax.At(k/64)))
				}
				worst = max(worst, math.Abs(float64(sum)-want(m).Value)/want(m).Slack)
			}
		}
		if t.Logf("terms from %s: %.1f%% of the bound", least, 100*worst); worst > 0.5 || worst == 0 {
			t.Fail()
		}
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "K=64 N=8 block_size=32 aT:f16:[3,64] bT:u8:[999] absmaxT:f16:[16]"), 384+256+32+48, 2*3*64*8)
}
