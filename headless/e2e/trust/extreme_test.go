package trust

import (
	"fmt"
	"testing"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// product is a MatMulBnb4 case. More is further keys of the case, and a and b are those of the two inputs.
func product(t *testing.T, m, k, n int, more, a, b string) *op.Call {
	return load(t, fmt.Appendf(nil, `{"op": "MatMulBnb4", "cases": [{"name": "product", %[4]s
		"attrs": {"K": %[2]d, "N": %[3]d, "block_size": 64, "quant_type": 0}, "inputs": {
		"aT": {%[5]s "dtype": "f32", "shape": [%[1]d, %[2]d]}, "bT": {%[6]s "dtype": "uint8", "shape": [%[7]d]},
		"absmaxT": {"dtype": "f32", "shape": [%[8]d]}}}]}`, m, k, n, more, a, b, (k*n+1)/2, (k*n+63)/64))[0]
}

func TestALongProductPasses(t *testing.T) {
	pass(t, open(t, result.Settings{Variant: "tiled"}), product(t, 1, 32768, 2, "", "", ""))
}

func TestTermsThatRepeatInEachBlockNeedNoAllowance(t *testing.T) {
	call := product(t, 1, 4096, 64, "", `"dist": "constant", "value": 1,`, `"dist": "constant", "value": 51,`)
	pass(t, open(t, result.Settings{Variant: "plain"}), call)
}

func TestAPinnedTunableIsRightOrRuledOut(t *testing.T) {
	s := open(t, everyVariant)
	for _, pin := range []string{`"words": 3`, `"PORTABLE_TILE_K": 12, "columnLanes": 12`, `"splits": 0, "tileM": 0`} {
		pass(t, s, product(t, 5, 384, 37, `"tunables": {`+pin+`},`, "", ""))
	}
}

// The splits are pinned, since few-rows chooses them only on a GPU, for cases too large for a CPU.
func TestSplitsCoverARaggedDepthOnce(t *testing.T) {
	for _, c := range []struct {
		variant, pins string
		k             int
	}{
		{"few-rows", `"splits": 3, "workgroupSize": 32, "columnLanes": 4, "staging": 2`, 403},
		{"few-rows", `"splits": 2, "workgroupSize": 8, "columnLanes": 1, "staging": 0, "quads": 2, "tileM": 2`, 266},
		{"tiled", `"splits": 5`, 131},
	} {
		pass(t, open(t, result.Settings{Variant: c.variant}), product(t, 5, c.k, 37, `"tunables": {`+c.pins+`},`, "", ""))
	}
}

func TestValidExtremesRun(t *testing.T) {
	s := open(t, result.Settings{})
	for _, c := range []struct{ name, attrs, input string }{
		{"a normal with no spread", ``, `"shape": [1, 2, 8], "dist": "normal", "offset": 5, "scale": 0`},
		{"a range of one float", ``, `"shape": [1, 2, 8], "min": 1, "max": 1.00000001`},
		{"a dilation past 32 bits", `"dilation": 34359738368`, `"shape": [1, 2, 8]`},
		{"an empty batch past 32 bits", ``, `"shape": [0, 2, 34359738368]`},
		{"SiLU far out", `"activation": "silu"`, `"shape": [1, 2, 8], "data": {"kind": "cycle", "values": [1000, -1000, 90, -90, 0]}`},
	} {
		pass(t, s, load(t, fmt.Appendf(nil, `{"op": "CausalConvWithState", "cases": [{"name": %q, "attrs": {%s}, "inputs": {
			"inputT": {"dtype": "f32", %s}, "weightT": {"dtype": "f32", "shape": [2, 1, 1], "data": [1, -1]}}}]}`, c.name, c.attrs, c.input))[0])
	}
}
