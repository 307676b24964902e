package cli_test

import (
	"fmt"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

// Each product is 1 + 2^-12. The parts round that to 1, so their Relu sees 0, and a fused kernel's sees 2^-12.
const atTheBend = `{"op": "Dense", "cases": [{"name": "bend", "attrs": {"biased": "add", "activation": "relu"}, "inputs": {
	"a": {"dtype": "float16", "shape": [1, 2], "data": {"kind": "values", "values": [1, 0.000244140625]}},
	"b": {"dtype": "float16", "shape": [2, 64], "data": {"kind": "constant", "value": 1}},
	"bias": {"dtype": "float16", "shape": [64], "data": {"kind": "constant", "value": -1}}}}]}`

func TestAFusedKernelMayRoundToEitherSideOfABend(t *testing.T) {
	layOut(t, map[string]string{"bend.json": atTheBend})
	clitest.Contains(t, clitest.Run(t, 0, "test", "bend.json", "--adapter", "interpreter").Stdout, " 0 failed, 0 skipped")
}

// The square of 300 is beyond float16, so the parts give a row of zeros, and a fused kernel gives the norm.
const overflowingSquare = `{"op": "SpelledNorm", "cases": [{"name": "outlier", "attrs": {"centre": "none", "shift": "none", "division": %q, "axes": [-1]}, "inputs": {
	"x": {"dtype": "float16", "shape": [2, 4], "data": [300, -2, 1, 90, 1, 2, 3, 4]}, "gamma": {"dtype": "float16", "shape": [4]},
	"exponent": {"dtype": "float16", "shape": [], "data": [2]}, "epsilon": {"dtype": "float16", "shape": [], "data": [0.001]}}}]}`

func TestAFusedKernelNeedNotOverflowWhereItsPartsDo(t *testing.T) {
	for _, division := range []string{"direct", "reciprocal"} {
		layOut(t, map[string]string{"outlier.json": fmt.Sprintf(overflowingSquare, division)})
		clitest.Contains(t, clitest.Run(t, 0, "test", "outlier.json", "--adapter", "interpreter").Stdout, " 0 failed, 0 skipped")
	}
}
