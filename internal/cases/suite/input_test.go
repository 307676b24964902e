package suite

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/text/jsondoc"
)

var builtins, _ = library.Load()

func read(text string) *Suite {
	s := New(builtins, "")
	s.Add(File{Name: "f.json", Data: []byte(text)})
	return s
}

const clean = `{
  "op": "MatMulBnb4",
  "cases": [
    {
      "name": "café",
      "preset": "smoke",
      "attrs": { "K": 2048, "N": 1, "block_size": 256, "quant_type": 1 },
      "inputs": {
        "aT": { "dtype": "float32", "shape": [1, 2048], "dist": "normal", "seed": 7, "scale": 0.5 },
        "bT": { "dtype": "uint8", "shape": [1024], "dist": "linearMod", "mod": 256 },
        "absmaxT": { "dtype": "float32", "shape": [8], "data": [1, 2, 3, 4, 5, 6, 7, "NaN"] }
      },
      "bench": { "metrics": [{ "type": "gflops", "value": "2 * attrs.K" }] }
    }
  ]
}`

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

func utf16(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func barred(text string) string { return "| " + strings.ReplaceAll(text, "\n", " |\n| ") + " |\n" }

// savings are the ways in which a file reaches us. None moves a line.
var savings = map[string]func(string) string{
	"a byte order mark":      func(text string) string { return "\ufeff" + text },
	"UTF-16 from PowerShell": utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16, big-endian":     utf16(unicode.BigEndian, unicode.UseBOM),
	"CRLF":                   replacing("\n", "\r\n"),
	"CR":                     replacing("\n", "\r"),
	"no-break spaces":        replacing("  ", "\u00a0\u00a0"),
	"comments":               func(text string) string { return "/* [ */" + replacing(",\n", `, // it's "so`+"\n")(text) + " // end" },
	"comments with #":        replacing(",\n", ", # a { note\n"),
	"trailing commas":        replacing(" }", ", }", "]", ",]"),
	"bars":                   barred,
	"floats for integers":    replacing("2048", "2048.0", "256", "2.56e2", `"seed": 7`, `"seed": 7.0`),
	"quoted attributes":      replacing(`"K": 2048`, `"K": "2048"`),
	"Python's NaN":           replacing(`"NaN"`, "NaN"),
	"short types":            replacing("float32", "f32", "uint8", "u8"),
	"other types":            replacing("float32", "FP32", "uint8", "UInt8"),
	"other spellings":        replacing("float32", "Float32", "linearMod", "linear_mod", "smoke", "Smoke", "MatMulBnb4", "com.microsoft.matmulbnb4"),
	"ONNX's names":           replacing(`"aT"`, `"A"`, `"bT"`, `"B"`, `"absmaxT"`, `"absmax"`),
	"nulls":                  replacing(`"preset"`, `"outputs": null, "tunables": null, "preset"`),
}

func meaning(t *testing.T, text string) string {
	t.Helper()
	s := read(text)
	if len(s.Problems) > 0 || len(s.Calls) != 1 {
		t.Fatalf("%d cases: %v", len(s.Calls), s.Problems)
	}
	data, _ := json.Marshal(s.Calls[0].Case)
	return string(data)
}

func TestInputAsPeopleSaveIt(t *testing.T) {
	want := meaning(t, clean)
	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			if got := meaning(t, save(clean)); got != want || save(clean) == clean {
				t.Errorf("got %s\nwant %s", got, want)
			}
			if ps := read(save(changed(`"normal"`, `"gauss"`))).Problems; len(ps) != 1 || ps[0].Line != 9 {
				t.Errorf("a fault on line 9 gave %v", ps)
			}
		})
	}
	for name, text := range map[string]string{
		"a fence":          "```json\n" + clean + "\n```\n",
		"a fence in prose": "Here are the cases:\n\n```\n" + clean + "\n```\nThat's all.",
		"a table":          strings.Replace(barred(clean), "\n", "\n| --- |\n", 1),
		"all at once":      savings["UTF-16 from PowerShell"]("```\n" + barred(savings["trailing commas"](clean)) + "```"),
	} {
		t.Run(name, func(t *testing.T) {
			if got := meaning(t, text); got != want {
				t.Errorf("got %s\nwant %s", got, want)
			}
		})
	}
}

