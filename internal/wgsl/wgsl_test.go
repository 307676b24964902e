package wgsl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// words is code without its layout and comments.
func words(code string) string {
	var texts []string
	for c := cursor(syntax.Scan(code)); !c.done(); {
		texts = append(texts, c.take().Text)
	}
	return strings.Join(texts, " ")
}

func TestScan(t *testing.T) {
	const code = "a>>=0x1e+1.5e-3f/* /* b */ c\n*/.5 // d\nπ_2.x 0x1p-24"
	if got, want := words(code), "a >>= 0x1e + 1.5e-3f .5 π_2 . x 0x1p-24"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if tokens := syntax.Scan(code); cursor(tokens).String() != code || tokens[len(tokens)-1].Line != 3 {
		t.Errorf("the tokens are not the text: %v", tokens)
	}
}

func TestParse(t *testing.T) {
	m := Parse(`enable f16, subgroups;
		/* const hidden = 1;
		@group(0) @binding(9) var<storage> gone: u32; */
		  const NEXT: u32 = FIRST + (1 << 1);
		const FIRST = 0;
		@binding(NEXT + 1,) @group(FIRST) var<storage, read_write> y: array<vec4<f32>>;
		@group(1u) @binding(0x2) var<uniform> p: P;
		@group(0) @binding(0) var<storage> x: array<f32>;
		@id(NEXT) override a: u32; override b = 1;
		struct P { x: u32 };
		fn helper(x: u32) -> u32 { const local = 1; return p.x; }
		@compute @workgroup_size(1) fn main() { let x = helper(1); y[0] = vec4f(); }`)
	want := []Buffer{{"y", 0, 3, false, true}, {"p", 1, 2, true, false}, {"x", 0, 0, false, false}}
	if !slices.Equal(m.Buffers, want) || !slices.Equal(m.UsedBy("main"), want[:2]) {
		t.Errorf("got the buffers %v, of which main uses %v", m.Buffers, m.UsedBy("main"))
	}
	if got := slices.Concat(m.Enables, m.Overrides, m.Entries); !slices.Equal(got, []string{"f16", "subgroups", "2", "b", "main"}) {
		t.Errorf("got %v", got)
	}
	if !m.Declares("NEXT") || m.Declares("hidden") || m.Declares("local") {
		t.Error("only what is at the top level is declared")
	}
}

func TestParseGoesOnAfterMistakes(t *testing.T) {
	m := Parse(`const a = ; const b = 1
		@group(0) @binding(b) var<storage> x: array<f32>;
		fn broken() { let = ; if (x {
		fn whole() { _ = x[0] + i.n + textureLoad(image, 0); }
		var<immediate> i: vec3u; @group(0) @binding(2) var image: texture_1d<f32>;
		@compute @workgroup_size(1) fn main() { whole(); }`)
	if got := fmt.Sprint(m.UsedBy("main"), m.Handles("main"), m.Immediate("main")); got != "[{x 0 1 false false}] [{image texture_1d<f32>}]i" {
		t.Error(got)
	}
}

func TestLayout(t *testing.T) {
	m := Parse("struct P { n: u32, k: vec3f, h: vec2h, @align(8) last: i32 } var<uniform> p: P;")
	want := "[{p.n u32} { bool} { bool} { bool} {p.k[0] f32} {p.k[1] f32} {p.k[2] f32} {p.h[0] f16} {p.last i32}]"
	if got := fmt.Sprint(m.Layout("p")); got != want {
		t.Errorf("got %s", got)
	}
}

func unrolled(body string) (Source, error) {
	given := formula.Scope{"n": formula.Num(2), "biased": formula.Bool(false), "dims": formula.Ints([]int{1, 3})}
	return Unroll(File("k.wgsl", "const twice = 2 * n;\nfn f(size: u32) {"+body+"}"), given)
}

