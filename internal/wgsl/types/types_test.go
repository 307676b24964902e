package types

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// Each line of the file that has "// ERROR" is put among the others alone, and must be refused with that text.
func TestMistakes(t *testing.T) {
	data, err := os.ReadFile("testdata/mistakes.wgsl")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(string(data), "\n")
	for kept := -1; kept < len(lines); kept++ {
		code, want := "", ""
		for i, line := range lines {
			if _, message, isMistake := strings.Cut(line, "// ERROR "); isMistake && i == kept {
				want = message
			} else if isMistake {
				line = ""
			}
			code += line + "\n"
		}
		_, err := Check(code, "", nil)
		got, _ := errors.AsType[*syntax.Error](err)
		if want == "" && err != nil || want != "" && (got == nil || got.Line != kept+1 || !strings.Contains(got.Message, want)) {
			t.Errorf("with line %d: got %v, want %q", kept+1, err, want)
		}
	}
}

// The figures are those of the examples in the specification's section on memory layout.
func TestLayout(t *testing.T) {
	c := NewChecker(syntax.Parse(`enable f16;
		struct A { u: f32, v: f32, w: vec2f, x: f32 }
		struct B { a: vec2f, b: vec3f, c: f32, d: f32, e: A, f: vec3f, g: array<A, 3>, h: i32 }
		struct C { a: f16, @align(16) @size(20) b: vec3h, c: mat3x3h, d: array<vec3u> }`), Config{})
	for name, want := range map[string]string{"A": "24 8 [0 4 8 16]", "B": "160 16 [0 16 28 32 40 64 80 152]", "C": "80 16 [0 16 40 64]"} {
		s, err := c.TypeOf(&syntax.Variable{Type: &syntax.Ident{Name: name}})
		if err != nil {
			t.Fatal(err)
		}
		var offsets []int
		for _, f := range s.Fields {
			offsets = append(offsets, f.Offset)
		}
		if got := fmt.Sprint(s.Size, s.Align, offsets); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	chain := "const c0 = 1;"
	for i := range 1000 {
		chain += fmt.Sprintf("const c%d = c%d;", i+1, i)
	}
	for body, want := range map[string]string{
		"_ = " + strings.Repeat("(", 1e5):                   "nest deeper than 1024",
		"_ = 1" + strings.Repeat(" + 1", 1e5) + ";":         "nest deeper than 1024",
		strings.Repeat("{", 1e5):                            "nest deeper than 1024",
		"_ = c1000;":                                        "over 256 deep",
		"_ = array<array<f32, 1000>, 1000>();":              "over 65536 scalars",
		"var a: array<array<f32, 100000>, 100000>;":         "must be an integer from 1 to",
		strings.Repeat("_ = array<f32, 65536>()[0];", 1<<9): "scalars",
	} {
		if _, err := Check(chain+"@compute @workgroup_size(1) fn main() {"+body+"}", "", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", body, err, want)
		}
	}
}

func FuzzCheck(f *testing.F) {
	data, _ := os.ReadFile("testdata/mistakes.wgsl")
	lines := strings.Split(string(data), "\n")
	var valid []string
	for _, line := range lines {
		if !strings.Contains(line, "ERROR") {
			valid = append(valid, line)
		}
	}
	f.Add(strings.Join(valid, "\n"))
	f.Fuzz(func(t *testing.T, code string) {
		_, err := Check(code, "", nil)
		if mistake, is := errors.AsType[*syntax.Error](err); is && mistake.Line > strings.Count(code, "\n")+1 {
			t.Errorf("%v lies beyond the text", err)
		}
	})
}
