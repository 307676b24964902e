package tune

import (
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

const testManifest = `{"op": "EyeLike", "variants": [{
	"name": "grid", "requires": "a * b <= 32",
	"tunables": {"a": {"default": 1, "candidates": [1, 2, 4, 8]}, "b": {"default": 1, "candidates": [1, 2, 4, 8]}},
	"steps": [{"shader": "grid.wgsl", "writes": ["output"], "groups": [1]}]}]}`

// newSearch tunes a and b against a made-up device, on which a time of 0 is a wrong kernel.
func newSearch(t *testing.T, caseFields string, time func(a, b int, quick bool) float64) *Search {
	t.Helper()
	lib, problems := library.Load(library.Folder{Dir: "test", Files: fstest.MapFS{
		"manifest.json": {Data: []byte(testManifest)}, "grid.wgsl": {Data: []byte("{{.a}} {{.b}}")},
	}})
	s := suite.New(lib, "EyeLike")
	s.Add(suite.File{Name: "c.json", Data: []byte(`{"cases": [{` + caseFields + `"name": "c", "inputs": {"input": {"dtype": "f32", "shape": [2, 2]}}}]}`)})
	if err := append(problems, s.Problems...).Err(); err != nil {
		t.Fatal(err)
	}
	v, _ := lib.Find("EyeLike").Variant("grid")
	return &Search{
		Starts: []plan.Request{{Call: s.Calls[0], Variant: v, Device: device.Baseline()}},
		Spent:  func() bool { return false },
		Try: func(plans []*plan.Plan, quick bool) (entries []result.Entry, _ error) {
			for _, p := range plans {
				us := time(p.Tunables["a"], p.Tunables["b"], quick)
				e := result.Entry{Status: result.Pass, Plan: p, MedianUs: us, LowUs: 0.99 * us, HighUs: 1.01 * us}
				if us == 0 {
					e.Status = result.Fail
				}
				entries = append(entries, e)
			}
			return entries, nil
		},
	}
}

// at gives one point its own time, and every other 100.
func at(a, b int, quickUs, us float64) func(int, int, bool) float64 {
	return func(x, y int, quick bool) float64 {
		switch {
		case x != a || y != b:
			return 100
		case quick:
			return quickUs
		}
		return us
	}
}

func TestSearch(t *testing.T) {
	for _, c := range []struct {
		name, caseFields string
		time             func(a, b int, quick bool) float64
		want             string
		tried, rejected  int
	}{
		{"finds a lone best two steps away", "", at(4, 8, 50, 50), "a=4 b=8", 15, 0},
		{"keeps the default against a gain within noise", "", at(2, 1, 97.5, 97.5), "a=1 b=1", 15, 0},
		{"keeps the default against a lucky quick time", "", at(2, 1, 50, 101), "a=1 b=1", 15, 0},
		{"never chooses a wrong kernel", "", at(2, 1, 0, 0), "a=1 b=1", 15, 1},
		{"drops a finalist that goes wrong", "", at(2, 1, 50, 0), "a=1 b=1", 15, 1},
		{"replaces a wrong default", "", at(1, 1, 0, 0), "a=2 b=1", 15, 1},
		{"never forgives a default that was wrong once", "", at(1, 1, 0, 50), "a=2 b=1", 15, 1},
		{"takes candidates from the case file", `"tunableSpace": {"A": [3]},`, at(3, 2, 50, 50), "a=3 b=2", 19, 0},
		{"leaves a pinned tunable alone", `"tunables": {"a": 2},`, at(4, 8, 50, 50), "a=2 b=1", 4, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := newSearch(t, c.caseFields, c.time).Run()
			if err != nil {
				t.Fatal(err)
			}
			got := plan.TunableText(out.Best.Plan.Tunables)
			if got != c.want || out.Tried != c.tried || len(out.Rejected) != c.rejected || !out.Exhausted {
				t.Errorf("chose %s of %d, rejected %d, exhausted %v; want %s of %d, rejected %d",
					got, out.Tried, len(out.Rejected), out.Exhausted, c.want, c.tried, c.rejected)
			}
		})
	}
}

func TestShortBudgetGoesDownhill(t *testing.T) {
	s := newSearch(t, "", func(a, b int, _ bool) float64 { return 100 / float64(min(a, 4)*b) })
	batches := 0
	s.Spent = func() bool { batches++; return batches > 2 }
	out, err := s.Run()
	if got := plan.TunableText(out.Best.Plan.Tunables); err != nil || got != "a=4 b=8" || out.Exhausted || out.Tried >= 15 {
		t.Errorf("chose %s of %d, exhausted %v, error %v", got, out.Tried, out.Exhausted, err)
	}
}
