package norms_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/kernels/norms"
)

var (
	rms   = optest.Words{Op: "RMSNormalization", Base: "x:f32:[2,3,4] scale:f32:[4]"}
	skip  = optest.Words{Op: "SkipSimplifiedLayerNormalization", Base: "inputT:f16:[2,3,4] skipT:f16:[2,3,4] gammaT:f16:[4]"}
	layer = optest.Words{Op: "LayerNormalization", Base: "x:f32:[2,3,4] scale:f32:[4] shift:f32:[4]"}
	group = optest.Words{Op: "GroupNormalization", Base: "num_groups=2 x:f32:[2,4,5] scale:f32:[4] shift:f32:[4]"}
	batch = optest.Words{Op: "BatchNormalization", Base: "x:f32:[2,3,4] scale:f32:[3] shift:f32:[3] inputMean:f16:[3] inputVar:f16:[3]"}
	lp    = optest.Words{Op: "LpNormalization", Base: "x:f32:[2,3]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	rms.Refuses(t, map[string]string{
		"axis=3": "attrs.axis", "axis=-4": "attrs.axis", "x:f32:[] scale:f32:[]": "inputs.x.shape", "x:i32:[4]": "inputs.x.dtype",
		"scale:f32:[3]": "inputs.scale.shape", "scale:f32:[5,2,3,4]": "inputs.scale.shape", "epsilon=-1": "attrs.epsilon", "epsilon=1e39": "attrs.epsilon",
	})
	skip.Refuses(t, map[string]string{
		"skipT:f16:[4]": "inputs.skipT.shape", "skipT:f16:[2,1,4]": "inputs.skipT.shape", "skipT:f32:[2,3,4]": "inputs.skipT.dtype",
		"gammaT:f16:[1,4]": "inputs.gammaT.shape", "biasT:f16:[3]": "inputs.biasT.shape", ">residualT:f16:[6,4]": "outputs.residualT.shape",
		"inputT:f16:[]": "inputs.inputT.shape",
	})
}

func TestInvalidCallsOfTheOtherNormsAreRefused(t *testing.T) {
	layer.Refuses(t, map[string]string{"shift:f32:[3]": "inputs.shift.shape", "scale:f16:[4]": "inputs.scale.dtype", ">mean:f32:[2,3]": "outputs.mean.shape"})
	group.Refuses(t, map[string]string{
		"num_groups=3": "attrs.num_groups", "num_groups=0": "attrs.num_groups", "x:f32:[4]": "inputs.x.shape",
		"scale:f32:[3]": "inputs.scale.shape", "shift:f32:[2]": "inputs.shift.shape",
	})
	batch.Refuses(t, map[string]string{"inputVar:f32:[4]": "inputs.inputVar.shape", "epsilon=-1": "attrs.epsilon"})
	lp.Refuses(t, map[string]string{"p=3": "attrs.p", "axis=2": "attrs.axis"})
}

func TestAGroupMayHaveOneScale(t *testing.T) {
	call := group.Call(t, "epsilon=0 x:f32:[1,4]:[1,3,10,20] scale:f32:[2]:[2,5] shift:f32:[2]:[0,1]")
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{-2, 2, -4, 6}) {
		t.Errorf("got %v", y)
	}
}

func TestARowOfZerosKeepsItsLength(t *testing.T) {
	if y := optest.Output(lp.Call(t, "x:f32:[2,2]:[0,0,3,-4]"), "y"); !slices.Equal(y, []float64{0, 0, 0.6, -0.8}) {
		t.Errorf("got %v", y)
	}
}

func TestOddButValidCallsAreAccepted(t *testing.T) {
	rms.Accepts(t, "scale:f16:[4]", "axis=1 scale:f32:[3,1]", "scale:f32:[]", "stash_type=1", "epsilon=0", "x:f32:[2,0] scale:f32:[0]")
	skip.Accepts(t, "skipT:f16:[3,4]", "skipT:f16:[1,3,4]", "inputT:f16:[3,4] skipT:f16:[3,4]")
}

func TestWhatServesTrainingIsASkip(t *testing.T) {
	rms.Skips(t, map[string]string{"stash_type=11": "stash_type", ">inv_std_var:f32:[2,3,1]": "inv_std_var"})
	batch.Skips(t, map[string]string{"training_mode=1": "training_mode"})
	skip.Skips(t, map[string]string{">mean:f32:[2,3,1]": "mean"})
}

func TestTheResidualIsThereOnlyIfListed(t *testing.T) {
	optest.LeastWork(t, skip.Call(t, ""), 2*(3*24+4), 0)
	optest.LeastWork(t, skip.Call(t, ">residualT:f16:[2,3,4]"), 2*(4*24+4), 0)
}

func TestTheSumIsNormalised(t *testing.T) {
	call := skip.Call(t, "epsilon=0 inputT:f16:[1,2]:[1,-7] skipT:f16:[1,2]:[2,2] biasT:f16:[2]:[1,1] gammaT:f16:[2]:[3,5] >residualT:f16:[1,2]")
	if y, sum := optest.Output(call, "outputT"), optest.Output(call, "residualT"); !slices.Equal(y, []float64{3, -5}) || !slices.Equal(sum, []float64{4, -4}) {
		t.Errorf("got %v from %v", y, sum)
	}
}

// Right kernels square their inputs in float32, however short the row is.
func TestRandomValuesCanBeSquared(t *testing.T) {
	for _, o := range norms.Operators {
		if o.Name == batch.Op { // it is given its variance
			continue
		}
		for n := range 150 {
			c, _ := o.RandomCase(2, n)
			for name, in := range c.Inputs {
				if in.Scale > 1e18 {
					t.Errorf("%s/%s: %s reaches %g", o.Name, c.Name, name, in.Scale)
				}
			}
		}
	}
}
