package walkthrough

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/internal/result"
)

// faults are statements that end a right copy of x, which is [1, 0, a subnormal, the largest float16, -2, 3, 4].
var faults = []struct {
	name, wgsl string
	want       result.Status
}{
	{"one-step-off", "set_y(0, get_x(0) + 1)", result.Pass},
	{"negative-zero", "set_y(1, get_x(1) | 0x8000)", result.Pass},
	{"flushed-subnormal", "set_y(2, 0)", result.Pass},
	{"overflow-of-the-largest", "set_y(3, 0x7c00)", result.Pass},
	{"three-steps-off", "set_y(0, get_x(0) + 3)", result.Fail},
	{"flushed-normal", "set_y(4, 0)", result.Fail},
	{"infinity", "set_y(5, 0x7c00)", result.Fail},
	{"nan-in-the-last", "set_y(6, 0x7e00)", result.Fail},
	{"never-written", "set_y(0, before)", result.Fail},
	{"skips-finished-outputs", "if (!isNaN(before)) { set_y(0, before); }", result.Fail},
	{"overruns-the-output", "set_y(8, 0)", result.Fail},
	{"overruns-scratch", "memory[2] = 0", result.Fail},
	{"changes-the-input", "x[0] ^= 1", result.Fail},
	{"reads-past-the-end-in-a-maximum", "if (!isNaN(get_x(7)) && get_x(7) < 0x8000) { set_y(6, max(get_x(6), get_x(7))); }", result.Fail},
	{"remembers-its-result", "if (memory[0] != 1) { memory[0] = 1; memory[1] = get_x(0); } set_y(0, memory[1])", result.Fail},
}

func writeFaultyCopies(t *testing.T) {
	shader, variants := read(t, "checkers/copy.wgsl"), []string{}
	variant := func(name, fault, requires string) {
		write(t, "checkers/"+name+".wgsl", strings.Replace(shader, "FAULT", fault, 1))
		variants = append(variants, fmt.Sprintf(`{"name": %q, "requires": %q, "scratch": {"memory": {"dtype": "uint32", "count": 2}},
			"steps": [{"shader": "%[1]s.wgsl", "writes": ["x:u32", "y:u32", "memory:u32"], "groups": [1]}]}`, name, requires))
	}
	for _, f := range faults {
		variant(f.name, f.wgsl, "True")
	}
	variant("plain", "", "attrs.withPlain")
	write(t, "checkers/manifest.json", `{"op": "Copy", "variants": [`+strings.Join(variants, ",")+`], "define": {
		"inputs": {"x": {}}, "attrs": {"withPlain": {}}, "outputs": {"y": {"dtype": "float16", "shape": [7]}}, "relTolerance": 0.002}}`)
}

// Go judges the case that has expected data, compare.wgsl the one that has plain, and JavaScript an exported page.
func TestTheThreeCheckersAgree(t *testing.T) {
	inEmptyFolder(t, testdata+"/checkers")
	writeFaultyCopies(t)
	wgslbench(t, 1, "test --random 0 --kernels checkers checkers --json verdicts.json")
	verdicts, open := results(t, "verdicts.json"), pageOpener(t)
	for _, f := range faults {
		expect(t, verdicts, "Copy/expected", f.name, f.want)
		expect(t, verdicts, "Copy/plain", f.name, f.want)
		must(t, os.RemoveAll("out"))
		wgslbench(t, 0, "export --out out Copy/plain checkers --kernels checkers --variant "+f.name)
		if got := open("out"); !strings.HasPrefix(got, strings.ToUpper(string(f.want))) {
			t.Errorf("%s: the page says %s", f.name, got)
		}
	}
}
