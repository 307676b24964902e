package norms_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/kernels/norms"
)

var (
	rms  = optest.Words{Op: "RMSNormalization", Base: "x:f32:[2,3,4] scale:f32:[4]"}
	skip = optest.Words{Op: "SkipSimplifiedLayerNormalization", Base: "inputT:f16:[2,3,4] skipT:f16:[2,3,4] gammaT:f16:[4]"}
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

func TestOddButValidCallsAreAccepted(t *testing.T) {
	rms.Accepts(t, "scale:f16:[4]", "axis=1 scale:f32:[3,1]", "scale:f32:[]", "stash_type=1", "epsilon=0", "x:f32:[2,0] scale:f32:[0]")
	skip.Accepts(t, "skipT:f16:[3,4]", "skipT:f16:[1,3,4]", "inputT:f16:[3,4] skipT:f16:[3,4]")
}

func TestWhatServesTrainingIsASkip(t *testing.T) {
	rms.Skips(t, map[string]string{"stash_type=11": "stash_type", ">inv_std_var:f32:[2,3,1]": "inv_std_var"})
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
