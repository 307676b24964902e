package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
)

// wantMistake plans a variant, which must be refused with the given words, or with none must be accepted.
func wantMistake(t *testing.T, variant, shader, want string) {
	t.Helper()
	r := request(t, variant, shader)
	r.Device.Limits["maxImmediateSize"] = 64
	_, err := plan.Build(r)
	if want == "" && err != nil || want != "" && (err == nil || plan.IsUnfit(err) || !strings.Contains(err.Error(), want)) {
		t.Errorf("%s: got %v, want %q", variant, err, want)
	}
}

func TestTexturesAreRefusedOnlyWhereTheyAreUsed(t *testing.T) {
	const shader = `@group(0) @binding(2) var<storage, read_write> y: array<f32>;
		@group(0) @binding(3) var picture: texture_2d<f32>;
		fn look() -> f32 { return textureLoad(picture, vec2u(), 0).x; }
		@compute @workgroup_size(1) fn first() { y[0] = look(); }
		@compute @workgroup_size(1) fn second() { y[0] = 1; }`
	wantMistake(t, entry("first", ""), shader, "uses picture, a texture_2d<f32>, but textures and samplers are not supported")
	wantMistake(t, entry("second", ""), shader, "")
	wantMistake(t, template("1"), "@group(1) @binding(0) var s: sampler; @compute @workgroup_size(1) fn main() { _ = s; }", "uses s, a sampler")
}

func TestAUniformIsHeldToItsLayout(t *testing.T) {
	const shader = `struct P { n: u32, k: vec3f, last: i32 } @group(0) @binding(0) var<uniform> p: P;
		@compute @workgroup_size(1) fn main() { _ = p; }`
	for fields, want := range map[string]string{
		`{"u32": "[2, 0, 0, 0]"}, {"f32": "[3, 1, 1]"}, {"i32": -7}`: "",
		`{"u32": "[2, 9, 9, 9]"}, {"f32": "[3, 1, 1]"}, {"u32": 7}`:  "",
		`{"u32": "[2, 0, 0, 0, 4286578688]"}`:                        "", // minus infinity

		`{"u32": 2}, {"f32": "[3, 1, 1]"}, {"u32": 7}`: "word 1 is WGSL's padding, and p.k[0] begins at word 4",
		`{"u32": 2}`:                           "p takes 8 words, with WGSL's padding, but 1 are given",
		`{"f32": "[2, 0, 0, 0, 3, 1, 1, 0]"}`:  "word 0 is given as float32, but the shader reads it as p.n, of type u32",
		`{"i32": "[2, 0, 0, 0, -3, 1, 1, 7]"}`: "word 4 is given as int32, but the shader reads it as p.k[0], of type f32",
	} {
		wantMistake(t, plainWGSL(`{"binding": 0, "uniform": [`+fields+`]}`), shader, want)
	}
}

func TestATemplateMayCastItsImmediates(t *testing.T) {
	const shader = "var<immediate> bits: u32; @compute @workgroup_size(1) fn main() { _ = "
	variant := template(`1, "immediates": [{"f32": 1.5}]`)
	wantMistake(t, variant, shader+"bits; }", "the shader reads it as bits")
	wantMistake(t, variant, shader+"bitcast<f32>(bits); }", "")
}

func TestImmediatesMustFillTheirVariable(t *testing.T) {
	const shader = "var<immediate> size: vec2u; @compute @workgroup_size(1) fn main() { _ = size; }"
	for immediates, want := range map[string]string{
		``: "nothing is given for size", `{"u32": 1}`: "size takes 2 words", `{"u32": "[1, 2]"}`: "",
	} {
		wantMistake(t, template(`1, "immediates": [`+immediates+`]`), shader, want)
	}
}

func TestALabelTellsEntryPointsApart(t *testing.T) {
	if got := build(t, request(t, entry("first", ""), twoEntries)).Steps[0].Label(); got != "own/main.wgsl first" {
		t.Error(got)
	}
}

func TestABufferThatIsWrittenIsBoundOnce(t *testing.T) {
	const shader = `@group(0) @binding(0) var<storage, read_write> written: array<u32>;
		@group(0) @binding(1) var<storage, read_write> other: array<u32>;
		@group(0) @binding(2) var<storage> read: array<u32>;
		@group(0) @binding(3) var<uniform> first: u32;`
	const clash = "bindings: WebGPU does not let a dispatch bind a for writing"
	for _, c := range []struct{ one, other, want string }{
		{`0`, `1`, clash},
		{`0, "size": 256`, `2, "offset": 256`, clash},
		{`3`, `0`, clash},
		{`0, "size": 260`, `1, "offset": 256`, clash},
		{`0, "offset": 256`, `1, "size": 256`, ""},
		{`2`, `3`, ""},
	} {
		bindings := fmt.Sprintf(`{"tensor": "a", "binding": %s}, {"tensor": "a", "binding": %s}`, c.one, c.other)
		wantMistake(t, `"scratch": {"a": {"dtype": "uint32", "count": 128}}, `+plainWGSL(bindings), shader, c.want)
	}
}

func TestBindingsBeyondWebGPUsDefaultsAreUnfit(t *testing.T) {
	for _, c := range []struct {
		group, index, count int
		limit               string
	}{{3, 999, 16384, ""}, {4, 0, 1, "maxBindGroups"}, {0, 1000, 1, "maxBindingsPerBindGroup"}, {0, 0, 16385, "maxUniformBufferBindingSize"}} {
		variant := fmt.Sprintf(`"scratch": {"a": {"dtype": "uint32", "count": %d}}, `, c.count) +
			plainWGSL(fmt.Sprintf(`{"group": %d, "binding": %d, "tensor": "a"}`, c.group, c.index))
		_, err := plan.Build(request(t, variant, fmt.Sprintf("@group(%d) @binding(%d) var<uniform> u: u32;", c.group, c.index)))
		named := plan.IsUnfit(err) && strings.Contains(err.Error(), c.limit)
		if c.limit == "" && err != nil || c.limit != "" && !named {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
