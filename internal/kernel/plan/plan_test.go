package plan_test

import (
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/kernels"
)

func TestEveryBuiltinCaseHasAPlanOrAReasonOnTheLeastDevice(t *testing.T) {
	lib, _ := library.Load()
	s, d := suite.New(lib, ""), device.Baseline()
	if s.AddBuiltin(); len(s.Calls) == 0 {
		t.Fatal(s.Problems)
	}
	for _, call := range s.Calls {
		if err := plan.Fits(call, d); err != nil {
			if !plan.IsUnfit(err) || !strings.Contains(err.Error(), "maxStorageBufferBindingSize") {
				t.Errorf("%s: %v", call.Case.ID(), err)
			}
			continue
		}
		for _, v := range lib.Find(call.Case.Op).Variants {
			p, err := plan.Build(plan.Request{Call: call, Variant: v, Device: d, WithBounds: v.Name == "plain"})
			if err != nil {
				if !plan.IsUnfit(err) || v.Name == "plain" {
					t.Errorf("%s %s: %v", call.Case.ID(), v.Name, err)
				}
				continue
			}
			for _, step := range p.AllSteps() {
				if slices.Max(step.Groups[:]) > 65535 || len(step.Bindings) > d.Limits["maxStorageBuffersPerShaderStage"] || len(p.Features) > 0 {
					t.Errorf("%s %s: groups %v, %d bindings, features %v", call.Case.ID(), v.Name, step.Groups, len(step.Bindings), p.Features)
				}
			}
		}
	}
}

// request plans a variant of a small operator. The shader is main.wgsl, and may include part.wgsl.
func request(t *testing.T, variant, shader string) plan.Request {
	t.Helper()
	fewBuiltins, _ := fs.Sub(kernels.Files, "EyeLike") // reading them all would take most of the tests' time
	lib, problems := library.LoadWith(fewBuiltins, library.Folder{Dir: "own", Files: fstest.MapFS{
		"manifest.json": {Data: fmt.Appendf(nil, `{"op": "Copy",
			"define": {"inputs": {"x": {}, "bias": {"optional": true}}, "outputs": {"y": {"dtype": "dtypes.x", "shape": "shapes.x"}}, "sizes": {"n": "numel(shapes.x)"}},
			"variants": [{"name": "own", %s}]}`, variant)},
		"main.wgsl": {Data: []byte(shader)},
		"part.wgsl": {Data: []byte("// first\n// part\n")},
	}})
	s := suite.New(lib, "Copy")
	s.Add(suite.File{Data: []byte(`{"cases": [{"name": "a", "inputs": {"x": {"dtype": "float16", "shape": [2, 5]}}}]}`)})
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	return plan.Request{Call: s.Calls[0], Variant: lib.Find("Copy").Variants[0], Device: device.Baseline()}
}

