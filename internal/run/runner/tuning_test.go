package runner_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
)

func TestOnlyTheTunedChoiceIsCalledTuned(t *testing.T) {
	for choice, want := range map[string]string{"plain": "plain", "refused": "fast", "vast": "fast", "gone": "fast"} {
		_, s, call := script(t, "", "fast", "refused"+experimental, "vast")
		s.Tuning = &tune.File{Choices: []tune.Choice{{Adapter: "first", Signature: call.Case.Signature(), Variant: choice}}}
		entries, err := s.Run(t.Context(), call)
		if verdicts(entries) != want+" pass" || err != nil {
			t.Fatalf("%s: got %s, %v", choice, verdicts(entries), err)
		}
		e := entries[0]
		tuned := slices.ContainsFunc(e.Notes, func(note string) bool { return strings.HasPrefix(note, "tuned in") })
		if tuned != (choice == want) || tuned == (len(e.Warnings) > 0) || !e.Default {
			t.Errorf("%s: notes %q, warnings %q, default %v", choice, e.Notes, e.Warnings, e.Default)
		}
	}
}

func TestARecordingIsSkippedWithAReason(t *testing.T) {
	_, s, _ := script(t, "all", "fast")
	recorded := suite.New(s.Library, "")
	recorded.AddRecording("recording.json", "step", "step", &recording.Recording{})
	calls := s.TunedCases(recorded.Calls)
	if len(calls) != 1 {
		t.Fatalf("got %d cases", len(calls))
	}
	if out, _, err := s.Tune(t.Context(), calls[0], runner.TuneOptions{}); err != nil || !strings.Contains(out.Default.Reason, "no tunables") {
		t.Errorf("got %q, %v", out.Default.Reason, err)
	}
}

func TestASearchStartsFromWhatCanRun(t *testing.T) {
	for _, variants := range [][]string{{"vast", "fast"}, {"fast", "vast"}, {`spare, "requires": "rows > 9"`, "fast"}} {
		_, s, call := script(t, "all", variants...)
		starts, err := s.Starts(call)
		var names []string
		for _, start := range starts {
			names = append(names, start.Variant.Name)
		}
		if got := strings.Join(names, " "); got != "fast plain" || err != nil {
			t.Errorf("%q: got %q, %v", variants, got, err)
		}
	}
}
