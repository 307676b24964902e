package compare

import (
	"math"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// file has one case, with entries spelt as "variant:status". A star before one marks the default.
func file(entries string) *result.File {
	f := &result.File{Complete: true, Generator: 1, Settings: result.Settings{Cache: result.Warm}}
	for word := range strings.FieldsSeq(entries) {
		variant, status, _ := strings.Cut(strings.TrimPrefix(word, "*"), ":")
		f.Results = append(f.Results, result.Entry{
			Op: "Op", Case: "case", Variant: variant, Status: result.Status(status), Default: word[0] == '*', Peer: variant == "peer",
		})
	}
	f.Definitions = map[string]result.Definition{"Op/case": {Case: &casefile.Case{
		Inputs: []casefile.Tensor{{Name: "x", Shape: []int{4}, Data: &gen.Spec{Kind: gen.File, Path: "/here/x.npy"}}},
	}}}
	return f
}

func TestPairing(t *testing.T) {
	for _, test := range []struct {
		base, next, rows string
		unpaired         int
		regressed        bool
	}{
		{"*a:pass", "*b:pass", "a → b", 0, false},
		{"*a:pass", "b:fail", "a → b", 0, true},
		{"*a:pass b:pass", "a:pass *b:pass", "a, b, a → b", 0, false},
		{"*a:pass b:pass", "b:pass", "b", 1, false},
		{"*a:pass", "*a:pass b:fail", "a", 1, false},
		{"*a:pass", ":skip", "a", 0, true},
		{"a:pass b:pass", ":skip", "a", 1, true},
		{"*a:fail", "*a:error", "a", 0, false},
		{"*a:pass peer:pass", "*a:pass peer:error", "a", 0, false},
	} {
		c := Sides(One("", file(test.base)), One("", file(test.next)), DefaultThreshold)
		var rows []string
		for _, r := range c.Rows {
			rows = append(rows, r.Variant())
		}
		if got, unpaired := strings.Join(rows, ", "), len(c.OnlyBase)+len(c.OnlyNew); got != test.rows || unpaired != test.unpaired || c.Regressed() != test.regressed {
			t.Errorf("%+v: got rows %q, %d unpaired, regressed %v", test, got, unpaired, c.Regressed())
		}
	}
}

func TestOneBadRunAmongSeveralCounts(t *testing.T) {
	next := Side{Runs: []*result.File{file("a:pass"), file("a:fail"), file("a:pass")}}
	if !Sides(One("", file("a:pass")), next, DefaultThreshold).Regressed() {
		t.Error("the failure was hidden by the runs that passed")
	}
}

func TestWarnings(t *testing.T) {
	input := func(f *result.File) *casefile.Tensor { return &f.Definitions["Op/case"].Case.Inputs[0] }
	for _, test := range []struct {
		want string
		edit func(*result.File)
	}{
		{"", func(f *result.File) { input(f).Data.Path, f.Definitions["Op/case"].Case.Notes = "/there/x.npy", "new" }},
		{"a hardware adapter against a software one", func(f *result.File) { f.Environment.Software = true }},
		{"a warm cache against a cold one", func(f *result.File) { f.Settings.Cache = result.Cold }},
		{"generator 1 and generator 2", func(f *result.File) { f.Generator = 2 }},
		{"more than once", func(f *result.File) { f.Results = append(f.Results, f.Results[0]) }},
		{"new is incomplete", func(f *result.File) { f.Complete = false }},
		{"new: the GPU's clock was slow", func(f *result.File) { f.Results[0].MedianUs, f.Results[0].SlowClock = 1, true }},
		{"Op/case changed", func(f *result.File) { input(f).Shape[0] = 5 }},
		{"Op/case changed", func(f *result.File) { input(f).Data.Seed = 5 }},
	} {
		next := file("a:pass")
		test.edit(next)
		got := strings.Join(Sides(One("base", file("a:pass")), One("new", next), DefaultThreshold).Warnings, "\n")
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("got warnings %q, want %q", got, test.want)
		}
	}
}

func TestMeansAreGeometric(t *testing.T) {
	base, next := file("a:pass b:pass c:pass"), file("a:pass b:pass c:pass")
	for i, ratio := range []float64{8, 0.5, 16} {
		base.Results[i].MedianUs, next.Results[i].MedianUs = 1, ratio
	}
	base.Results[2].Op, next.Results[2].Op = "Other", "Other"
	means := Sides(One("", base), One("", next), DefaultThreshold).Means
	for i, want := range []Mean{{"Op", 2, 2}, {"Other", 16, 1}, {"", 4, 3}} {
		if got := means[i]; got.Op != want.Op || got.Cases != want.Cases || math.Abs(got.Ratio-want.Ratio) > 1e-9 {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