func build(t *testing.T, r plan.Request) *plan.Plan {
	t.Helper()
	p, err := plan.Build(r)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func template(groups string) string {
	return `"steps": [{"shader": "main.wgsl", "reads": ["x", "bias"], "writes": ["y"], "groups": ` + groups + `}]`
}

func plainWGSL(bindings string) string {
	return `"steps": [{"shader": "main.wgsl", "groups": 1, "bindings": [` + bindings + `]}]`
}

func TestOnlyWhatIsMentionedIsDeclared(t *testing.T) {
	step := build(t, request(t, template("1"), "const y_count = 3;\nfn f() -> x_type { return load4_x(n + y_count).x; } // store_y")).Steps[0]
	for text, want := range map[string]bool{
		"const n = 10;": true, "fn load4_x(": true, "fn load_x(": true, "alias x_type = f32;": true,
		"const y_count = 10;": false, "fn store_y(": false, "bias": false, "enable": false,
	} {
		if strings.Contains(step.Code, text) != want {
			t.Errorf("has %q: want %v\n%s", text, want, step.Code)
		}
	}
	if len(step.Bindings) != 2 || step.Bindings[0].Access != program.Read || step.Bindings[1].Access != program.ReadWrite {
		t.Errorf("bindings: %+v", step.Bindings)
	}
}

func TestIdleTensorsAreNotBound(t *testing.T) {
	variant := `"scratch": {"s": {"dtype": "float32", "count": 4}},
		"steps": [{"shader": "main.wgsl", "reads": ["x"], "writes": ["s", "y"], "groups": 1}]`
	for shader, want := range map[string]int{"s[0]": 1, "store4_s x y": 3, "s_count": 1, "sums // s": 0, "{{if false}}s{{end}} y": 1} {
		if got := build(t, request(t, variant, shader)).Steps[0].Bindings; len(got) != want {
			t.Errorf("%s: want %d bindings, got %+v", shader, want, got)
		}
	}
}

func TestLinesLeadBackToTheirFiles(t *testing.T) {
	step := build(t, request(t, template("1"), "\ufeff{{range 3 -}}\r\n// loop\r\n{{end}}\r\n{{include \"part.wgsl\"}}\r\n// last\r\ny")).Steps[0]
	want := map[string]string{"// loop": "own/main.wgsl:2", "// part": "own/part.wgsl:2", "// last": "own/main.wgsl:5", "@group(0) @binding(0)": "own/main.wgsl:0"}
	for text, place := range want {
		line := 1 + strings.Count(step.Code[:strings.LastIndex(step.Code, text)], "\n")
		origin := step.Origin(line)
		if got := fmt.Sprintf("%s:%d", origin.File, origin.Line); got != place {
			t.Errorf("%s is at %s, want %s", text, got, place)
		}
	}
}

func TestALongGridIsFolded(t *testing.T) {
	step := build(t, request(t, template("65537"), "groupIndex")).Steps[0]
	if step.Groups != [3]int{32769, 2, 1} || !strings.Contains(step.Code, "id.x + id.y * 32769") {
		t.Errorf("groups %v\n%s", step.Groups, step.Code)
	}
	if steps := build(t, request(t, template("0"), "{{.missing}}")).Steps; len(steps) > 0 {
		t.Errorf("an empty grid has %d steps", len(steps))
	}
}

func TestACasePinsATunable(t *testing.T) {
	r := request(t, `"tunables": {"groupSize": {"default": "n"}}, `+template(`"groupSize"`), "")
	first := build(t, r)
	r.Tunables = map[string]int{"groupSize": 3}
	tuned := build(t, r)
	r.Call.Case.Tunables = map[string]int{"GROUP_SIZE": 7}
	got := []int{first.Steps[0].Groups[0], tuned.Steps[0].Groups[0], build(t, r).Steps[0].Groups[0]}
	if !slices.Equal(got, []int{10, 3, 7}) || first.Hash() == tuned.Hash() {
		t.Errorf("groups %v, hashes %s and %s", got, first.Hash(), tuned.Hash())
	}
}

const ownBindings = `{{ not a template }}
// @group(0) @binding(3) var<storage> old: array<u32>;
/* /* nested */ @group(0) @binding(3) var<storage> older: array<u32>; */
@binding(0) @group(1) var<uniform> p: P;
@group(0) @binding(0u) var<storage> a: array<u32>;
@group(0) @binding(1)
var<storage, read_write> b: array<u32>;
fn f() { _ = arrayLength(&b); }`

func TestPlainWGSLIsTakenAsItIs(t *testing.T) {
	step := build(t, request(t, plainWGSL(`{"group": 1, "binding": 0, "uniform": [{"u32": "shapes.x"}, {"i32": -1}, {"f32": 0.5}]},
		{"binding": 0, "tensor": "bias"}, {"binding": 1, "tensor": "y"}`), ownBindings)).Steps[0]
	want := []program.Binding{
		{Group: 1, Access: program.Uniform, Words: []uint32{2, 5, math.MaxUint32, math.Float32bits(0.5)}},
		{Access: program.Read, Words: []uint32{0}},
		{Index: 1, Access: program.ReadWrite, Tensor: "y", Exact: true},
	}
	if step.Code != ownBindings || fmt.Sprint(step.Bindings) != fmt.Sprint(want) {
		t.Errorf("bindings %+v of\n%s", step.Bindings, step.Code)
	}
}

const twoEntries = `const SLOT = 0x2u;
struct P { spare: u32 }
@group(0) @binding(SLOT) var<storage, read_write> written: array<u32>;
@group(0) @binding(2) var<storage> seen: array<u32>;
@group(0) @binding(3) var<storage> spare: array<P>;
@id(4) override size = 1u;
fn look() { _ = seen[0]; _ = P().spare; }
@compute @workgroup_size(size) fn first() { look(); }
@workgroup_size(1) @compute fn second() { written[0] = spare[0].spare; }`

func entry(name, more string) string {
	return fmt.Sprintf(`"steps": [{"shader": "main.wgsl", "entry": %q, %s "groups": 1, "bindings": [{"binding": 2, "tensor": "y"}]}]`, name, more)
}

func TestAShaderIsReadAsItWasSaved(t *testing.T) {
	const source = "// a comment\n" + ownBindings
	wide := "\xff\xfe" + strings.Join(strings.Split(source, ""), "\x00") + "\x00"
	variant := plainWGSL(`{"group": 1, "binding": 0, "uniform": [{"u32": 1}]}, {"binding": 0, "tensor": "x"}, {"binding": 1, "tensor": "y"}`)
	for name, saved := range map[string]string{"UTF-16": wide, "CR": strings.ReplaceAll(source, "\n", "\r")} {
		if got := build(t, request(t, variant, saved)).Steps[0].Code; got != source {
			t.Errorf("%s gives\n%q", name, got)
		}
	}
}

func TestAnEntryPointDecidesItsSlots(t *testing.T) {
	step := build(t, request(t, entry("first", `"constants": {"4": 8},`), twoEntries)).Steps[0]
	if step.Bindings[0].Access != program.Read || step.Constants["4"] != 8 {
		t.Errorf("%+v", step)
	}
}

func TestAnEnabledExtensionIsAFeature(t *testing.T) {
	r := request(t, template("1"), "enable subgroups;\n// enable chromium_experimental_subgroup_matrix;\nstore_y")
	r.Device.Features = []string{device.ShaderF16, device.Subgroups}
	if got := build(t, r).Features; !slices.Equal(got, r.Device.Features) { // float16 stores bring in f16
		t.Errorf("features %v", got)
	}
}

func TestSkipsAndMistakes(t *testing.T) {
	for _, c := range []struct {
		variant, shader, want string
		skip                  bool
	}{
		{`"requires": "n > 10", "let": {"a": "1 / (n - 10)"}, ` + template("1"), "", "requires n > 10", true},
		{`"features": ["subgroups"], ` + template("1"), "", "needs the feature subgroups", true},
		{plainWGSL(`{"binding": 1, "tensor": "y"}`), "enable f16;" + ownBindings, "needs the feature shader-f16", true},
		{template("1"), "@compute @workgroup_size(32, 16) fn main() {}", "512 threads in a workgroup", true},
		{template("1"), "var<workgroup> a: array<vec4f, 1025>; @compute @workgroup_size(1) fn main() { _ = a; }", "16400 bytes of workgroup memory", true},
		{template("65536"), "", "65536 workgroups", true},
		{`"scratch": {"s": {"dtype": "float32", "count": 1e9}}, ` + template("1"), "", "maxStorageBufferBindingSize", true},
		{`"let": {"a": "1 / (n - 10)"}, ` + template("1"), "", "let.a: division by zero", false},
		{`"requires": "m > 0", ` + template("1"), "", `own/manifest.json:3: variant "own": requires: unknown name "m"`, false},
		{`"let": {"a": "b", "b": "a"}, ` + template("1"), "", "in a circle", false},
		{template("1"), "{{range 2000000000}}{{end}}", "main.wgsl: the template's loops take more", false},
		{template("1"), `{{define "a"}}{{if lt . 60}}{{template "a" add . 1}}{{template "a" add . 1}}{{end}}{{end}}{{template "a" 0}}`, "loops take more", false},
		{template(`"n / 3"`), "", "not a whole number", false},
		{template("-1"), "", "negative", false},
		{template("1"), "\n{{.size}}", "own/main.wgsl:2", false},
		{template("1"), `{{include "main.wgsl"}}`, "nest deeper", false},
		{template("1"), `{{include "../secret"}}`, "outside the manifest's folder", false},
		{template("1"), `{{range 100000000}}text{{end}}`, "limit of 4 MiB", false},
		{template("1"), "store_x", `does not list this tensor under "writes"`, false},
		{strings.Replace(template("1"), `"x"`, `"x:vec5"`, 1), "", "unknown view", false},
		{entry("second", ""), twoEntries, "bindings: nothing is given for spare, at @group(0) @binding(3)", false},
		{entry("", ""), twoEntries, "entry: must be an entry point of main.wgsl: first, second", false},
		{entry("first", `"constants": {"size": 8},`), twoEntries, "constants.size: main.wgsl has no such override", false},
		{plainWGSL(`{"binding": 3, "tensor": "y"}`), ownBindings, "declares no buffer at @group(0) @binding(3)", false},
		{plainWGSL(`{"group": 1, "binding": 0, "uniform": [{"u32": "-n"}]}`), ownBindings, "not a value of type uint32", false},
	} {
		if _, err := plan.Build(request(t, c.variant, c.shader)); err == nil || !strings.Contains(err.Error(), c.want) || plan.IsUnfit(err) != c.skip {
			t.Errorf("got %v; want %s, as a skip: %v", err, c.want, c.skip)
		}
	}
}
