package plan_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/wgsl"
)

func TestDefinesFollowTheTunables(t *testing.T) {
	r := request(t, `"tunables": {"threads": {"default": 8}}, "steps": [{"shader": "main.wgsl", "groups": [1],
		"defines": {"WG": "threads * 2", "TYPE": "'u32'", "ON": "n > 0", "OFF": "n < 0"}, "bindings": [{"binding": 1, "tensor": "y"}]}]`,
		"#if defined(ON) && !defined(OFF)\n@group(0) @binding(ON) var<storage, read_write> y: array<TYPE, WG>;\n#endif\n")
	r.Tunables = map[string]int{"threads": 32}
	if step := build(t, r).Steps[0]; !strings.Contains(step.Code, "array<u32, 64>") || step.Origin(1) != (wgsl.Origin{File: "own/main.wgsl", Line: 2}) {
		t.Errorf("%s comes from %v", step.Code, step.Origin(1))
	}
}

func TestAnIncludeTakesArguments(t *testing.T) {
	code := build(t, request(t, template("1"), `{{include "bound.wgsl" "sumBound=other" "n = terms"}}`)).Steps[0].Code
	if !strings.Contains(code, "fn other(magnitude: f32, terms: f32)") || strings.Contains(code, "const n ") {
		t.Error(code)
	}
	if _, err := plan.Build(request(t, template("1"), `{{include "bound.wgsl" "a b"}}`)); err == nil || !strings.Contains(err.Error(), "NAME=TEXT") {
		t.Errorf("got %v", err)
	}
}

func TestLoopsUnrollOverTheHarnessConstants(t *testing.T) {
	code := build(t, request(t, template("1"), "fn f() { @unroll for (var i = n - 2; i < x_count; i++) { g(i); } }")).Steps[0].Code
	if strings.Count(code, "g(i)") != 2 {
		t.Error(code)
	}
}

func TestOnlyARealDeclarationHidesAConstant(t *testing.T) {
	for shader, want := range map[string]int{"/*\nconst n = 1;\n*/ const m = n;": 1, "  const n = 1;": 0, "fn f() {\nconst n = 1; }\nconst m = n;": 1} {
		if code := build(t, request(t, template("1"), shader)).Steps[0].Code; strings.Count(code, "const n = 10;") != want {
			t.Error(code)
		}
	}
}
