package cli_test

import (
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
