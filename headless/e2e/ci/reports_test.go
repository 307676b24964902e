package ci

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

const base, next, minimal = "testdata/base.json", "testdata/new.json", "testdata/minimal.json"

func TestGoldenReports(t *testing.T) {
	golden(t, "junit.xml", clitest.Run(t, 0, "report", next, "--junit", "-").Stdout)
	golden(t, "report.md", clitest.Run(t, 0, "report", next, "--markdown", "-").Stdout)
	golden(t, "benchmarks.txt", clitest.Run(t, 0, "report", next, "--benchstat", "-").Stdout)
	golden(t, "compare.txt", clitest.Run(t, 1, "compare", base, next).Stdout)
	golden(t, "compare.md", clitest.Run(t, 1, "compare", base, next, "--markdown", "-").Stdout)
}

func TestEveryReportTakesOldAndMinimalFiles(t *testing.T) {
	for _, path := range []string{frozen, minimal} {
		name := results(t, path).Results[0].Case
		clitest.Contains(t, clitest.Run(t, 0, "report", path).Stdout, name)
		clitest.Contains(t, clitest.Run(t, 0, "compare", path, path).Stdout, name, "all: 1.00")
		clitest.Contains(t, clitest.Run(t, 0, "compare", path, path, path, "--html", "-").Stdout, name, "<!doctype html>", "3 sides", "Time over runs")
		for _, flag := range []string{"--json", "--junit", "--markdown", "--benchstat", "--html"} {
			text := clitest.Run(t, 0, "report", path, flag, "-").Stdout
			if clitest.Contains(t, text, name); strings.Contains(text, "+Inf") || strings.Contains(text, "NaN%") {
				t.Errorf("%s of %s divides by zero:\n%s", flag, path, text)
			}
		}
	}
}

func TestBenchstatReadsEverySample(t *testing.T) {
	text := clitest.Run(t, 0, "report", next, "--benchstat", "-").Stdout
	var want, got []float64
	for _, e := range results(t, next).Results {
		want = append(want, e.SamplesUs...)
	}
	variants := map[string]bool{}
	for reader := benchfmt.NewReader(strings.NewReader(text), "text"); reader.Scan(); {
		line, ok := reader.Result().(*benchfmt.Result)
		if !ok {
			t.Fatal(reader.Result())
		}
		seconds, _ := line.Value("sec/op")
		_, parts := line.Name.Parts()
		got, variants[string(parts[1])] = append(got, seconds*1e6), true
	}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a-b < 1e-6 && b-a < 1e-6 }) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !variants["/variant=tile-64"] {
		t.Errorf("the end of a variant's name was taken for a processor count: %v", variants)
	}
}

func TestJUnitIsNotGreenWhenTheRunIsNot(t *testing.T) {
	path := edited(t, minimal, func(f *result.File) {
		f.Complete, f.Violations = false, []string{"a demand"}
		f.Results[0].Status, f.Results[0].KnownFailure = result.Fail, "an excuse"
	})
	var got struct {
		Failures int `xml:"failures,attr"`
		Errors   int `xml:"errors,attr"`
		Suites   []struct {
			Skipped int `xml:"skipped,attr"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(clitest.Run(t, 0, "report", path, "--junit", "-").Stdout), &got); err != nil {
		t.Fatal(err)
	}
	if got.Failures != 1 || got.Errors != 1 || got.Suites[0].Skipped != 1 {
		t.Errorf("got %+v, want one of each", got)
	}
}

// These are the rules of the xUnit plugin's junit-10.xsd for the two outer elements.
func TestJUnitSuitsTheXUnitPlugin(t *testing.T) {
	text := clitest.Run(t, 0, "report", next, "--junit", "-").Stdout
	const counts = ` name="[^"]*" tests="\d+" failures="\d+" errors="\d+" time="\d+\.\d{3}"`
	for element, attributes := range map[string]string{"<testsuites": counts, "<testsuite": counts + ` skipped="\d+"`} {
		if n := len(regexp.MustCompile(element+attributes+">").FindAllString(text, -1)); n == 0 || n != strings.Count(text, element+" ") {
			t.Errorf("a %s> has other attributes than%s:\n%s", element, attributes, text)
		}
	}
}

func TestCompareExitStatus(t *testing.T) {
	scaled := func(factor float64) string {
		return edited(t, minimal, func(f *result.File) { f.Results[0].MedianUs *= factor })
	}
	clitest.Run(t, 0, "compare", minimal, scaled(1.03))
	clitest.Run(t, 0, "compare", minimal, scaled(0.5))
	clitest.Run(t, 1, "compare", minimal, scaled(1.1))
	clitest.Run(t, 0, "compare", minimal, scaled(1.1), "--threshold", "15%")
	clitest.Run(t, 1, "compare", minimal, scaled(1), scaled(1.1))
	clitest.Contains(t, clitest.Run(t, 0, "compare", scaled(0.8)+","+scaled(1.2), scaled(1.1)).Stdout, "2 runs", "1 too noisy to tell")

	clitest.Run(t, 0, "compare", base, minimal)
	clitest.Run(t, 1, "compare", base, minimal, "--fail-on-missing")
	other := edited(t, minimal, func(f *result.File) { f.Results[0].Case = "other" })
	clitest.Contains(t, clitest.Run(t, 2, "compare", minimal, other).Stderr, "no case in common")
}

func TestSchemaRefusesWhatParseDoes(t *testing.T) {
	for _, change := range [][2]string{{`"format": 1`, `"format": 2`}, {`"pass"`, `"fine"`}, {`"medianUs": 10`, `"medianUs": -1`}, {`"results"`, `"cases"`}} {
		text := strings.Replace(read(minimal), change[0], change[1], 1)
		if _, err := result.Parse([]byte(text)); err == nil || validate(text) == nil {
			t.Errorf("with %s: Parse gave %v, and the schema %v", change[1], err, validate(text))
		}
	}
}
