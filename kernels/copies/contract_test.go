package copies_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op/optest"
)

var (
	transpose = optest.Words{Op: "Transpose", Base: "data:f32:[2,3,4]"}
	slice     = optest.Words{Op: "Slice", Base: "starts=[1] ends=[3] data:f16:[4,8]"}
	gather    = optest.Words{Op: "Gather", Base: "data:f32:[3,2]:[1,2,3,4,5,6] indices:i64:[2]"}
	pad       = optest.Words{Op: "Pad", Base: "pads=[0,1,0,1] data:f32:[2,3]"}
	concat    = optest.Words{Op: "Concat", Base: "axis=1 input0:f32:[2,3] input1:f32:[2,5]"}
	split     = optest.Words{Op: "Split", Base: "split=[2,3] data:f32:[5,4]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	transpose.Refuses(t, map[string]string{"perm=[0,1]": "attrs.perm", "perm=[0,1,1]": "attrs.perm", "perm=[0,1,3]": "attrs.perm", "perm=1": "attrs.perm"})
	slice.Refuses(t, map[string]string{
		"-ends": "attrs", "ends=[3,3]": "attrs.ends", "axes=[2]": "attrs.axes", "starts=[0,0] ends=[1,1] axes=[1,-1]": "attrs.axes",
		"steps=[0]": "attrs.steps", "steps=[]": "attrs.steps", "starts=[0.5]": "attrs.starts", "starts:i64:[1]:[1]": "inputs.starts",
		"-starts starts:i64:[1]": "inputs.starts", "-starts starts:f32:[1]:[1]": "inputs.starts",
	})
	gather.Refuses(t, map[string]string{"axis=2": "attrs.axis", "indices:f32:[2]": "inputs.indices.dtype", "data:f32:[]": "inputs.data.shape"})
	pad.Refuses(t, map[string]string{
		"pads=[1,1]": "attrs.pads", "pads=[0,-2,0,-2]": "attrs.pads", `pads=[0,-3,0,1] mode="edge"`: "attrs.pads", `mode="mirror"`: "attrs.mode",
		"axes=[0,-2]": "attrs.axes", "filler:f16:[]": "inputs.filler.dtype", "filler:f32:[2]": "inputs.filler.shape",
	})
	optest.Words{Op: "Expand", Base: "shape=[4,1] data:f32:[3]"}.Refuses(t, map[string]string{"shape=[2]": "attrs.shape", "shape=[-1,3]": "attrs.shape"})
	optest.Words{Op: "Tile", Base: "repeats=[2] data:f32:[3]"}.Refuses(t, map[string]string{"repeats=[2,2]": "attrs.repeats", "repeats=[1e18]": "attrs.repeats"})
	optest.Words{Op: "Trilu", Base: "data:f32:[3,3]"}.Refuses(t, map[string]string{"data:f32:[3]": "inputs.data.shape", "k:i64:[2]:[1,1]": "inputs.k"})
	optest.Words{Op: "GatherElements", Base: "data:f32:[3,3] indices:i64:[9,2]"}.Refuses(t, map[string]string{
		"indices:i64:[9]": "inputs.indices.shape", "axis=1": "inputs.indices.shape",
	})
	optest.Words{Op: "GatherND", Base: "data:f32:[3,3] indices:i64:[4,2]"}.Refuses(t, map[string]string{
		"indices:i64:[4,3]": "inputs.indices.shape", "batch_dims=1 indices:i64:[4,1]": "inputs.indices.shape", "batch_dims=2": "attrs.batch_dims",
	})
	optest.Words{Op: "ScatterND", Base: "data:f32:[3,2] indices:i64:[4,1] updates:f32:[4,2]"}.Refuses(t, map[string]string{
		"indices:i64:[4,3]": "inputs.indices.shape", "updates:f32:[4]": "inputs.updates.shape", "updates:f16:[4,2]": "inputs.updates.dtype",
	})
	optest.Words{Op: "DepthToSpace", Base: "blocksize=2 data:f32:[1,8,3,3]"}.Refuses(t, map[string]string{
		"blocksize=3": "inputs.data.shape", "blocksize=0": "attrs.blocksize", `mode="RCD"`: "attrs.mode",
	})
	concat.Refuses(t, map[string]string{
		"-axis": "attrs", "axis=0": "inputs.input1.shape", "input1:f32:[2]": "inputs.input1.shape", "input1:f16:[2,5]": "inputs.input1.dtype",
		"input3:f32:[2,1]": "inputs",
	})
	split.Refuses(t, map[string]string{
		"split=[2,2]": "attrs.split", "split=[6,-1]": "attrs.split", "num_outputs=2": "attrs.num_outputs", "-split": "attrs",
		"-split num_outputs=4": "attrs.num_outputs", ">output2:f32:[0,4]": "outputs.output2", ">output1:f32:[2,4]": "outputs.output1.shape",
	})
}

func TestWhatIsBeyondTheLimitsIsASkip(t *testing.T) {
	transpose.Skips(t, map[string]string{"data:int4:[2,4]": "int4"})
	split.Skips(t, map[string]string{"-split num_outputs=65 data:f32:[65]": "the limit is 64"})
}

func TestConstantInputsAreAttributes(t *testing.T) {
	asInputs, asAttrs := slice.Call(t, "-starts -ends starts:i64:[1]:[1] ends:i32:[1]:[3]"), slice.Call(t, "")
	if got, want := asInputs.Case.Signature(), asAttrs.Case.Signature(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheEndsOfInt64AreHeldToTheAxis(t *testing.T) {
	call := slice.Call(t, `data:f32:[3]:[1,2,3] starts=["9223372036854775807"] ends=[-9223372036854775808] steps=[-2]`)
	if y := optest.Output(call, "output"); !slices.Equal(y, []float64{3, 1}) {
		t.Errorf("got %v", y)
	}
}

func TestAnIndexOutOfRangeGivesZeros(t *testing.T) {
	call := gather.Call(t, `indices:i64:[4]:[-3,3,-4,"4294967297"]`)
	if y := optest.Output(call, "output"); !slices.Equal(y, []float64{1, 2, 0, 0, 0, 0, 0, 0}) {
		t.Errorf("got %v", y)
	}
}

func TestTheGrainDividesEveryOffset(t *testing.T) {
	for change, want := range map[string]float64{
		"": 16, "axes=[1] starts=[4] ends=[8]": 8, "axes=[1] starts=[2] ends=[6]": 4, "axes=[1] starts=[0] ends=[7]": 2,
		"axes=[1] starts=[0] ends=[8] data:f16:[4,10]": 4, "axes=[1] starts=[7] ends=[-9] steps=[-1]": 2,
	} {
		if got := slice.Call(t, change).Sizes["grain"].Num; got != want {
			t.Errorf("%s: got %v, want %v", change, got, want)
		}
	}
}

func TestManyOutputsGoInBatchesThatFitTheBindings(t *testing.T) {
	call, d := split.Call(t, "-split num_outputs=16 data:f32:[16,4]"), device.Baseline()
	for _, v := range []string{"wide", "plain"} {
		variant, _ := optest.Library().Find("Split").Variant(v)
		p, err := plan.Build(plan.Request{Call: call, Variant: variant, Device: d})
		if err != nil {
			t.Fatal(err)
		}
		var bindings []int
		for _, step := range p.Steps {
			bindings = append(bindings, len(step.Bindings))
		}
		if !slices.Equal(bindings, []int{8, 8, 3}) {
			t.Errorf("%s: the steps have %v bindings", v, bindings)
		}
	}
}
