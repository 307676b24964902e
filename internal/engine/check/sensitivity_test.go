package check

import (
	"math"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const longRow = 4096

// sumOrderSlack is the allowance for one element, which a reference computes from a long row.
func sumOrderSlack(data gen.Spec, reference func(x *gen.Reader) float64) float64 {
	call := &op.Call{Case: &casefile.Case{Inputs: []casefile.Tensor{{Name: "x", DType: tensor.Float32, Shape: tensor.Shape{longRow}, Data: &data}}}}
	order := NewSumOrder(call, 1)
	for _, nudged := range order.Calls {
		order.Add(0, reference(call.Readers(nil)("x")), reference(nudged.Readers(nil)("x")))
	}
	return order.Slack(0)
}

func TestOnlyALongSumGainsFromItsOrder(t *testing.T) {
	normal, halves := gen.Spec{Kind: gen.Normal, Scale: 1}, gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 0.5}
	total := func(x *gen.Reader) (sum float64) {
		for i := range longRow {
			sum += x.At(i)
		}
		return sum
	}
	// A running sum errs by about 0.3*n*2^-24, and an operand in float16 by about 1e-2.
	if slack := sumOrderSlack(normal, total); slack < 4*0.3*longRow*op.SingleRounding || slack > 3e-3 {
		t.Errorf("a sum may be off by %g", slack)
	}
	for i := range 20 {
		if slack := sumOrderSlack(normal, func(x *gen.Reader) float64 { return x.At(i) }); slack > 1e-5 {
			t.Errorf("the copy of element %d may be off by %g", i, slack)
		}
		if slack := sumOrderSlack(halves, func(x *gen.Reader) float64 { return math.RoundToEven(x.At(i)) }); slack > 0.01 {
			t.Errorf("rounding element %d may be off by %g", i, slack)
		}
	}
}
