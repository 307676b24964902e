package app

import (
	"context"
	"strconv"
	"strings"
	"testing"
)

func hangOn(stuck string) func(context.Context, string) error {
	return func(ctx context.Context, name string) error {
		if name == stuck {
			<-ctx.Done()
		}
		return ctx.Err()
	}
}

func TestStopKeepsTheResultsAcrossAReload(t *testing.T) {
	h := newHost()
	h.onTask = hangOn("c2")
	s := begin(t, h, "")
	s.drop("mine.json", cases(4))
	s.Handle(Event{Name: "run"})
	s.sees("2 of 4", "EyeLike/c2", "c1</span>")
	s.Handle(Event{Name: "stop"})
	s.sees(idle, "incomplete")
	s.reloaded().sees("incomplete", "2 of 2", "c1</span>")
}

func TestStuckShader(t *testing.T) {
	h := newHost()
	h.onTask = hangOn("c1")
	s := begin(t, h, "?timeout=1s")
	s.drop("mine.json", cases(3))
	s.run()
	s.sees("restart of the browser may be needed", "time limit of 1s", "2 of 3", "1 error")
}

func TestHiddenTabMarksOnlyTheCasesThatItTouched(t *testing.T) {
	s := begin(t, newHost(), "")
	s.onTask = func(_ context.Context, name string) error {
		if name == "c1" {
			s.Handle(Event{Name: "visibility", On: false})
			s.Handle(Event{Name: "visibility", On: true})
		}
		return nil
	}
	s.drop("mine.json", cases(3))
	if !strings.Contains(s.run(), hiddenTitle) {
		t.Error("there is no notice")
	}
	for i, e := range s.saved()[0].File.Results {
		if marked := len(e.Warnings) > 0; marked != (i == 1) {
			t.Errorf("%s has the warnings %q", e.Case, e.Warnings)
		}
	}
}

func TestFullStorageIsReported(t *testing.T) {
	h := newHost()
	h.database.Full = true
	s := begin(t, h, "")
	s.drop("mine.json", cases(1))
	s.run()
	s.sees("will not survive a reload", "1 of 1")
}

func TestEveryReportDownloads(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("mine.json", cases(2))
	s.run()
	s.run()
	for what, want := range map[string]string{
		"json": `"medianUs": 10`, "html": "<!doctype html>", "md": "| ", "xml": "<testcase", "txt": "Benchmark",
		"comparison.md": "## Run 2 against Run 1", "comparison.txt": "base: Run 1", "comparison.html": `id="lineup"`,
	} {
		name, event := "wgslbench-run-2."+what, "download"
		if extension, ok := strings.CutPrefix(what, "comparison."); ok {
			name, event, what = "wgslbench-"+what, "download-lineup", extension
		}
		s.do(event, what)
		if !strings.Contains(s.disk[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, s.disk[name])
		}
	}
}

func TestDrops(t *testing.T) {
	const results = `{"format": 1, "results": [{"op": "A", "case": "b", "status": "pass"}]}`
	const named = `{"op": "EyeLike", "cases": [{"name": "c", "inputs": {"input": {"dtype": "uint8", "shape": [1, 2],
		"data": {"kind": "raw", "path": "data/x.bin"}}}}]}`
	for want, files := range map[string][]string{
		"1 of 1 case selected":                      {"f/cases.json", named, "f/data/x.bin", "ab", "f/package.json", `{"name": 1}`},
		"data/x.bin is missing":                     {"cases.json", named},
		"truncated":                                 {"f/cases.json", named, "f/data/x.bin", "a"},
		"the file is empty":                         {"empty.json", ""},
		"needs a manifest.json":                     {"a.wgsl", "fn main() {}", "b.wgsl", ""},
		"fn lone() {}</textarea>":                   {"lone.wgsl", "fn lone() {}"},
		"There was no case":                         {"photos/a.jpg", "x"},
		"k/manifest.json:1":                         {"k/manifest.json", `{"op": "EyeLik", "variants": []}`},
		"cut.json: the result file is truncated":    {"cut.json", `{"format": 1, "complete": true, "resu`},
		"sorted.json: the result file is truncated": {"sorted.json", `{"ceilings": {"copyGBs": 1`},
		"duplicate name":                            {"a.json", cases(1), "b.json", cases(1)},
		`aria-current="page">Results`:               {"a.json", results},
		"No case in common":                         {"a.json", results, "b.json", strings.Replace(results, `"b"`, `"c"`, 1)},
		`against the base <b>a.json`:                {"a.json", results, "b.json", results},
	} {
		t.Run(want, func(t *testing.T) {
			s := begin(t, newHost(), "")
			s.drop(files...)
			s.sees(want)
		})
	}
}

func TestDroppingAFileAgainReplacesIt(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("mine.json", cases(3))
	s.drop("mine.json", cases(2))
	if html := s.sees("2 of 2 cases selected", "wgslbench run mine.json<"); strings.Contains(html, "duplicate") {
		t.Error("the old file is still there")
	}
}

func TestALongListComesInParts(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("many.json", cases(1000))
	s.sees("Run 1,000 cases", "850 rows not shown")
	s.Handle(Event{Name: "more"})
	s.Handle(Event{Name: "more"})
	s.sees("EyeLike/c999")
}

func BenchmarkTypingInAThousandCases(b *testing.B) {
	s := begin(b, newHost(), "")
	s.drop("many.json", cases(1000))
	for i := 0; b.Loop(); i++ {
		s.Handle(Event{Name: "filter", Value: strconv.Itoa(i % 10)})
		s.sees()
	}
}
