package conv_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor"
)

var (
	valid      = optest.Words{Op: "Conv", Base: "group=4 x:f32:[2,4,9] w:f32:[4,1,3]"}
	transposed = optest.Words{Op: "ConvTranspose", Base: "strides=[2] x:f32:[2,4,5] w:f32:[4,6,3]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	valid.Refuses(t, map[string]string{
		"x:f32:[4,9]": "inputs.x.shape", "x:f32:[2,4,2]": "inputs.x.shape", "w:f32:[4,3]": "inputs.w.shape", "w:f32:[4,1,0]": "inputs.w.shape",
		"w:f16:[4,1,3]": "inputs.w.dtype", "-group": "attrs.group", "group=0": "attrs.group", "bias:f32:[3]": "inputs.bias.shape",
		"kernel_shape=[4]": "attrs.kernel_shape", "strides=[0]": "attrs.strides", "strides=2": "attrs.strides", "dilations=[1,1]": "attrs.dilations",
		"pads=[1]": "attrs.pads", "pads=[-1,0]": "attrs.pads", `pads=[1,0] auto_pad="VALID"`: "attrs.pads", `auto_pad="SAME"`: "attrs.auto_pad",
	})
}

func TestInvalidTransposedCallsAreRefused(t *testing.T) {
	transposed.Refuses(t, map[string]string{
		"w:f32:[6,2,3]": "attrs.group", "bias:f32:[4]": "inputs.bias.shape", "pads=[9,9]": "inputs.x.shape",
		"output_padding=[1,1]": "attrs.output_padding", "output_shape=[4,4]": "attrs.output_shape",
	})
}

func TestWhatAShaderCannotIndexIsASkip(t *testing.T) {
	valid.Skips(t, map[string]string{"x:f32:[2,4,3,3,3,3] w:f32:[4,1,3,3,3,3]": "4 spatial axes", "x:f32:[1,4,3000000000]": "integers"})
}

func TestOutputShapes(t *testing.T) {
	for _, row := range []struct {
		words  optest.Words
		change string
		want   tensor.Shape
	}{
		{valid, `auto_pad=""`, tensor.Shape{2, 4, 7}},
		{valid, "group=2 x:f32:[1,4,9,8] w:f32:[6,2,3,2] strides=[2,3] dilations=[2,1] pads=[1,0,2,0]", tensor.Shape{1, 6, 4, 3}},
		{transposed, "pads=[1,0] output_padding=[1]", tensor.Shape{2, 6, 11}},
		{transposed, `auto_pad="SAME_UPPER"`, tensor.Shape{2, 6, 10}},
		{transposed, "output_shape=[2,6,9]", tensor.Shape{2, 6, 9}},
	} {
		if got := row.words.Call(t, row.change).Case.Tensor("y").Shape; !slices.Equal(got, row.want) {
			t.Errorf("%s with %s: got %s, want %s", row.words.Op, row.change, got, row.want)
		}
	}
}

func TestLeastWork(t *testing.T) {
	optest.LeastWork(t, valid.Call(t, "group=2 w:f32:[6,2,3]"), 4*(72+36+84), 2*84*6)
	optest.LeastWork(t, transposed.Call(t, ""), 4*(40+72+132), 2*40*6*3)
}

func TestTheOddPadGoesWhereAutoPadSays(t *testing.T) {
	for mode, want := range map[string][]float64{"SAME_UPPER": {21, 32, 3}, "SAME_LOWER": {10, 21, 32}, "VALID": {21, 32}} {
		call := valid.Call(t, `group=1 x:f32:[1,1,3]:[1,2,3] w:f32:[1,1,2]:[1,10] auto_pad="`+mode+`"`)
		if y := optest.Output(call, "y"); !slices.Equal(y, want) {
			t.Errorf("%s: got %v, want %v", mode, y, want)
		}
	}
}
