package attention_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/run/runner"
)

// layer is a model's attention with every input, whose cache has room for 1,024 tokens.
func layer(t *testing.T, dtype string, newTokens, total, heads, cacheHeads, channels int) *op.Call {
	return optest.Words{Op: "GroupQueryAttention", Base: fmt.Sprintf(`num_heads=%[3]d kv_num_heads=%[4]d do_rotary=1
		queryT:%[1]s:[1,%[2]d,%[6]d] keyT:%[1]s:[1,%[2]d,%[7]d] valueT:%[1]s:[1,%[2]d,%[7]d]
		pastKeyT:%[1]s:[1,%[4]d,1024,%[5]d] pastValueT:%[1]s:[1,%[4]d,1024,%[5]d] qNormWeightT:%[1]s:[%[5]d] kNormWeightT:%[1]s:[%[5]d]
		cosCacheT:%[1]s:[1024,%[8]d] sinCacheT:%[1]s:[1024,%[8]d] seqlensKT:i32:[1] totalSequenceLengthT:i32:[1]:[%[9]d]`,
		dtype, newTokens, heads, cacheHeads, channels, heads*channels, cacheHeads*channels, channels/2, total)}.Call(t, "")
}

func defaultRequest(call *op.Call, d device.Info) plan.Request {
	return runner.Ranking(runner.Survey(optest.Library().Find(call.Case.Op), call, d))[0].Request
}

func build(t *testing.T, call *op.Call, d device.Info) *plan.Plan {
	t.Helper()
	p, err := plan.Build(defaultRequest(call, d))
	if err != nil {
		t.Fatalf("%s on %s: %v", call.Case.Signature(), d.Adapter, err)
	}
	return p
}

func TestModelsNeverFallBackToPlain(t *testing.T) {
	devices := append(slices.Collect(maps.Values(devicetest.Profiles())), device.Baseline())
	for _, dtype := range []string{"f16", "f32"} {
		for _, newTokens := range []int{1, 4, 5, 1000} {
			for _, heads := range [][2]int{{32, 8}, {14, 2}, {5, 5}, {48, 1}} {
				for _, channels := range []int{64, 72, 80, 128, 192, 256} {
					call := layer(t, dtype, newTokens, 1024, heads[0], heads[1], channels)
					for _, d := range devices {
						if defaultRequest(call, d).Variant.Name == "plain" {
							t.Fatalf("%s gets plain on %s", call.Case.Signature(), d.Adapter)
						}
					}
				}
			}
		}
	}
}

func TestDefaultsFitEachDevicesBindings(t *testing.T) {
	for _, d := range devicetest.Profiles() {
		build(t, layer(t, "f16", 1, 1024, 4, 2, 32), d)
		build(t, layer(t, "f16", 64, 1024, 4, 2, 32), d)
	}
}

func TestADecodeStepHasNoDispatchBeforeTheAttention(t *testing.T) {
	roomy := devicetest.Profiles()["nvidia"]
	roomy.Limits["maxStorageBuffersPerShaderStage"] = 16
	for _, channels := range []int{64, 80, 128, 256} {
		call := layer(t, "f16", 1, 1024, 16, 4, channels)
		if first := path.Base(build(t, call, roomy).Steps[0].Shader); first != "teams.wgsl" {
			t.Errorf("%d channels: the first step is %s", channels, first)
		}
		// Eight bindings are too few for that.
		if first := path.Base(build(t, call, device.Baseline()).Steps[0].Shader); first != "append.wgsl" {
			t.Errorf("%d channels, default limits: the first step is %s", channels, first)
		}
	}
}

func TestAShortCacheTakesOneDispatch(t *testing.T) {
	roomy := devicetest.Profiles()["nvidia"]
	call := optest.Words{Op: "GroupQueryAttention", Base: `num_heads=16 kv_num_heads=8 queryT:f16:[1,1,4096]
		pastKeyT:f16:[1,8,128,128] pastValueT:f16:[1,8,128,128] seqlensKT:i32:[1] totalSequenceLengthT:i32:[1]`}.Call(t, "")
	if p := build(t, call, roomy); len(p.Steps) != 1 || p.Tunables["keyTeams"]*p.Tunables["teamKeys"] < 128 {
		t.Errorf("%d steps with %v, want one that takes all 128 keys in a turn", len(p.Steps), p.Tunables)
	}
}

func TestOnePlanServesEveryStep(t *testing.T) {
	early, late := build(t, layer(t, "f16", 1, 3, 8, 2, 64), device.Baseline()), build(t, layer(t, "f16", 1, 1024, 8, 2, 64), device.Baseline())
	if early.Hash() != late.Hash() {
		t.Error("the plan depends on how full the cache is")
	}
}
