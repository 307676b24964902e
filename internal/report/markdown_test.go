package report

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/result"
)

func TestASummaryFitsGitHubAndKeepsWhatMatters(t *testing.T) {
	f := &result.File{Complete: true, Given: result.Given{Paths: []result.GivenPath{{Path: "elsewhere"}}}}
	for i := range 10_000 {
		f.Results = append(f.Results, result.Entry{
			Op: "Op", Case: fmt.Sprint("a-case-with-quite-a-long-name-", i), Variant: "fast", Status: result.Pass, Notes: []string{"weights were generated"},
		})
	}
	f.Results = append(f.Results,
		result.Entry{Op: "Op", Case: "last", Variant: "fast", Status: result.Fail, Reason: strings.Repeat("long ", 300_000)},
		result.Entry{Op: "Op", Case: result.NoCase, Variant: "half", Status: result.Skip, Idle: true, Reason: "ran on no case"})
	var text strings.Builder
	if err := JobSummary(&text, []*result.File{f, f}, nil); err != nil || text.Len() > 1<<20 {
		t.Fatalf("it has %d bytes; %v", text.Len(), err)
	}
	for _, part := range []string{
		"10000 passed, 1 failed", "- Op/last fast: long", "- Op/half ran on no case", "nothing of elsewhere ran",
		"and 9999 more: weights were generated", "more are in the other reports",
	} {
		if !strings.Contains(text.String(), part) {
			t.Errorf("%q is missing", part)
		}
	}
}
