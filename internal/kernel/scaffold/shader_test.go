package scaffold

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
)

func TestAPastedShaderGetsAManifestThatFitsIt(t *testing.T) {
	const main = "@compute @workgroup_size(%s) fn main() { _ = %s; }"
	builtin, _ := library.Load()
	for name, test := range map[string]struct{ op, code, want string }{
		"sizes by name": {"EyeLike", `struct P { rows: u32, @align(4) COLS: u32, extra: f32, pair: vec2<u32> }
			@group(0) @binding(0) var<uniform> p: P; @group(1) @binding(1) var<storage, read_write> result: array<f32>;
			override THREADS = 32u;` + fmt.Sprintf(main, "THREADS, 8", "p + result"), "[256 256 0 0 0 0] output [8 32 1]"},
		"a new operator": {"", `@group(0) @binding(0) var<storage, read> a: array<vec4f>; @group(0) @binding(1) var<storage, read_write> sum: array<vec4f>;
			@group(0) @binding(2) var<uniform> count: u32;` + fmt.Sprintf(main, "64", "a + sum + count"), "a sum [65536] [256 1 1]"},
		"in place":   {"", `@group(0) @binding(0) var<storage, read_write> data: array<u32>;` + fmt.Sprintf(main, "256", "data"), "data [256 1 1]"},
		"a template": {"EyeLike", fmt.Sprintf(main, "128", "store_output"), "output [512 1 1]"},
	} {
		files, err := Shader(builtin, test.op, "my-op", test.code)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		lib, s := load(t, files)
		v, _ := lib.Find(s.Calls[0].Case.Op).Variant("pasted")
		p, err := plan.Build(plan.Request{Call: s.Calls[0], Variant: v, Device: device.Baseline()})
		if err != nil {
			t.Fatalf("%s: %v\n%s", name, err, files["manifest.json"])
		}
		got := ""
		for _, b := range p.Steps[0].Bindings {
			if got += b.Tensor; b.Tensor == "" {
				got += fmt.Sprint(b.Words)
			}
			got += " "
		}
		if got += fmt.Sprint(p.Steps[0].Groups); !strings.HasSuffix(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	for _, code := range []string{"", "struct {", fmt.Sprintf(main, "1", "0")} {
		if _, err := Shader(builtin, "", "my-op", code); err == nil {
			t.Errorf("%q is taken for a new operator", code)
		}
	}
}

func TestAShaderCanBePastedForEveryOperator(t *testing.T) {
	builtin, _ := library.Load()
	for _, o := range builtin.Operators {
		files, err := Shader(builtin, o.Name, "", "@compute @workgroup_size(64) fn main() {}")
		if err != nil {
			t.Fatalf("%s: %v", o.Name, err)
		}
		load(t, files)
	}
}
