package kernels_test

import (
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/run/runner"
)

// A default whose tunables broke its own conditions would quietly give way to one that is right but slow.
func TestAwkwardShapesKeepTheirFastVariants(t *testing.T) {
	devices := devicetest.Profiles()
	devices["least"] = device.Baseline()
	for _, row := range []struct {
		op, words, variant string
		steps              int
	}{
		{"RMSNormalization", "x:f16:[1,1153] scale:f16:[1153]", "rows", 1},
		{"RMSNormalization", "x:f32:[500000,3] scale:f32:[3]", "rows", 1},
		{"RMSNormalization", "x:f32:[2,3000000] scale:f32:[3000000]", "rows", 2},
		{"SkipSimplifiedLayerNormalization", "inputT:f16:[64,8192] skipT:f16:[64,8192] gammaT:f16:[8192] biasT:f16:[8192] >residualT:f16:[64,8192]", "rows", 1},
		{"Softmax", "x:f16:[8,50257]", "rows", 2},
		{"Softmax", "x:f32:[32,777,777]", "rows", 1},
		{"Softmax", "axis=1 x:f32:[4,21,300,300]", "columns", 1},
		{"Transpose", "perm=[0,2,1] data:f16:[1,511,6144]", "tiles", 1},
		{"Transpose", "perm=[0,2,1,3] data:f16:[1,511,32,64]", "wide", 1},
		{"Split", "axis=2 split=[2048,512,512] data:f16:[1,511,3072]", "wide", 1},
		{"Concat", "axis=2 input0:f16:[1,2048,3] input1:f16:[1,2048,511]", "wide", 1},
		{"Conv", "group=2048 x:f16:[1,2048,514] w:f16:[2048,1,3]", "wide", 1},
		{"CausalConvWithState", "channels_last=1 dilation=3 inputT:f16:[1,511,2050] weightT:f16:[2050,1,4]", "channels-last", 1},
		{"CausalConvWithState", "dilation=512 inputT:f32:[1,64,16000] weightT:f32:[64,1,3]", "stream", 1},
	} {
		call := optest.Words{Op: row.op}.Call(t, row.words)
		for name, d := range devices {
			chosen := runner.Ranking(runner.Survey(optest.Library().Find(row.op), call, d))[0]
			p, err := plan.Build(chosen.Request)
			if err != nil {
				t.Errorf("%s: %s: %v", name, call.Case.Signature(), err)
			} else if p.Variant != row.variant || len(p.Steps) != row.steps {
				t.Errorf("%s: %s gets %s in %d steps, not %s in %d", name, call.Case.Signature(), p.Variant, len(p.Steps), row.variant, row.steps)
			}
		}
	}
}