func TestUnroll(t *testing.T) {
	for body, want := range map[string]string{
		"@unroll for (var i = 0u; i < n; i++) { a(i); }":                       "{ const i = 0u; a(i); } { const i = 1u; a(i); }",
		"@unroll for (var i = twice; i > 1; i /= 2) {}":                        "{ const i = 4i; } { const i = 2i; }",
		"@unroll for (var i: u32 = 1; i < dims[1]; i = i + 5) {}":              "{ const i = 1u; }",
		"@unroll for (var i = 0; i < min(n, 0); i++) { a(); } b();":            "b();",
		"const n = 1u; @unroll for (var i = 0; i < n; i++) {}":                 "const n = 1u; { const i = 0i; }",
		"@fold if (biased && absent_count > 0) { a(); } @fold if (n) { b(); }": "{ b(); }",
		"const n = 1; @unroll for (var i = 0; i < n; i++) {}":                  "const n = 1; { const i = 0i; }",
		"{ let n = 1; } @unroll for (var i = 1; i < n; i++) {}":                "{ let n = 1; } { const i = 1i; }",
		"@unroll for (var i = 1; i < n; i++) { loop { break; } }":              "{ const i = 1i; loop { break; } }",
		"if (biased) { a(); } @fold if (biased) { a(); } else { b(); }":        "if (biased) { a(); } { b(); }",
		"@unroll for (var i = 0u; i < n; i++) { const end = i * 2; @unroll for (var j = 1u; j < end; j++) { a(j); } }": `
			{ const i = 0u; const end = i * 2; } { const i = 1u; const end = i * 2; { const j = 1u; a(j); } }`,
		"@unroll for (var i = 0u; i < n; i++) { if (i > 0 && a[i - 1].x > 0) { a(); } else if (size > 1) { b(); } else if i == 0 { c(); } else { d(); } }": `
			{ const i = 0u; if (size > 1) { b(); } else { c(); } }
			{ const i = 1u; if (i > 0 && a[i - 1].x > 0) { a(); } else if (size > 1) { b(); } else { d(); } }`,
	} {
		s, err := unrolled(body)
		if want = words("const twice = 2 * n; fn f(size: u32) {" + want + "}"); err != nil || words(s.Code) != want {
			t.Errorf("%s\ngives %s, error %v\nwant  %s", body, words(s.Code), err, want)
		}
	}
}

// Each condition is true in WGSL, so unrolling must keep the branch or leave the choice to the compiler.
func TestUnrollKeepsMeaning(t *testing.T) {
	const loop = "fn max(a: u32, b: u32) -> u32 { return 7u; } fn f() { @unroll for (var k = 3u; k < 4; k++) { if (%s) { kept(); } } }"
	for _, condition := range []string{
		"f32(k + 16777214u) == 16777216.0", "!(f32(k) * 0.1f > 0.3f)", "max(k, 1u) == 7u", "k - 4 == 0xffffffff",
		"i32(k) / -2 == -1", "f16(k) + 2048h == 2052h", "dot(vec2(k), vec2u(1, 2)) == 9", "bitcast<i32>(k << 30) < 0",
	} {
		s, err := Unroll(File("k.wgsl", fmt.Sprintf(loop, condition)), nil)
		if err != nil || !strings.Contains(s.Code, "kept") || strings.Contains(s.Code, "if") != strings.Contains(condition, "max") {
			t.Errorf("%s: got %s, error %v", condition, s.Code, err)
		}
	}
}

func TestUnrollKeepsLines(t *testing.T) {
	s, _ := unrolled("\n@unroll for (var i = 0; i < 3; i++) {\n  a();\n}\nb();\n")
	for i, line := range slices.Collect(strings.Lines(s.Code)) {
		if want, ok := map[string]int{"a();": 4, "b();": 6}[strings.TrimSpace(line)]; ok && s.Origins[i].Line != want {
			t.Errorf("%q comes from line %d, not %d", line, s.Origins[i].Line, want)
		}
	}
	if strings.Count(s.Code, "  a();\n") != 3 {
		t.Error(s.Code)
	}
}

func TestUnrollMistakes(t *testing.T) {
	for body, want := range map[string]string{
		"@unroll for (var i = 0u; i < size; i++) {}":                                                           "k.wgsl:2: @unroll needs an integer counter with constant bounds",
		"let n = 1; @unroll for (var i = 0; i < n; i++) {}":                                                    "constant bounds",
		"for (var n = 0; n < 2; n++) { @unroll for (var i = 0; i < n; i++) {} }":                               "constant bounds",
		"@unroll for (var i = 0; i < 1 / 0; i++) {}":                                                           "constant bounds",
		"@unroll for (var i = 3u; i >= 0; i--) {}":                                                             "limit of 65536 turns",
		"@unroll for (var i = 0; i < n; i++) {\nif (size > 0) { break; } }":                                    "k.wgsl:3: an unrolled loop cannot break",
		"@unroll for (var i = 0; i < 60000; i++) { if (false) {" + strings.Repeat("a = a + 1;", 20000) + "} }": "limit of 64 million tokens",
		"@fold if (true) {}" + strings.Repeat("{", 100000):                                                     "blocks nest deeper than 256",
		"@unroll while (true) {}":                                                                              "must be followed by a loop",
		"@fold if (size > 0) {}":                                                                               "(size > 0) is not one",
	} {
		if _, err := unrolled(body); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100s: got %v, want %s", body, err, want)
		}
	}
}