// faults gives, for a change to the clean file, the start of its one message.
var faults = [][3]string{
	{`"smoke",`, `"smoke"`, `f.json:7: broken JSON at column 7`},
	{"  ]\n}", "", `f.json:15: broken JSON`},
	{`"op"`, `"format": 2, "op"`, `f.json:2: format: format 2 is unknown`},
	{`MatMulBnb4`, `MatMulBnb`, `f.json:2: op: unknown operator "MatMulBnb" (--kernels DIR can define more); did you mean "MatMulBnb4"?`},
	{`"café"`, `"a\u001b[2J"`, `f.json:5: cases[0].name: "a\x1b[2J" has a control character`},
	{`"name": "café",`, ``, `f.json:4: cases[0].name: missing`},
	{`"preset"`, `"atrs": {}, "preset"`, `f.json:6: case "café": atrs: unknown key; did you mean "attrs"?`},
	{`"N": 1,`, `"N": 1, "N": 2,`, `f.json:7: case "café": attrs.N: this key appears twice`},
	{`"N": 1,`, `"N": 1, "transb": 0,`, `f.json:7: case "café": attrs.transb: MatMulBnb4 has no such attribute; did you mean "transB"?`},
	{`"scale"`, `"scael"`, `f.json:9: case "café": inputs.aT.scael: unknown key; did you mean "scale"?`},
	{`"uint8"`, `"unit8"`, `f.json:10: case "café": inputs.bT.dtype: unknown type "unit8"; did you mean`},
	{`"normal"`, `"norml"`, `f.json:9: case "café": inputs.aT.dist: unknown generator "norml"; did you mean "normal"?`},
	{`[1, 2048]`, `[1, 2047]`, `f.json:9: case "café": inputs.aT.shape: must end in 2048`},
	{`[1, 2048]`, `[-1, 2048]`, `f.json:9: case "café": inputs.aT.shape: [-1, 2048] has a negative size`},
	{`[1, 2048]`, `[1.5, 2048]`, `f.json:9: case "café": inputs.aT.shape: 1.5 is not a whole number`},
	{`[1, 2048]`, `[4294967296, 4294967296, 2048]`, `f.json:9: case "café": inputs.aT.shape: [4294967296, 4294967296, 2048] has too many elements`},
	{`"scale": 0.5`, `"scale": NaN`, `f.json:9: case "café": inputs.aT.scale: expected a finite number`},
	{`"seed": 7`, `"seed": 7, "seed": 8`, `f.json:9: case "café": inputs.aT.seed: this key appears twice`},
	{`"mod": 256`, `"mod": 0`, `f.json:10: case "café": inputs.bT.mod: must be at least 1`},
	{`"dist": "linearMod", "mod": 256`, `"min": 3, "max": 2`, `f.json:10: case "café": inputs.bT: min 3 is greater than max 2`},
	{`"dist": "linearMod", "mod": 256`, `"dist": "constant", "value": 256`, `f.json:10: case "café": inputs.bT.value: 256 is not a value of type uint8`},
	{`6, 7, `, ``, `f.json:11: case "café": inputs.absmaxT.data: has 6 values, but shape [8] needs 8`},
	{`6, 7, `, `[6], 7, `, `f.json:11: case "café": inputs.absmaxT.data[5]: expected a number; data is one flat list`},
	{`[1, 2, 3, 4, 5, 6, 7, "NaN"]`, `7`, `f.json:11: case "café": inputs.absmaxT.data: expected a list, found 7`},
	{`[1, 2, 3, 4, 5, 6, 7, "NaN"]`, `{"$ref": "#/fixtureArrays/x"}`, `f.json:11: case "café": inputs.absmaxT.data.$ref: "#/fixtureArrays/x" is not one of`},
	{`"data"`, `"dist": "normal", "data"`, `f.json:11: case "café": inputs.absmaxT: has both "data" and a "dist"`},
	{`2 * attrs.K`, `2 *`, `f.json:13: case "café": bench.metrics[0].value: bad expression "2 *"`},
	{`attrs.K`, `attrs.k`, `f.json:13: case "café": bench.metrics[0].value: bad expression "2 * attrs.k": in attrs: unknown name "k"; did you mean "K"?`},
	{`2 * attrs.K`, `-1`, `f.json:13: case "café": bench.metrics[0].value: bad expression "-1": -1 is negative`},
}

