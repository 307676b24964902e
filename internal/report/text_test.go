package report_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// filledWith has the text in every place that a case file, a manifest or a browser can fill.
func filledWith(text string, timed bool) *result.File {
	f := &result.File{Complete: true, Settings: result.Settings{Timed: timed}, Ceilings: result.Ceilings{DispatchUs: 1.8, CopyGBs: 4266, F32Gflops: 62900}}
	f.Environment.Adapter, f.Environment.Browser, f.Environment.Timer.Warning = text, text, text
	for _, status := range []result.Status{result.Pass, result.Fail, result.Skip, result.Error} {
		e := result.Entry{
			Op: text, Case: text, Variant: text, Status: status, Reason: text, Notes: []string{text}, Warnings: []string{text},
			Plan: &plan.Plan{Accuracy: &manifest.Accuracy{Label: text}}, Work: result.Work{Bytes: 1e6, Flops: 6e11},
		}
		if status == result.Pass && timed {
			e.MedianUs, e.LowUs, e.HighUs, e.FloorUs = 1234, 1200, 2500, 9500
		} else if status == result.Fail {
			e.Failure = &result.Failure{Tensor: text, Elements: make([]result.WrongElement, 3)}
		}
		f.Results = append(f.Results, e)
	}
	f.Definitions = map[string]result.Definition{f.Results[0].ID(): {Variants: []result.Eligibility{{Variant: text}}}}
	return f
}

func textOf(t *testing.T, f *result.File, colour bool) string {
	t.Helper()
	var out strings.Builder
	if err := report.Text(&out, f, colour); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextFitsItsWidth(t *testing.T) {
	for _, timed := range []bool{true, false} {
		for _, text := range []string{"x", strings.Repeat("é", 30), strings.Repeat("x", 50), strings.Repeat("a word ", 7)} {
			f := filledWith(text, timed)
			for i := range f.Results {
				f.Results[i].Op, f.Results[i].Case, f.Results[i].Reason = strings.Repeat(text, 2), strings.Repeat(text, 5), strings.Repeat(text, 9)
			}
			for line := range strings.SplitSeq(textOf(t, f, false), "\n") {
				if n := utf8.RuneCountInString(line); n > 100 {
					t.Errorf("%d columns: %s", n, line)
				}
			}
		}
	}
}

func TestTextFromFilesCannotSteerATerminal(t *testing.T) {
	const steering = "\x1b\a\r\b\u009b\u202e"
	ownColours := regexp.MustCompile("\x1b\\[[\\d;]+m(pass|FAIL|skip|ERROR)\x1b\\[0m")
	for _, timed := range []bool{true, false} {
		f := filledWith("a\x1b[2J\x1b]0;title\a\r\b\u009b31m\u202e%s", timed)
		plain, coloured := textOf(t, f, false), textOf(t, f, true)
		if strings.ContainsAny(plain, steering) || ownColours.ReplaceAllString(coloured, "$1") != plain || plain == coloured || strings.Contains(plain, "%!") {
			t.Errorf("got %q", coloured)
		}
	}
}

func TestTextEndsWithTheCounts(t *testing.T) {
	f := filledWith("x", false)
	f.Complete = false
	if got := textOf(t, f, false); !strings.Contains(got, "x: x 2\n") ||
		!strings.HasSuffix(got, "1 passed, 1 failed, 1 skipped, 1 ended in an error; the run is incomplete\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestTextLeavesOutWhatAFileDoesNotHold(t *testing.T) {
	f := &result.File{Settings: result.Settings{Timed: true}, Results: []result.Entry{{Op: "Op", Case: "c", Status: result.Pass, MedianUs: 5}}}
	if got := textOf(t, f, false); !strings.Contains(got, "5.00 µs") || regexp.MustCompile(`cache|GB/s|<1%`).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}

func TestCeilingsAtASlowClockAreSaid(t *testing.T) {
	f := filledWith("x", true)
	f.Ceilings.Warning = "measured at a slow clock"
	if got := textOf(t, f, false); !strings.Contains(got, "warning: measured at a slow clock") {
		t.Errorf("the report lacks the warning:\n%s", got)
	}
}
