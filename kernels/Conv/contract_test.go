package conv_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var valid = optest.Words{Op: "Conv", Base: "group=4 x:f32:[2,4,9] w:f32:[4,1,3]"}

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"x:f32:[4,9]": "inputs.x.shape", "x:f32:[2,4,2]": "inputs.x.shape", "w:f32:[4,3]": "inputs.w.shape", "w:f32:[4,1,0]": "inputs.w.shape",
		"w:f16:[4,1,3]": "inputs.w.dtype", "-group": "attrs.group", "group=0": "attrs.group", "bias:f32:[3]": "inputs.bias.shape",
		"kernel_shape=[4]": "attrs.kernel_shape", "strides=[0]": "attrs.strides", "strides=2": "attrs.strides", "dilations=[1,1]": "attrs.dilations",
		"pads=[1]": "attrs.pads", "pads=[-1,0]": "attrs.pads", `pads=[1,0] auto_pad="VALID"`: "attrs.pads", `auto_pad="SAME"`: "attrs.auto_pad",
	})
}

func TestOtherConvolutionsAreSkips(t *testing.T) {
	valid.Skips(t, map[string]string{
		"x:f32:[2,4,9,9] w:f32:[4,1,3,3] pads=[1,1,1,1]": "2 spatial axes", "group=1 w:f32:[4,4,3]": "mix channels", "w:f32:[8,1,3]": "multiply",
	})
}

func TestTheOddPadGoesWhereAutoPadSays(t *testing.T) {
	for mode, want := range map[string][]float64{"SAME_UPPER": {21, 32, 3}, "SAME_LOWER": {10, 21, 32}, "VALID": {21, 32}} {
		call := valid.Call(t, `group=1 x:f32:[1,1,3]:[1,2,3] w:f32:[1,1,2]:[1,10] auto_pad="`+mode+`"`)
		if y := optest.Output(call, "y"); !slices.Equal(y, want) {
			t.Errorf("%s: got %v, want %v", mode, y, want)
		}
	}
}