func TestAFaultNamesItsPlaceAndCause(t *testing.T) {
	for _, f := range faults {
		if ps := read(changed(f[0], f[1])).Problems; len(ps) != 1 || ps[0].Warning || !strings.HasPrefix(ps[0].String(), f[2]) {
			t.Errorf("with %s:\n got %v\nwant %s", f[1], ps, f[2])
		}
	}
}

func TestAllProblemsAtOnce(t *testing.T) {
	one := regexp.MustCompile(`(?s)\n    \{.*\n    \}`).FindString(clean)
	cases := []string{one, one, replacing("café", "b", "uint8", "byte", "normal", "bell")(one), replacing("café", "c", "[1024]", "[3]", "[1, 2048]", "[]")(one)}
	s := read(strings.Replace(clean, one, strings.Join(cases, ","), 1))
	var lines []int
	for _, p := range s.Problems {
		lines = append(lines, p.Line)
	}
	if fmt.Sprint(lines) != "[16 31 32 42 43]" || !strings.Contains(s.Problems[0].Message, "duplicate name: f.json:4") || len(s.Calls) != 1 {
		t.Errorf("%d cases, and\n%v", len(s.Calls), s.Problems)
	}
}

func TestWhatChangesNothingGetsAWarning(t *testing.T) {
	for _, w := range [][3]string{
		{`"preset"`, `"prest"`, `prest: unknown key, ignored; did you mean "preset"?`},
		{`"smoke"`, `"smok"`, `did you mean "smoke"?`},
		{`"preset"`, `"tunables": {"nobodys": 1}, "preset"`, `tunables.nobodys: no variant of MatMulBnb4 has this tunable`},
		{`"seed": 7`, `"min": 0`, `inputs.aT.min: has no effect on normal contents`},
		{`"dist": "linearMod", `, ``, `inputs.bT.mod: has no effect on random contents of type uint8`},
		{`"dist": "normal", "seed": 7, "scale": 0.5`, `"data": {"kind": "constant", "value": 1, "scale": 2}`, `data.scale: has no effect on constant data`},
		{`"op": "MatMulBnb4",`, ``, `taking it as MatMulBnb4`},
	} {
		if s := read(changed(w[0], w[1])); len(s.Calls) != 1 || len(s.Problems) != 1 || s.Problems.Err() != nil || !strings.Contains(s.Problems.Error(), w[2]) {
			t.Errorf("with %s:\n got %v\nwant %s", w[1], s.Problems, w[2])
		}
	}
}

func pastLimits() map[string]string {
	var names strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&names, `"a%d": 1, `, i)
	}
	return map[string]string{
		"larger than the limit of 64 MiB":       clean + strings.Repeat(" ", jsondoc.MaxBytes),
		"nest deeper than the limit of 64":      strings.Repeat("[", 1e6),
		"more than the limit of 8000000 values": changed("6, 7, ", strings.Repeat("0,", jsondoc.MaxValues)),
		"the rank is 17; the limit is 16":       changed("[1, 2048]", "["+strings.Repeat("1, ", 16)+"2048]"),
		"too many elements; the limit is 2^40":  changed("[1024]", "[1e13]"),
		"the limit is 4096":                     changed("2 * ", strings.Repeat("2 * ", 1e5)),
		"has 100004 entries; the limit is 256":  changed(`"K"`, names.String()+`"K"`),
	}
}

func TestLimits(t *testing.T) {
	for want, text := range pastLimits() {
		if err := read(text).Problems.Err(); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
			t.Errorf("got %.300v, want %s", err, want)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for want, text := range pastLimits() {
		b.Run(want, func(b *testing.B) {
			for b.Loop() {
				read(text)
			}
		})
	}
}

// BenchmarkManyCases shows that the time for each case does not grow with their number.
func BenchmarkManyCases(b *testing.B) {
	one := regexp.MustCompile(`(?s)\n    \{.*\n    \}`).FindString(clean)
	for _, n := range []int{100, 1000, 10_000} {
		cases := make([]string, n)
		for i := range cases {
			cases[i] = strings.Replace(one, "café", fmt.Sprint(i), 1)
		}
		text := strings.Replace(clean, one, strings.Join(cases, ","), 1)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if s := read(text); len(s.Calls) != n {
					b.Fatal(s.Problems)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/case")
		})
	}
}
