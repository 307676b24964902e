package pools_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var (
	greatest = optest.Words{Op: "MaxPool", Base: "kernel_shape=[2,2] x:f32:[1,3,4,4]"}
	average  = optest.Words{Op: "AveragePool", Base: "kernel_shape=[3] strides=[2] x:f32:[1,1,4]:[3,6,9,12]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	greatest.Refuses(t, map[string]string{
		"-kernel_shape": "attrs", "kernel_shape=[]": "attrs.kernel_shape", "kernel_shape=[2]": "attrs.kernel_shape", "kernel_shape=[0,2]": "attrs.kernel_shape",
		"kernel_shape=[5,2]": "inputs.x.shape", "x:f32:[3,4]": "inputs.x.shape", "ceil_mode=2": "attrs.ceil_mode", "pads=[1,1]": "attrs.pads",
	})
}

func TestRareFormsAreSkips(t *testing.T) {
	greatest.Skips(t, map[string]string{">Indices:i64:[1,3,3,3]": "Indices", "kernel_shape=[300,300] x:f32:[1,1,300,300]": "window"})
}

func TestWhatAnAverageCounts(t *testing.T) {
	for change, want := range map[string][]float64{
		"":                               {6},
		"ceil_mode=1":                    {6, 10.5},
		"pads=[1,1]":                     {4.5, 9},
		"pads=[1,1] count_include_pad=1": {3, 9},
		"pads=[1,1] count_include_pad=1 ceil_mode=1": {3, 9, 6},
		"pads=[0,2] ceil_mode=1":                     {6, 10.5}, // a third window would start in the padding

		"kernel_shape=[99999] strides=[99999] ceil_mode=1":                                {7.5},
		"kernel_shape=[99999] strides=[99999] ceil_mode=1 pads=[1,0] count_include_pad=1": {6},
	} {
		if y := optest.Output(average.Call(t, change), "y"); !slices.Equal(y, want) {
			t.Errorf("%s: got %v, want %v", change, y, want)
		}
	}
}
