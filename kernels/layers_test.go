package kernels_test

import (
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/run/runner"
)

// A default whose tunables broke its own conditions would quietly give way to one that is right but slow.
func TestTheLayersOfRealModelsKeepTheirFastVariants(t *testing.T) {
	devices := devicetest.Profiles()
	devices["least"] = device.Baseline()
	for _, row := range []struct{ op, words, variant string }{
		{"Conv", "strides=[2,2] pads=[3,3,3,3] x:f32:[1,3,224,224] w:f32:[64,3,7,7]", "tiled"},
		{"Conv", "pads=[1,1,1,1] x:f32:[1,512,7,7] w:f32:[512,512,3,3]", "tiled"},
		{"Conv", "x:f32:[8,256,14,14] w:f32:[1024,256,1,1]", "tiled"},
		{"Conv", "x:f32:[1,960,1,1] w:f32:[240,960,1,1]", "tiled"},
		{"Conv", "group=96 pads=[3,3,3,3] x:f16:[1,96,56,56] w:f16:[96,1,7,7]", "direct"},
		{"ConvTranspose", "strides=[2,2] x:f32:[1,256,64,64] w:f32:[256,64,2,2]", "tiled"},
		{"Gemm", "transB=1 a:f32:[1,2048] b:f32:[1000,2048] c:f32:[1000]", "one-row"},
		{"Gemm", "transB=1 a:f32:[8,2048] b:f32:[1000,2048] c:f32:[1000]", "few-rows"},
		{"Gemm", "a:f16:[1,768] b:f16:[768,2304] c:f16:[2304]", "few-rows"},
		{"Gemm", "transB=1 a:f32:[197,768] b:f32:[3072,768]", "tiled"},
		{"Dense", `then="add" a:f32:[1,197,3072] b:f32:[3072,768] bias:f32:[768] other:f32:[1,197,768]`, "tiled"},
		{"Dense", `biased="none" activation="silu" a:f32:[1,1,576] b:f32:[576,1536]`, "few-rows"},
		{"Dense", `factors="codes" a:uint8:[128,384] b:int8:[384,384] aZeroPoint:uint8:[] bZeroPoint:int8:[] aScale:f32:[] bScale:f32:[] bias:f32:[384]`, "codes"},
		{"ConvBlock", `activation="none" then="add-relu" x:f32:[1,64,56,56] w:f32:[256,64,1,1] added:f32:[1,256,56,56]`, "tiled"},
		{"MatMulInteger", "a:uint8:[1,128,3072] b:int8:[3072,768] aZeroPoint:uint8:[]", "tiled"},
		{"MatMulInteger", "a:uint8:[1,1280] b:uint8:[1280,1001]", "tiled"},
		{"ConvInteger", "strides=[2,2] pads=[3,3,3,3] x:uint8:[1,3,224,224] w:uint8:[64,3,7,7]", "tiled"},
		{"ConvInteger", "pads=[1,1,1,1] x:uint8:[1,512,7,7] w:uint8:[512,512,3,3]", "tiled"},
		{"LayerNormalization", "x:f16:[4096,1152] scale:f16:[1152] shift:f16:[1152]", "rows"},
		{"GroupNormalization", "num_groups=32 x:f32:[1,128,256,256] scale:f32:[128] shift:f32:[128]", "rows"},
		{"LpNormalization", "x:f16:[1,512,16,128]", "rows"},
		{"ReduceMean", "axes=[1] x:f32:[32,512,384]", "rows"},
		{"ArgMax", "axis=1 x:f32:[1,151936]", "rows"},
	} {
		call := optest.Words{Op: row.op}.Call(t, row.words)
		for name, d := range devices {
			if got := runner.Ranking(runner.Survey(optest.Library().Find(row.op), call, d))[0].Variant.Name; got != row.variant {
				t.Errorf("%s: %s gets %s, not %s", name, call.Case.Signature(), got, row.variant)
			}
		}
	}
}
