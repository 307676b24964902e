package suite

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

func TestBuiltinCases(t *testing.T) {
	s := New(builtins, "")
	if s.AddBuiltin(); len(s.Calls) < 67 || len(s.Problems) > 0 {
		t.Errorf("%d cases: %v", len(s.Calls), s.Problems)
	}
	for id, place := range s.places {
		if name, _, _ := strings.Cut(id, "/"); place.File != "cases/"+name+".json" {
			t.Errorf("%s is in %s, where hiding its operator would not find it", id, place.File)
		}
	}
}

func eye(name, input string) string {
	return fmt.Sprintf(`{"name": %q, "inputs": {"input": %s}}`, name, input)
}

const small = `{"dtype": "f32", "shape": [2, 2]}`

func TestWhereTheOperatorComesFrom(t *testing.T) {
	nameless := `{"cases": [` + eye("a", small) + `]}`
	for name, c := range map[string]struct {
		file       File
		flag, want string
	}{
		"the file first": {File{Data: []byte(`{"op": "EyeLike", ` + nameless[1:])}, "MatMulBnb4", ""},
		"then the flag":  {File{Data: []byte(nameless), Folders: []string{"MatMulBnb4"}}, "eyelike", ""},
		"then a folder":  {File{Data: []byte(nameless), Folders: []string{"webgpu", "build", "ai.onnx.EyeLike", "MatMulBnb4"}}, "", ""},
		"then names":     {File{Data: []byte(`{"cases": [` + eye("eye-2x2", small) + `]}`)}, "", "taking it as EyeLike"},
		"a lone input":   {File{Data: []byte(nameless)}, "", "pass --op"},
		"a foreign one":  {File{Data: []byte(nameless), Folders: []string{"ai.onnx.Det"}}, "", `unknown operator "Det"`},
	} {
		s := New(builtins, c.flag)
		s.Add(c.file)
		if got := s.Problems.Error(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") || (len(s.Calls) == 1) != (s.Problems.Err() == nil) {
			t.Errorf("%s: %d cases: %s", name, len(s.Calls), got)
		}
	}
}

func TestOnlyValidJSONWithoutCasesIsPassedOver(t *testing.T) {
	for text, passed := range map[string]bool{`{"name": "a package"}`: true, `[1]`: true, `{"Cases": []}`: false, `{"name": `: false} {
		s := New(builtins, "EyeLike")
		if s.Add(File{Data: []byte(text), Optional: true}); (len(s.Problems) == 0) != passed {
			t.Errorf("%s: %v", text, s.Problems)
		}
	}
}

