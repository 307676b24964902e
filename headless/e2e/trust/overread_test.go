package trust

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/result"
)

// productReads has each way in which the products' shaders read a tensor, with the least index that is outside it.
var productReads = map[string]string{
	"bT[":          "1 + (bT_count - 1) / {{if eq .bView `u32`}}4{{else}}(4 * words){{end}}",
	"scalesT[":     "1 + (scalesT_count - 1) / select(1, 2, float16)",
	"zeroPointsT[": "1 + (zeroPointsT_count - 1) / select(select(1, 2, float16), 4, packedZeros)",
	"source[":      "1 + (count - 1) / select(perWord, 4 * perWord, rowLength % (4 * perWord) == 0)",
	"load_aT(":     "aT_count",
	"load4_aT(":    "aT_count",
	"absmaxT[":     "1 + (absmaxT_count - 1) / select(1, 2, float16)",
	"load_biasT(":  "biasT_count",
}

// watchReads makes a copy of a product write past the end of a scratch buffer if it reads outside a tensor.
// Guard words alone cannot show such a read, since its value goes unused.
func watchReads(files map[string][]byte) {
	for name, code := range files {
		if strings.HasSuffix(name, ".wgsl") {
			for read, limit := range productReads {
				code = wrapIndex(code, read, "within(", ", "+limit+")")
			}
			files[name] = code
		}
	}
	files["output.wgsl"] = append(files["output.wgsl"], `
		fn within(i: u32, limit: u32) -> u32 { if (i >= limit) { store_alarm(1, 1); } return i; }`...)
	files["manifest.json"] = regexp.MustCompile(`"writes": \[`).ReplaceAll(files["manifest.json"], []byte(`$0"alarm", `))
	files["manifest.json"] = bytes.Replace(files["manifest.json"], []byte(`"steps"`),
		[]byte(`"scratch": {"alarm": {"dtype": "uint32", "count": 1}}, "steps"`), 1)
}

// wrapIndex puts text around what follows each opening, up to the bracket that closes it.
func wrapIndex(code []byte, opening, before, after string) []byte {
	for _, match := range slices.Backward(regexp.MustCompile(`\b`+regexp.QuoteMeta(opening)).FindAllIndex(code, -1)) {
		end := match[1]
		for depth := 1; depth > 0; end++ {
			depth += bytes.Count([]byte("(["), code[end:end+1]) - bytes.Count([]byte(")]"), code[end:end+1])
		}
		code = slices.Concat(code[:match[1]], []byte(before), code[match[1]:end-1], []byte(after), code[end-1:])
	}
	return code
}

// Each case overhangs its tiles in all directions, and is named for the variant that it tries.
func TestProductsAreRightAndReadOnlyInsideTheirTensors(t *testing.T) {
	inBrowser, onInterpreter := open(t, result.Settings{}), openInterpreter(t, "")
	for i, call := range load(t, must(os.ReadFile("testdata/ragged_products.json"))) {
		variant, _, _ := strings.Cut(call.Case.Name, ".")
		files, name := copyOf(t, call.Case.Op, variant)
		s := inBrowser
		if variant == "matrix" {
			s = onInterpreter
		}
		watchReads(files)
		s.Library, s.Variant = libraryWith(t, files), name
		pass(t, s, call)

		if i == 0 { // the watch itself must work
			files["product/share.wgsl"] = bytes.Replace(files["product/share.wgsl"], []byte("min(n, N - 1)"), []byte("n"), 1)
			s.Library = libraryWith(t, files)
			expect(t, run(t, s, call)[0], result.Fail, "alarm")
		}
	}
}
