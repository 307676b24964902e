package report

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

func TestAModelsReport(t *testing.T) {
	call := func(op string, in, out, count int, us, floor float64) result.ModelCall {
		c := &casefile.Case{Op: op, Inputs: []casefile.Tensor{{Shape: tensor.Shape{1, 4, in}}}, Outputs: []casefile.Tensor{{Shape: tensor.Shape{1, 4, out}}}}
		return result.ModelCall{Case: c, Variant: "fast", Count: count, MedianUs: us, FloorUs: floor}
	}
	e := &result.Entry{MedianUs: 200, FloorUs: 50, Model: &result.Model{
		Tokens: 4, Dispatches: 30, GPUBytes: 3 << 20, HostUs: 75, Nodes: make([]result.ModelNode, 22),
		Calls: []result.ModelCall{call("Norm", 64, 64, 10, 4, 1), call("Product", 64, 256, 10, 10, 8), call("Product", 64, 999, 1, 60, 60), call("Transpose", 8, 8, 0, 0, 1)},
	}}
	const want = `20000 tokens/s, floor 50.0 µs, 22 nodes, 30 dispatches, 3.00 MiB on the GPU, 75.0 µs to encode and submit
operator  nodes     time  share
Product      11   160 µs    80%
Norm         10  40.0 µs    20%
furthest from their floors  variant  nodes     each    floor     lost
Norm 4×64                      fast     10  4.00 µs  1.00 µs  30.0 µs
Product 4×64→4×256             fast     10  10.0 µs  8.00 µs  20.0 µs`
	if got := ModelSummary(e) + "\n" + strings.Join(modelLines(e), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
