package resize_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/text/formula"
	resize "example.com/wgslbench/kernels/Resize"
)

var valid = optest.Words{Op: "Resize", Base: "scales=[2] x:f32:[5]:[0,1,2,3,4]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"-scales": "attrs", "sizes=[4]": "attrs", "scales=[2,2]": "attrs.scales", "scales=[0]": "attrs.scales", `scales=["twice"]`: "attrs.scales",
		"-scales sizes=[-1]": "attrs.sizes", "axes=[1]": "attrs.axes", `mode="bilinear"`: "attrs.mode", "x:f32:[]": "inputs.x.shape",
		"-scales sizes=[2] x:f32:[0]": "inputs.x.shape",
	})
}

func TestRareFormsAreSkips(t *testing.T) {
	valid.Skips(t, map[string]string{
		`coordinate_transformation_mode="tf_crop_and_resize"`: "tf_crop_and_resize", "scales=[1.0000001] x:f32:[5000]": "integers",
	})
}

// With 0.4 as 2/5, the outputs lie at exactly 0 and 2.5.
func TestATieGoesWhereNearestModeSays(t *testing.T) {
	for mode, want := range map[string]float64{"round_prefer_floor": 2, "round_prefer_ceil": 3, "floor": 2, "ceil": 3} {
		call := valid.Call(t, `scales=[0.4] coordinate_transformation_mode="asymmetric" nearest_mode="`+mode+`"`)
		if y := optest.Output(call, "y"); !slices.Equal(y, []float64{0, want}) {
			t.Errorf("%s: got %v", mode, y)
		}
	}
}

func TestOpset10HasItsScalesSecond(t *testing.T) {
	c := *valid.Call(t, "").Case
	c.Attrs, c.Outputs = formula.Scope{"roi": formula.Ints([]int{3})}, nil
	resize.Operator.Upgrade(&c, 10)
	call, faults := resize.Operator.Bind(&c)
	if call == nil {
		t.Fatal(faults)
	}
	if y := optest.Output(call, "y"); len(y) != 15 || !slices.Equal(y[:7], []float64{0, 0, 0, 1, 1, 1, 2}) {
		t.Errorf("got %v", y)
	}
}
