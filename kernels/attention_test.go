package kernels_test

import (
	"testing"

	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/run/runner"
)

// The tiles are sized to a device's workgroup memory, and would give way to plain where they did not fit.
func TestModelsGetFastAttention(t *testing.T) {
	const states = "q_num_heads=16 kv_num_heads=16 query:f16:[1,512,2048] key:f16:[1,512,2048] value:f16:[1,512,2048] "
	for _, row := range []struct{ op, words, variant string }{
		{"Attention", "query:f32:[1,12,128,32] key:f32:[1,12,128,32] value:f32:[1,12,128,32]", "tiled"},
		{"Attention", "query:f32:[1,12,197,64] key:f32:[1,12,197,64] value:f32:[1,12,197,64]", "tiled"},
		{"Attention", "query:f32:[1,8,1500,64] key:f32:[1,8,1500,64] value:f32:[1,8,1500,64]", "tiled"},
		{"Attention", "query:f16:[1,32,1,128] key:f16:[1,8,4096,128] value:f16:[1,8,4096,128]", "tiled"},
		{"Attention", "query:f16:[1,16,2048,80] key:f16:[1,16,2048,80] value:f16:[1,16,2048,80]", "tiled"},
		{"Attention", "query:f16:[1,16,2048,96] key:f16:[1,16,2048,96] value:f16:[1,16,2048,96]", "tiled"},
		{"Attention", "query:f32:[1,8,900,40] key:f32:[1,8,900,40] value:f32:[1,8,900,40]", "tiled"},
		{"MultiHeadAttention", "num_heads=16 query:f16:[1,4096,1152] key:f16:[1,4096,1152] value:f16:[1,4096,1152]", "tiled"},
		{"LinearAttention", states + "decay:f16:[1,512,16] beta:f16:[1,512,16]", "columns"},
	} {
		call := optest.Words{Op: row.op}.Call(t, row.words)
		for name, d := range devicetest.Profiles() {
			p, err := plan.Build(runner.Ranking(runner.Survey(optest.Library().Find(row.op), call, d))[0].Request)
			if err != nil {
				t.Errorf("%s: %s: %v", name, call.Case.Signature(), err)
			} else if p.Variant != row.variant {
				t.Errorf("%s: %s gets %s, not %s", name, call.Case.Signature(), p.Variant, row.variant)
			}
		}
	}
}
