package scaffold

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
)

func TestAPastedShaderGetsAManifestThatFitsIt(t *testing.T) {
	const main = "@compute @workgroup_size(%s) fn main() { _ = %s; }"
	builtin, _ := library.Load()
	const x, y = "@group(0) @binding(0) var<storage, read> x: array<%s>;", "@group(0) @binding(1) var<storage, read_write> y: %s;"
	buffers := func(element, output string) string { return fmt.Sprintf(x+y, element, output) }
	for name, test := range map[string]struct {
		op, code, want string
		answers        map[string]string
	}{
		"sizes by name": {op: "EyeLike", code: `struct P { rows: u32, @align(4) COLS: u32, offset: i32, pad: vec2<u32> }
			@group(0) @binding(0) var<uniform> p: P; @group(1) @binding(1) var<storage, read_write> result: array<f32>;
			override THREADS = 32u;` + fmt.Sprintf(main, "THREADS, 8", "p + result"), want: "[256 256 0 0 0 0] output [8 32 1]"},
		"a new operator": {code: buffers("vec4f", "array<vec4f>") + `@group(0) @binding(2) var<uniform> count: u32;` +
			fmt.Sprintf(main, "64", "x + y + count"), want: "x y [16384] [64 1 1]"},
		"answers": {code: buffers("f32", "array<f32>") + `alias Scale = f32; @group(0) @binding(2) var<uniform> dim: Scale; override T: u32;` +
			fmt.Sprintf(main, "T", "x + y + dim"), want: "x y [1073741824] [3 1 1]",
			answers: map[string]string{"Shape of x": "[4, 24]", "dim: f32": "2", "override T": "32"}},
		"a histogram": {code: buffers("u32", "array<atomic<u32>, 16>") + fmt.Sprintf(main, "64", "atomicAdd(&y[x[0]], 1)"), want: "x y [256 1 1] y starts"},
		"an output that is read": {code: buffers("f32", "array<f32>") + "fn add(i: u32) { let p = &y[i]; *p += x[i]; }" +
			"@compute @workgroup_size(64) fn main() { for (var i = 0u; i < 2; i++) { add(i); } }", want: "x y [256 1 1] y starts"},
		"a typo before the buffers' use": {code: buffers("f32", "array<f32>") + fmt.Sprintf(main, "64", "0 y[0] = x[0]"), want: "x y [256 1 1]"},
		"in place":                       {code: fmt.Sprintf(y+main, "array<u32>", "256", "y"), want: "y [64 1 1] y starts"},
		"a template":                     {op: "EyeLike", code: fmt.Sprintf(main, "128", "store_output"), want: "output [512 1 1]"},
	} {
		files, _, err := Paste{Code: test.code, Op: test.op, Folder: "my-op", Answers: test.answers}.Files(builtin)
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
			got += b.Tensor
			if b.Tensor == "" {
				got += fmt.Sprint(b.Words)
			}
			got += " "
		}
		got += fmt.Sprint(p.Steps[0].Groups)
		for _, start := range v.Start {
			got += " " + start.Tensor + " starts"
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	for _, code := range []string{"", "struct {", fmt.Sprintf(main, "1", "0"),
		fmt.Sprintf("@group(0) @binding(0) var t: texture_2d<f32>;"+y+main, "array<f32>", "1", "t + y")} {
		if _, _, err := (Paste{Code: code, Folder: "my-op"}).Files(builtin); err == nil {
			t.Errorf("%q is taken for a new operator", code)
		}
	}
}

func TestOverridesAreGuessedByTheirUse(t *testing.T) {
	builtin, _ := library.Load()
	_, questions, err := Paste{Folder: "my-op", Code: `override threads: u32; override K: u32; override N: u32; override epsilon: f32;
		@group(0) @binding(0) var<storage, read_write> y: array<f32>;
		@compute @workgroup_size(threads) fn main() { y[K + N] = epsilon; }`}.Files(builtin)
	var got []string
	for _, q := range questions {
		if strings.HasPrefix(q.Text, "override") {
			got = append(got, q.Value)
		}
	}
	if strings.Join(got, " ") != "64 128 128 1e-5" {
		t.Errorf("got %v (%v)", got, err)
	}
}

func TestSizesInAStorageBufferAreNotRandom(t *testing.T) {
	builtin, _ := library.Load()
	files, _, _ := Paste{Folder: "my-op", Code: `@group(0) @binding(0) var<storage> dimensions: array<u32>;
		@group(0) @binding(1) var<storage, read_write> y: array<f32>;
		@compute @workgroup_size(1) fn main() { for (var i = 0u; i < dimensions[0]; i++) { y[i] = 1; } }`}.Files(builtin)
	load(t, files)
	if manifest := string(files["manifest.json"]); !strings.Contains(manifest, `"min": "128", "max": "128"`) {
		t.Error(manifest)
	}
}

func TestAShaderCanBePastedForEveryOperator(t *testing.T) {
	builtin, _ := library.Load()
	for _, o := range builtin.Operators {
		files, _, err := Paste{Op: o.Name, Code: "@compute @workgroup_size(64) fn main() {}"}.Files(builtin)
		if err != nil {
			t.Fatalf("%s: %v", o.Name, err)
		}
		load(t, files)
	}
}

func TestEveryGuessedUniformIsAskedForAndNoneIsZeroOrOne(t *testing.T) {
	builtin, _ := library.Load()
	_, questions, err := Paste{Folder: "axpy", Code: `struct P { alpha: f32, beta: f32, n: u32, taps: array<vec4f, 2> }
		@group(0) @binding(0) var<uniform> p: P; @group(0) @binding(1) var<storage, read_write> y: array<f32>;
		@compute @workgroup_size(64) fn main() { y[p.n] = p.alpha; }`}.Files(builtin)
	values := map[string]string{}
	for _, q := range questions {
		values[q.Text] = q.Value
	}
	for _, text := range []string{"p.alpha: f32", "p.beta: f32", "p.n: u32", "p.taps: f32"} {
		if slices.Contains([]string{"", "0", "1"}, values[text]) || values["p.alpha: f32"] == values["p.beta: f32"] {
			t.Errorf("%s is not guessed well: %v, %v", text, questions, err)
		}
	}
}

func TestTheEntryPointIsAskedFor(t *testing.T) {
	builtin, _ := library.Load()
	const code = `@group(0) @binding(0) var<storage, read_write> a: array<f32>; @group(0) @binding(1) var<storage, read_write> b: array<f32>;
		@group(0) @binding(2) var t: texture_2d<f32>;
		@compute @workgroup_size(1) fn textured() { a[0] = textureLoad(t, vec2(0), 0).x; }
		@compute @workgroup_size(1) fn idle() {}
		@compute @workgroup_size(8) fn first() { a[0] = 1; }
		@compute @workgroup_size(32) fn second() { b[0] = 1; }`
	for _, test := range []struct{ answer, entry, groups string }{
		{"", "first", "numel(shapes.a), 8"}, {"second", "second", "numel(shapes.b), 32"}, {"renamed", "first", "numel(shapes.a), 8"},
	} {
		files, questions, err := Paste{Folder: "my-op", Code: code, Answers: map[string]string{entryQuestion: test.answer}}.Files(builtin)
		if err != nil {
			t.Fatal(err)
		}
		if q := questions[0]; q.Value != test.entry || !slices.Equal(q.Choices, []string{"first", "second"}) {
			t.Errorf("%q: the question is %+v", test.answer, q)
		}
		if manifest := string(files["manifest.json"]); !strings.Contains(manifest, `"entry": "`+test.entry) || !strings.Contains(manifest, test.groups) {
			t.Errorf("%q: %s", test.answer, manifest)
		}
	}
}

func TestAPreprocessorsLinesAreNamed(t *testing.T) {
	builtin, _ := library.Load()
	const code = `@group(0) @binding(0) var<storage, read_write> y: array<f32>; @compute @workgroup_size(1) fn main() { y[0] = 1; }`
	for head, refused := range map[string]bool{"  #ifdef INPLACE\n#endif\n": true, "/*\n#ifdef INPLACE\n*/": false} {
		_, _, err := Paste{Folder: "my-op", Code: head + code}.Files(builtin)
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "#ifdef is not WGSL") {
			t.Errorf("%q: %v", head, err)
		}
	}
}
