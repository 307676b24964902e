package random_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
)

func drawCalls(t *testing.T, lib *library.Library, o *library.Operator, count int) []*op.Call {
	t.Helper()
	cases := make([]random.Case, count)
	for n := range cases {
		draw := o.Finish
		if n >= 100 { // fitting values to their range takes most of the time
			draw = o.Sketch
		}
		var err error
		if cases[n], err = draw(random.NewDrawer(o.Name, 1, n)); err != nil {
			t.Fatal(err)
		}
	}
	s := suite.New(lib, "")
	s.Add(suite.File{Name: "drawn", Data: random.File(cases)})
	if len(s.Problems) > 0 || len(s.Calls) != count {
		t.Fatalf("%d of %d cases are valid:\n%v", len(s.Calls), count, s.Problems)
	}
	return s.Calls
}

func TestCasesAreValidAndVaried(t *testing.T) {
	withInt8 := device.Baseline()
	withInt8.Features = []string{device.Int8}
	const count = 1000
	lib, _ := library.Load()
	for i, o := range lib.Operators {
		if testing.Short() && i%5 != 0 {
			continue
		}
		t.Run(o.Name, func(t *testing.T) {
			large, empty := 0, 0
			inputs, attrs, runnable := map[string]int{}, map[string]map[string]bool{}, map[string]int{}
			for _, call := range drawCalls(t, lib, o, count) {
				if !check.Small(call) {
					large++
				}
				if call.Case.Outputs[0].Count() == 0 {
					empty++
				}
				if call.Bytes > 32<<20 || call.Flops > 1e9 {
					t.Errorf("%s is too much for a software adapter", call.Case.Signature())
				}
				for _, in := range call.Case.Inputs {
					inputs[in.Name]++
				}
				for name, value := range call.Case.Attrs {
					if attrs[name] == nil {
						attrs[name] = map[string]bool{}
					}
					attrs[name][value.String()] = true
				}
				for _, v := range o.Variants {
					if _, err := plan.Choose(plan.Request{Call: call, Variant: v, Device: withInt8}); err == nil {
						runnable[v.Name]++
					}
				}
			}
			// A fused operator has no float64 reference to be too large for, and its tensors and attributes depend on its form.
			fused := o.Fusion != nil
			if !fused && (large < count/20 || large > count/4 || empty < count/100) {
				t.Errorf("%d large and %d empty cases of %d", large, empty, count)
			}
			for _, p := range o.Inputs {
				skippedWithout := o.Name == "MultiHeadAttention" && (p.Name == "key" || p.Name == "value")
				if n := inputs[p.Name]; n == 0 && !p.Unsupported && !p.Numbered || p.Optional && !fused && !skippedWithout && n == count {
					t.Errorf("%d of %d cases have %s", n, count, p.Name)
				}
			}
			for _, a := range o.Attrs {
				if len(attrs[a.Name]) < 2 && a.Only == nil && a.Name != "ndim" && (!fused || !a.Optional) {
					t.Errorf("%s takes only the values %v", a.Name, attrs[a.Name])
				}
			}
			t.Logf("cases that each variant can run: %v", runnable)
			for _, v := range o.Variants {
				if len(v.Features) == 0 && runnable[v.Name] < count/100 {
					t.Errorf("%s can run only %d of %d cases", v.Name, runnable[v.Name], count)
				}
			}
		})
	}
}

func TestACaseDependsOnItsSeedAndNumber(t *testing.T) {
	lib, _ := library.Load()
	text := func(seed uint64, n int) []byte {
		c, _ := lib.Operators[0].RandomCase(seed, n)
		c.Name = ""
		return random.File([]random.Case{c})
	}
	if first := text(7, 3); !bytes.Equal(first, text(7, 3)) || bytes.Equal(first, text(8, 3)) || bytes.Equal(first, text(7, 4)) {
		t.Errorf("seed 7, case 3 must repeat, and differ from its neighbours:\n%s", first)
	}
}

func declare(t *testing.T, random string) (*library.Library, *library.Operator) {
	t.Helper()
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{
		"plain.wgsl": {},
		"manifest.json": {Data: []byte(`{"op": "Scale", "define": {
			"inputs": {"x": {}, "bias": {"optional": true}}, "attrs": {"by": {"default": 1}},
			"checks": [{"that": "dim(shapes.x, 0) % 2 == 1", "else": "x needs an odd number of rows"}],
			"outputs": {"y": {"dtype": "dtypes.x", "shape": "shapes.x"}}` + random + `},
			"variants": [{"name": "plain", "steps": [{"shader": "plain.wgsl", "writes": ["y"], "groups": [1]}]}]}`)},
	}})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return lib, lib.Find("Scale")
}

func TestDeclaredOperator(t *testing.T) {
	lib, o := declare(t, `, "random": {
		"vars": {"rows": {"min": 3, "max": 200}, "type": {"choices": ["float32", "float16"]}, "biased": {"max": 1}},
		"attrs": {"by": "rows * 2"},
		"inputs": {"x": {"dtype": "type", "shape": ["rows", 4]}, "bias": {"dtype": "type", "shape": [4], "when": "biased"}}}`)
	seen, biased := map[int]bool{}, 0
	for _, call := range drawCalls(t, lib, o, 300) {
		rows := call.Case.Inputs[0].Shape[0]
		if seen[rows] = true; rows < 3 || rows > 200 || call.Case.Attrs["by"].Num != float64(2*rows) {
			t.Errorf("drew %s", call.Case.Signature())
		}
		biased += len(call.Case.Inputs) - 1
	}
	if !seen[3] || !seen[31] || !seen[33] || biased == 0 || biased == 300 {
		t.Errorf("drew the rows %v, and a bias %d times", seen, biased)
	}
}

func TestDeclaredMistakes(t *testing.T) {
	for random, want := range map[string]string{
		``: `has no "random"`,
		`, "random": {"inputs": {"x": {"dtype": "float32", "shape": ["rows"]}}}`: `input x: unknown name "rows"`,
		`, "random": {"inputs": {"x": {"dtype": "float32", "shape": [2]}}}`:      "no valid case in 1000 tries: x needs an odd number of rows",
	} {
		_, o := declare(t, random)
		if _, err := o.RandomCase(1, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
