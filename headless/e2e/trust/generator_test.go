package trust

import (
	"fmt"
	"testing"

	"example.com/wgslbench/internal/result"
)

// The engine compares each bound input with Go's elements, and ends in an error if they differ.
func TestTheShaderGeneratesGosBits(t *testing.T) {
	s := open(t, result.Settings{})
	for _, input := range []string{
		`"f32", "dist": "normal", "offset": -3, "scale": 1e-3`, `"f32", "dist": "normal", "scale": 1e-39`, `"f32", "dist": "normal", "scale": 1e39`,
		`"f16", "dist": "normal", "scale": 1e-5`, `"f16", "dist": "normal", "scale": 1e5`, `"f16", "min": 0.04, "max": 0.05`,
		`"f16", "dist": "constant", "value": "NaN"`, `"f64", "dist": "uniform"`, `"bool"`, `"i8"`, `"i16", "min": -7, "max": 300`, `"i32"`, `"u32"`, `"i64"`,
		`"u8", "dist": "linearMod", "mod": 251, "step": 7`, `"u16", "dist": "linearMod", "mod": 65536, "step": 65535`,
		`"f16", "dist": "randint", "min": -3, "max": 9`, `"u32", "dist": "q8_0"`, `"u16", "dist": "q8_0"`,
	} {
		file := fmt.Appendf(nil, `{"op": "EyeLike", "cases": [{"name": %q, "attrs": {"dtype": 6},
			"inputs": {"input": {"shape": [15, 17], "dtype": %s}}}]}`, input, input)
		expect(t, runFaulty(t, s, load(t, file)[0], variant{fault: noFault}), result.Pass)
	}
}