func preprocessed(code string) (Source, error) {
	files := map[string]string{
		"part": "#define FROM_PART 7\npart WG", "self": `#include "self"`, "bad": "\n#endif",
		"fan": strings.Repeat("#include \"part\"\n", 100), "large": "// " + strings.Repeat("x", 1<<20),
	}
	return Preprocess(File("k.wgsl", code), map[string]string{"WG": "64", "FLAG": "1"}, func(_, name string) (Source, error) {
		if files[name] == "" {
			return Source{}, errors.New("cannot read " + name)
		}
		return File(name, files[name]), nil
	})
}

func TestPreprocess(t *testing.T) {
	for code, want := range map[string]string{
		"#define A B + WG // why\n#define B A\nA WG_2 1WG":                                        "A + 64 WG_2 1WG",
		"#define A 1 + \\\n  2\r\nA\n#undef A\nA":                                                 "1 + 2 A",
		"#ifdef FLAG\na\n#else\nb\n#endif\n  #  ifndef FLAG\nc\n#endif":                           "a",
		"#if defined(X) || WG < 64\na\n#elif defined FLAG && !Y\nb\n#elif 1\nc\n#else\nd\n#endif": "b",
		"#if 0\n#if 1/0\n#oops\n#else\na\n#endif\n#include \"gone\"\n#endif\nb":                   "b",
		"#include \"part\" // note\nFROM_PART":                                                    "part 64 7",
		"/*\n#error in a comment\n*/ a":                                                           "a",
	} {
		if s, err := preprocessed(code); err != nil || words(s.Code) != words(want) {
			t.Errorf("%q gives %q, error %v; want %q", code, s.Code, err, want)
		}
	}
	s, _ := preprocessed("#if 0\na\n#endif\n#include \"part\"\nb")
	if want := []Origin{{"part", 2}, {"k.wgsl", 5}}; !slices.Equal(s.Origins, want) {
		t.Errorf("the lines come from %v, not %v", s.Origins, want)
	}
}

func TestPreprocessMistakes(t *testing.T) {
	bomb := "#define A0 x x\n"
	for c := 'A'; c < 'Z'; c++ {
		bomb += strings.NewReplacer("@", string(c+1), "?", string(c)).Replace("#define @0 ?0 ?0 ?0\n")
	}
	for code, want := range map[string]string{
		"\n#if 1\n":                                 "k.wgsl:2: this conditional has no #endif",
		"#if 1\n#else\n#elif 1":                     "k.wgsl:3: #elif after #else",
		`#include "bad"`:                            "bad:2: #endif without #if",
		`#include "gone"`:                           "k.wgsl:1: cannot read gone",
		`#include "self"`:                           "self:1: includes nest deeper",
		"#if WG +\n#endif":                          "cannot work out",
		"#define F(x) x":                            "has parameters",
		"#pragma once":                              "unknown directive #pragma",
		"#error no such type":                       "k.wgsl:1: #error no such type",
		strings.Repeat("#include \"fan\"\n", 100):   "at most 4096 times",
		strings.Repeat("#include \"large\"\n", 100): "limit of 4 MiB",
		bomb + "Z0":                                 "limit of 4 MiB",
	} {
		if _, err := preprocessed(code); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.100q: got %v, want %s", code, err, want)
		}
	}
}

func FuzzRewriting(f *testing.F) {
	f.Add("#if A\n#endif\nfn f() { @unroll for (var i = 0; i < 2; i++) { if (i > 0) {} else {} } }")
	f.Fuzz(func(t *testing.T, code string) {
		s, err := preprocessed(code)
		if err == nil {
			s, err = Unroll(s, nil)
		}
		if Parse(code); err == nil && len(s.Origins) < strings.Count(s.Code, "\n") {
			t.Errorf("%d origins for %q", len(s.Origins), s.Code)
		}
	})
}