func TestAnotherKindOfFileGetsOneMessage(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 7, "results": [], "environment": {}}`: "not a case file", `{"op": "EyeLike", "case": [], "cases": []}`: `did you mean "cases"`,
	} {
		if s := read(text); len(s.Problems) != 1 || !strings.Contains(s.Problems.Error(), want) {
			t.Errorf("%s: %v", text, s.Problems)
		}
	}
}

func values(t *casefile.Tensor) []float64 {
	r, all := gen.NewReader(t.DType, t.Count(), t.Data.Elements(t.DType, t.Count(), nil)), make([]float64, t.Count())
	for i := range all {
		all[i] = r.At(i)
	}
	return all
}

func contents(t *testing.T, input string) []float64 {
	t.Helper()
	s := read(`{"op": "EyeLike", "fixtureArrays": {"a/b": [4, 5]}, "cases": [` + eye("a", "{"+input+"}") + `]}`)
	if len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	return values(&s.Calls[0].Case.Inputs[0])
}

func TestData(t *testing.T) {
	for input, want := range map[string]string{
		`"f16", "data": [0.5, "-Infinity", 1e9, 1.0004]`:                                "[0.5 -Inf +Inf 1]",
		`"bool", "data": [true, false, 1, 0]`:                                           "[1 0 1 0]",
		`"i8", "data": {"kind": "values", "values": [-128, 127, 2.0, 0]}`:               "[-128 127 2 0]",
		`"u8", "data": {"kind": "cycle", "values": {"$ref": "#/fixtureArrays/a~1b"}}`:   "[4 5 4 5]",
		`"i32", "data": {"kind": "constant", "value": -3}`:                              "[-3 -3 -3 -3]",
		`"f32", "data": {"kind": "linspace", "start": 3, "end": 0}`:                     "[3 2 1 0]",
		`"f32", "data": {"kind": "fillFloat32", "sinStep": 0, "scale": 2, "offset": 1}`: "[3 3 3 3]",
		`"u32", "dist": "linearMod", "mod": 5, "step": -1`:                              "[0 4 3 2]",
	} {
		if got := fmt.Sprint(contents(t, `"shape": [2, 2], "dtype": `+input)); got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}

func TestGeneratorRanges(t *testing.T) {
	for input, want := range map[string]string{
		`"f32", "dist": "uniform"`:                                           "-1.0 1.0",
		`"f32", "dist": "uniform", "offset": 5, "scale": 2`:                  "3.0 7.0",
		`"f32", "dist": "uniform", "offset": 5, "scale": 2, "signed": false`: "5.0 7.0",
		`"f16", "min": 2, "max": 3`:                                          "2.0 3.0",
		`"f32", "min": 10`:                                                   "10.0 12.0",
		`"u8", "dist": "randint", "min": -5, "max": 999`:                     "0.0 255.0",
		`"i64", "dist": "uniform", "min": -2, "max": 3`:                      "-2.0 3.0",
		`"u8", "dist": "q4pair"`:                                             "0.0 255.0",
	} {
		xs := contents(t, `"shape": [100, 100], "dtype": `+input)
		if got := fmt.Sprintf("%.1f %.1f", slices.Min(xs), slices.Max(xs)); got != want {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}

func TestSelection(t *testing.T) {
	calls := read(`{"op": "EyeLike", "cases": [{"preset": "smoke", "bench": {"primary": true}, ` + eye("a", small)[1:] +
		`, {"preset": "edge", ` + eye("ab", small)[1:] + `, ` + eye("k(+1", small) + `]}`).Calls
	for selection, want := range map[Selection]string{
		{}: "a ab k(+1", {Preset: "all"}: "a ab k(+1", {Preset: "Smoke,edge"}: "a ab", {Primary: true}: "a", {Preset: "model"}: "",
		{Filter: "Like/a"}: "a ab", {Filter: "a$", Preset: "edge"}: "", {Filter: "EyeLike/k(+1"}: "k(+1",
	} {
		selected, err := selection.Apply(calls)
		var names []string
		for _, call := range selected {
			names = append(names, call.Case.Name)
		}
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%+v: got %q, %v", selection, got, err)
		}
	}
	if _, err := (Selection{Filter: "("}).Apply(calls); err == nil {
		t.Error("a broken filter was accepted")
	}
}

// FuzzCaseFile takes any case that is accepted as far as the engine's Go code would.
func FuzzCaseFile(f *testing.F) {
	for _, save := range savings {
		f.Add(save(clean))
	}
	for _, fault := range faults {
		f.Add(changed(fault[0], fault[1]))
	}
	for _, o := range builtins.Operators {
		for n := range 8 {
			c, _ := o.RandomCase(1, n)
			f.Add(string(random.File([]random.Case{c})))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := read(text)
		for _, call := range s.Calls {
			if s.Problems.Err() != nil || call.Origin != op.InGo || call.Case.Unsupported != "" || call.Bytes > 1<<30 || call.Terms > 1<<13 {
				continue
			}
			var sent casefile.Case
			data, err := json.Marshal(call.Case)
			if err != nil || json.Unmarshal(data, &sent) != nil {
				t.Fatalf("the case does not survive JSON: %v: %s", err, data)
			}
			again, faults := builtins.Find(sent.Op).Bind(&sent)
			if again == nil || again.Case.Signature() != call.Case.Signature() {
				t.Fatalf("the engine would see another case: %v: %s", faults, data)
			}
			computeCorners(again)
			if twin := check.OnRandomData(again); twin != nil {
				computeCorners(twin)
			}
		}
	})
}

func computeCorners(call *op.Call) {
	if call.Origin != op.InGo {
		return
	}
	inputs := func(name string) *gen.Reader {
		if t := call.Case.Tensor(name); t != nil {
			return gen.NewReader(t.DType, t.Count(), t.Data.Elements(t.DType, t.Count(), nil))
		}
		return nil
	}
	for _, output := range call.Case.Outputs {
		element := call.Reference(inputs, output.Name)
		if n := output.Count(); n > 0 {
			element(0)
			element(n - 1)
		}
	}
}
