package view

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// sample has the cases m1, m2 and m4, which take 30, 10 and 20 µs, then one that fails, and the peer on m2.
func sample() *result.File {
	f := &result.File{
		Complete: true, Settings: result.Settings{Timed: true, Cache: result.Warm},
		Ceilings: result.Ceilings{DispatchUs: 2, CopyGBs: 100, F32Gflops: 1000, Int8Gflops: 2000}, Definitions: map[string]result.Definition{},
	}
	for i, us := range []float64{30, 10, 20} {
		m := 1 << i
		c := &casefile.Case{
			Op: "Op", Name: "m" + strconv.Itoa(m), Args: formula.Scope{"M": formula.Num(m)},
			Inputs: []casefile.Tensor{{Name: "a", DType: tensor.Float32, Shape: tensor.Shape{m, 8}}},
		}
		f.Definitions[c.ID()] = result.Definition{Case: c, Variants: []result.Eligibility{{Variant: "fast"}, {Variant: "tiled", Reason: "needs M > 16"}}}
		f.Results = append(f.Results, result.Entry{
			Op: "Op", Case: c.Name, Variant: "fast", Default: true, Status: result.Pass, MedianUs: us, LowUs: us, HighUs: us, FloorUs: 5,
			SamplesUs: []float64{us, us}, Work: result.Work{Bytes: 1000 * float64(m), Flops: 100},
		})
	}
	f.Results = append(f.Results,
		result.Entry{Op: "Op", Case: "bad", Variant: "fast", Status: result.Fail, Failure: &result.Failure{
			Shape: tensor.Shape{4, 5}, Map: &result.Map{Rows: 2, Cols: 2, CellRows: 2, CellCols: 3, Counts: []int{0, 0, 0, 4}},
		}},
		result.Entry{Op: "Op", Case: "m2", Variant: "peer", Peer: true, Status: result.Pass, MedianUs: 125})
	return f
}

func html(t *testing.T, f *result.File) string {
	var out strings.Builder
	if err := HTML(&out, f); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReport(t *testing.T) {
	f := sample()
	f.Violations, f.Results[3].KnownFailure = []string{"tiled ran on no case"}, "a driver's fault"
	got := html(t, f)
	for _, want := range []string{
		"tiled ran on no case", "known failure", "a driver&#39;s fault",
		"3 of 4", "30.0 µs", "width:50.0%", "12.5×", "28% of the limit over 3 cases", "Roofline", "int8 2.00 TFLOP/s", "M, axis 0 of a", "float32 [4, 8]",
		"Op (a f32)", "cannot run: needs M &gt; 16", "rows 2 to 3, columns 3 to 4: 4 wrong", ".verdict.pass",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if m := regexp.MustCompile(`<script|src=|href="[^#d]|url\(|@import|ZgotmplZ|NaN`).FindString(got); m != "" {
		t.Errorf("the report has %q", m)
	}
}

func TestANoteOfBothCaseAndEntryShowsOnce(t *testing.T) {
	f := sample()
	f.Definitions["Op/m1"].Case.Notes, f.Results[0].Notes = "taking rows=1", []string{"taking rows=1"}
	if n := strings.Count(html(t, f), "taking rows=1"); n != 1 {
		t.Errorf("it shows %d times", n)
	}
}

func TestSorting(t *testing.T) {
	r := NewResults(sample())
	for want, o := range map[string]TableOptions{
		"m1 m2 m4 bad ": {}, "m2 m4 m1 bad ": {Sort: "time"}, "m1 m4 m2 bad ": {Sort: "time", Descending: true},
		"bad m1 m2 m4 ": {Sort: "verdict"}, "m2 m1 m4 bad ": {Sort: "peer"}, "bad ": {Troubled: true},
		"m1 m4 ": {Limit: 1, Open: map[string]bool{Key(&r.File.Results[2]): true}},
	} {
		got := ""
		for _, row := range r.Table(o).Rows {
			got += row.Cells.Case + " "
		}
		if got != want {
			t.Errorf("%+v: got %s, want %s", o, got, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "\"'><hostile onload=x></style>\u202e"
	f := sample()
	f.Label, f.Environment.Adapter, f.Environment.Features = hostile, hostile, []string{hostile}
	for i := range f.Results {
		e := &f.Results[i]
		e.Op, e.Case, e.Variant, e.Reason, e.Notes, e.Warnings = hostile, hostile, hostile, hostile, []string{hostile}, []string{hostile}
		e.Plan = &plan.Plan{Program: program.Program{Steps: []program.Command{{Shader: hostile, Code: hostile + "// " + hostile}}}}
		e.Failure = &result.Failure{Tensor: hostile, Elements: []result.WrongElement{{Got: hostile}}}
	}
	got := html(t, f)
	if !strings.Contains(got, "&lt;hostile") || strings.Contains(got, "<hostile") || strings.Contains(got, "\u202e") {
		t.Error("text from the file reached the report as markup, or not at all")
	}
}

func TestDamagedFilesStillRender(t *testing.T) {
	for name, damage := range map[string]func(*result.File){
		"no ceilings":    func(f *result.File) { f.Ceilings = result.Ceilings{} },
		"no definitions": func(f *result.File) { f.Definitions = nil },
		"no case":        func(f *result.File) { f.Definitions["Op/m1"] = result.Definition{} },
		"another rank":   func(f *result.File) { f.Definitions["Op/m4"].Case.Inputs[0].Shape = nil },
		"no type":        func(f *result.File) { f.Definitions["Op/m4"].Case.Inputs[0].DType = 0 },
		"no work":        func(f *result.File) { f.Results[0].Work = result.Work{} },
		"huge samples":   func(f *result.File) { f.Results[0].SamplesUs = []float64{1e308, -1e308, 1e29} },
		"a short map":    func(f *result.File) { f.Results[3].Failure.Map.Cols = 0 },
	} {
		f := sample()
		damage(f)
		if strings.Count(html(t, f), `class="entry"`) != 4 {
			t.Errorf("%s: rows are missing", name)
		}
	}
}

func TestChanges(t *testing.T) {
	before, now := sample(), sample()
	before.Results[3].Status, now.Results[0].Status = result.Pass, result.Skip
	now.Results[0].MedianUs = 0
	e := &now.Results[2]
	e.MedianUs, e.LowUs, e.HighUs = 2, 2, 2
	r := NewResults(now)
	r.SetAgainst(compare.One("before", before), 0.05)
	for i, want := range []string{"passed before", "+0.0%", "faster -90.0%", "passed before"} {
		if got := r.changes[&now.Results[i]].Text; !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %q, want %q", now.Results[i].Case, got, want)
		}
	}
}
