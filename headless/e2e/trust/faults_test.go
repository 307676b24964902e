package trust

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

const faults = "testdata/faults/"

// faultRow is a line of expected.tsv: a folder, and what `wgslbench test --kernels .` must say there.
type faultRow struct {
	folder, verdict string
	variants        []string

	filter, op, browser string
	draws               int
	seed                uint64
}

func faultRows(t *testing.T) (rows []faultRow) {
	for _, line := range slices.Collect(strings.Lines(string(must(os.ReadFile(faults + "expected.tsv")))))[1:] {
		cells := strings.Split(line, "\t")
		r := faultRow{folder: cells[0], variants: strings.Split(cells[1], ","), verdict: cells[2]}
		flags := flag.NewFlagSet(r.folder, flag.ContinueOnError)
		flags.StringVar(&r.filter, "filter", "", "")
		flags.StringVar(&r.op, "op", "", "")
		flags.StringVar(&r.browser, "browser", "chrome", "")
		flags.IntVar(&r.draws, "random", 0, "")
		flags.Uint64Var(&r.seed, "seed", 0, "")
		flags.String("variant", "", "") // only the row's variants are run in any case
		if err := flags.Parse(strings.Fields(strings.TrimPrefix(cells[3], "."))); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, r)
	}
	return rows
}

// load gives the session the row's kernels, and returns its cases.
func (r faultRow) load(t *testing.T, s *runner.Session) []*op.Call {
	t.Helper()
	dir := filepath.Join(faults, r.folder)
	lib, problems := library.Load(library.Folder{Dir: dir, Files: os.DirFS(dir)})
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	s.Library = lib
	file, _ := os.ReadFile(filepath.Join(dir, "cases.json")) // a folder for random cases has none
	if r.draws > 0 {
		var drawn []random.Case
		for n := range r.draws {
			drawn = append(drawn, must(lib.Find(r.op).RandomCase(r.seed, n)))
		}
		file = random.File(drawn)
	}
	cases := suite.New(lib, "")
	cases.Add(suite.File{Name: dir, Data: file})
	calls := slices.DeleteFunc(cases.Calls, func(c *op.Call) bool { return !regexp.MustCompile(r.filter).MatchString(c.Case.ID()) })
	if err := cases.Problems.Err(); err != nil || len(calls) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return calls
}

// check wants the verdict of every case, but a failure of only one random case.
func (r faultRow) check(t *testing.T, s *runner.Session) {
	calls := r.load(t, s)
	allowed := map[string][]result.Status{"no pass": {result.Fail, result.Skip}, "no fail": {result.Pass, result.Skip}}[r.verdict]
	allowed = append(allowed, result.Status(r.verdict))
	for _, s.Variant = range r.variants {
		if r.draws > 0 && r.verdict == "fail" {
			if !slices.ContainsFunc(calls, func(call *op.Call) bool { return run(t, s, call)[0].Status == result.Fail }) {
				t.Errorf("%s failed none of %d cases", s.Variant, len(calls))
			}
			continue
		}
		for _, call := range calls {
			if e := run(t, s, call)[0]; !slices.Contains(allowed, e.Status) {
				t.Errorf("%s, %s: got %s, want %s: %s", e.ID(), e.Variant, e.Status, r.verdict, e.Reason)
			}
		}
	}
}

// checkFaults runs the rows that are for a browser.
func checkFaults(t *testing.T, browser string, s *runner.Session) {
	for _, r := range faultRows(t) {
		if r.browser == browser {
			t.Run(r.folder+"/"+r.verdict, func(t *testing.T) { r.check(t, s) })
		}
	}
}

func TestKnownFaultsGetTheirVerdicts(t *testing.T) {
	checkFaults(t, "chrome", open(t, result.Settings{}))
}

func TestAWeakReferenceGetsNoTime(t *testing.T) {
	s := open(t, result.Settings{Timed: true, Variant: "never"})
	e := run(t, s, faultRow{folder: "never-varies"}.load(t, s)[0])[0]
	expect(t, e, result.Skip, "the reference of y has one value throughout", `expected "data"`)
}

func TestAPassSaysWhatItRestsOn(t *testing.T) {
	s := open(t, result.Settings{})
	for _, c := range []struct{ folder, variant, says string }{
		{"subgroup4", "w-subgroup4", "passed with subgroups of 4"},
		{"all-in-prepare", "all-in-prepare", "prepare reads inputs that are not weights (aT)"},
		{"q4-blocks", "backwards", "mostly NaN or infinite, so the pass rests on values between 0 and 1"},
	} {
		s.Variant = c.variant
		e := run(t, s, faultRow{folder: c.folder}.load(t, s)[0])[0]
		expect(t, e, result.Pass)
		if said := strings.Join(append(e.Notes, e.Warnings...), "\n"); !strings.Contains(said, c.says) || e.Check.RelativeError == 0 {
			t.Errorf("%s has the error %v, and says %q", c.folder, e.Check.RelativeError, said)
		}
	}
}
