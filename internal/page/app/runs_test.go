package app

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// resultFile has the cases c0, c1 and so on with these times, in a run that started on a day of January.
func resultFile(day int, browser string, times ...float64) string {
	var entries []string
	for i, us := range times {
		entries = append(entries, fmt.Sprintf(`{"op": "Op", "case": "c%d", "variant": "v", "status": "pass", "medianUs": %g, "work": {"bytes": %d},
			"plan": {"steps": [{"code": "fn main() {}"}]}}`, i, us, i+1))
	}
	return fmt.Sprintf(`{"format": 1, "complete": true, "started": "2026-01-%02dT00:00:00Z", "environment": {"browser": %q}, "results": [%s]}`,
		day, browser, strings.Join(entries, ","))
}

var (
	mainFile   = resultFile(1, "Chrome", 10, 20)
	branchFile = resultFile(2, "Chrome", 15, 20)
)

const regression = `Regression</b> <span><b>branch.json</b> against the base <b>main.json</b>`

func TestTheOlderRunIsTheBase(t *testing.T) {
	older, newer := []string{"main.json", mainFile}, []string{"branch.json", branchFile}
	for name, drops := range map[string][][]string{
		"in order": {older, newer}, "in reverse": {newer, older}, "together": {slices.Concat(newer, older)},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin(t, newHost(), "")
			s.drop("saved.json", resultFile(3, "Firefox", 1))
			s = s.reloaded()
			for _, files := range drops {
				s.drop(files...)
			}
			s.sees(`id="compare-view"`, regression)
			s.lacks("<b>saved.json</b> against")
		})
	}
}

func TestChosenSidesSurviveAReload(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("main.json", mainFile, "branch.json", branchFile)
	s.do("swap", "")
	s.do("threshold", "2.5")
	s.reloaded().sees(`No regression</b> <span><b>main.json</b> against the base <b>branch.json</b>`, "threshold 2.5%")
}

func TestAnOpenedFileIsTheOneThatShows(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("branch.json", branchFile)
	s = s.reloaded()
	s.drop("main.json", mainFile)
	s.sees(`selected>main.json`, regression)
	s.do("download", "json")
	if !strings.Contains(s.disk["wgslbench-main.json"], `"medianUs": 10`) {
		t.Error("the download is not of the file that was opened")
	}
	s.reloaded().sees(`selected>main.json`)
}

func TestAnyNumberOfRunsLineUp(t *testing.T) {
	s := begin(t, newHost(), "")
	for day := 1; day <= 25; day++ {
		s.drop(fmt.Sprint(day, ".json"), resultFile(day, []string{"Chrome", "Firefox"}[day%2], float64(100-day)))
	}
	s = s.reloaded()
	s.sees(`<span class="tag">25</span> <b>25.json`, `fastest">75.0 µs`, "Time over runs")
	for _, run := range s.saved() {
		if run.File.Results[0].Plan.Steps[0].Code == "" {
			t.Errorf("%s has lost its WGSL", run.Name)
		}
	}
	s.do("line-up", "browsers")
	s.sees("Firefox · 13 runs", "Chrome · 12 runs")
	s.Handle(Event{Name: "side", Key: s.runs.list[24].ID, Value: newBase})
	s.sees("against the base <b>25.json</b>", "Firefox · 12 runs")
}

func TestFilesOfOneNameAreKeptApart(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("result.json", mainFile)
	s.drop("result.json", resultFile(1, "Chrome", 15, 20))
	s.drop("a/x.json", mainFile, "b/x.json", branchFile)
	s.drop("result.json", mainFile)
	var names []string
	for _, run := range s.saved() {
		names = append(names, run.Name)
	}
	if want := []string{"result.json", "result.json (2)", "a/x.json", "b/x.json"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestOnlyRerunsMakeWayForLaterOnes(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("mine.json", cases(1))
	for i := range 15 {
		s.update(func() { s.cases.runSelected(i >= 10) })
		s.sees(idle)
	}
	if runs := s.saved(); len(runs) != 10+keptReruns || runs[10].Name != "Run 13" {
		t.Errorf("%d runs are kept", len(runs))
	}
}

func TestAPointLeadsToItsRow(t *testing.T) {
	times := slices.Repeat([]float64{10}, 2*rowsAtOnce)
	s := begin(t, newHost(), "")
	s.drop("a.json", resultFile(1, "", times...), "b.json", resultFile(2, "", times...))
	for _, test := range []struct{ view, filter, row string }{{"compare", "notable", "line-299"}, {"results", "troubled", "entry-299"}} {
		s.do("view", test.view)
		for _, filtered := range []bool{false, true} {
			s.Handle(Event{Name: test.filter, On: filtered})
			s.lacks(`id="` + test.row)
			s.do("reveal", test.row)
			if frame, _ := s.Render(); frame.Target.ID != test.row || !strings.Contains(frame.HTML, `id="`+test.row) {
				t.Errorf("%s is not revealed (filtered: %v)", test.row, filtered)
			}
		}
	}
}

func TestWhatAFileLacksIsNotShownAsZero(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("bare.json", `{"format": 1, "complete": true, "ceilings": {"copyGBs": 5}, "results": [{"op": "A", "case": "b", "variant": "v", "status": "pass",
		"medianUs": 12, "check": {"digest": "d"}, "sampling": {}, "plan": {"steps": [{"code": "x"}]}}]}`)
	s.do("open", "entry-0")
	_, results, _ := strings.Cut(s.sees("12.0 µs"), "results-view")
	if zero := regexp.MustCompile(`[>± ]0(\.0+)?( [^fs]|%| FLOP).{20}|> cache|no shader-f16`).FindString(results); zero != "" {
		t.Errorf("the page shows %q", zero)
	}
}

func TestTwoTabsNumberTheirRunsInTurn(t *testing.T) {
	first := begin(t, newHost(), "")
	second := first.reloaded()
	for i, s := range []session{first, second, first} {
		s.drop("mine.json", cases(1))
		s.run()
		s.sees(fmt.Sprint("selected>Run ", i+1))
	}
}

func TestTheBannerAndTheRowsHaveOneBase(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("mine.json", cases(1))
	for range 3 {
		s.run()
	}
	s.sees("<b>Run 3</b> against the base <b>Run 2</b>", "vs Run 2")
	s.do("swap", "")
	s.sees("<b>Run 2</b> against the base <b>Run 3</b>")
	s.lacks("vs Run")
}
