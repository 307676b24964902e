package quantizing_test

import (
	"slices"
	"testing"

	"example.com/wgslbench/internal/op/optest"
)

var (
	quantize   = optest.Words{Op: "QuantizeLinear", Base: "x:f32:[2,5] scale:f32:[5]"}
	dequantize = optest.Words{Op: "DequantizeLinear", Base: "x:int8:[2,5] scale:f32:[]"}
	matMul     = optest.Words{Op: "MatMulInteger", Base: "a:uint8:[2,3] b:int8:[3,4]"}
	conv       = optest.Words{Op: "ConvInteger", Base: "x:uint8:[1,2,5] w:uint8:[3,2,2]"}
)

func TestInvalidCallsAreRefused(t *testing.T) {
	quantize.Refuses(t, map[string]string{
		"scale:f32:[2]": "inputs.scale.shape", "axis=2": "attrs.axis", "block_size=2 scale:f32:[2,2]": "inputs.scale.shape",
		"zeroPoint:uint8:[]": "inputs.zeroPoint.shape", "zeroPoint:f32:[5]": "inputs.zeroPoint.dtype",
	})
	dequantize.Refuses(t, map[string]string{"zeroPoint:uint8:[]": "inputs.zeroPoint.dtype", "zeroPoint:int8:[2]": "inputs.zeroPoint.shape"})
	matMul.Refuses(t, map[string]string{
		"a:f32:[2,3]": "inputs.a.dtype", "b:int8:[2,4]": "inputs.b.shape", "bZeroPoint:uint8:[]": "inputs.bZeroPoint.dtype",
		"bZeroPoint:int8:[3]": "inputs.bZeroPoint.shape",
	})
	conv.Refuses(t, map[string]string{"group=2": "attrs.group", "xZeroPoint:uint8:[2]": "inputs.xZeroPoint.shape"})
}

func TestRareOptionsAreSkips(t *testing.T) {
	quantize.Skips(t, map[string]string{"output_dtype=17": "output_dtype"})
	matMul.Skips(t, map[string]string{"a:uint8:[2,2,3] aZeroPoint:uint8:[2,2,1]": "aZeroPoint"})
}

func TestEachRowHasItsZeroPoint(t *testing.T) {
	call := matMul.Call(t, "a:uint8:[2,2]:[5,6,5,6] b:int8:[2,1]:[1,-3] aZeroPoint:uint8:[2]:[5,7]")
	if y := optest.Output(call, "y"); !slices.Equal(y, []float64{-3, 1}) {
		t.Errorf("got %v", y)
	}
}
