package runner_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// scripted is an engine that does to a variant what its name says.
type scripted struct {
	adapter         string
	opens, restarts int
	cannotRestart   bool
	interrupt       func()
	lastTask        *protocol.Task
}

func (e *scripted) Call(ctx context.Context, request protocol.Request) (protocol.Response, error) {
	if request.Open != nil {
		e.opens++
		info := device.Baseline()
		info.Adapter, info.Features = e.adapter, []string{device.SubgroupMatrix}
		return protocol.Response{Environment: &result.Environment{Info: info}}, nil
	}
	var response protocol.Response
	if request.Ceilings {
		return response, nil
	}
	e.lastTask = request.Task
	for _, c := range request.Task.Candidates {
		outcome := protocol.Outcome{Entry: result.Entry{Status: result.Pass}}
		switch cmp.Or(c.Plan, &plan.Plan{}).Variant {
		case "wrong":
			outcome.Status = result.Fail
		case "refused":
			outcome.Status, outcome.Cause = result.Error, badSyntax()
		case "loses":
			return protocol.Response{Error: "the device was lost", Lost: true}, nil
		case "kills":
			return response, errors.New("the browser died")
		case "flaky":
			if e.restarts == 0 {
				return response, errors.New("the browser died")
			}
		case "interrupted":
			e.interrupt()
			return response, ctx.Err()
		case "hangs":
			<-ctx.Done()
			return response, ctx.Err()
		case "forgotten":
			continue
		}
		response.Outcomes = append(response.Outcomes, outcome)
	}
	return response, nil
}

func badSyntax() *result.Cause {
	return &result.Cause{Kind: result.NotCompiled, Messages: []result.CompilerMessage{{CodeLine: 1, Text: "bad syntax"}}}
}

func (e *scripted) Restart(context.Context) error {
	if e.restarts++; e.cannotRestart {
		return errors.New("no browser starts")
	}
	return nil
}

const experimental = `, "features": ["` + device.SubgroupMatrix + `"]`

// script opens a session whose EyeLike has these variants, each a name and more of its entry, and then plain.
func script(t *testing.T, selection string, variants ...string) (*scripted, *runner.Session, *op.Call) {
	t.Helper()
	var entries []string
	for _, v := range append(variants, "plain") {
		name, rest, _ := strings.Cut(v, ",")
		groups := "[1]"
		if name == "vast" {
			groups = "[70000, 2]" // unfit, but only once its steps are planned
		}
		entries = append(entries, fmt.Sprintf(`{"name": %q, "steps": [{"shader": "s.wgsl", "writes": ["output"], "groups": %s}], %s}`, name, groups, rest))
	}
	lib, problems := library.LoadWith(fstest.MapFS{
		"s.wgsl": {Data: []byte("code\n")}, "manifest.json": {Data: []byte(`{"op": "EyeLike", "variants": [` + strings.Join(entries, ",") + `]}`)},
	})
	cases := suite.New(lib, "EyeLike")
	cases.Add(suite.File{Data: []byte(`{"cases": [{"name": "c", "inputs": {"input": {"dtype": "f32", "shape": [2, 2]}}}]}`)})
	e := &scripted{adapter: "first"}
	s, err := runner.Open(t.Context(), e, lib, runner.Options{Settings: result.Settings{Variant: selection}, Timeout: 10 * time.Millisecond})
	if err != nil || len(problems)+len(cases.Problems) > 0 {
		t.Fatal(err, problems, cases.Problems)
	}
	return e, s, cases.Calls[0]
}

func verdicts(entries []result.Entry) string {
	var parts []string
	for _, e := range entries {
		parts = append(parts, strings.TrimSpace(e.Variant+" "+string(e.Status)+" "+e.Reason))
	}
	return strings.Join(parts, "; ")
}

func TestWhichVariantsRun(t *testing.T) {
	unfit, spare := `unfit, "requires": "rows > 9"`, `spare, "prefer": "rows > 9"`
	for _, c := range []struct {
		selection string
		variants  []string
		want      string
	}{
		{"", []string{unfit, spare, "fast"}, "fast pass"},
		{"", []string{`half, "features": ["shader-f16"]`}, "plain pass"},
		{"all", []string{unfit, spare, "wrong"}, "spare pass; wrong fail; plain pass"},
		{"spare", []string{spare}, "spare pass"},
		{"unfit", []string{unfit}, "unfit skip requires rows > 9"},
		{"absent", nil, "skip EyeLike has no variant absent"},

		// A default gives way only if its steps do not fit the device, or it is experimental and does not compile.
		{"", []string{"vast", "fast"}, "fast pass"},
		{"", []string{"refused" + experimental}, "plain pass"},
		{"", []string{"refused"}, "refused error does not compile: kernels/s.wgsl:1: bad syntax"},
		{"", []string{"wrong" + experimental}, "wrong fail"},
		{"refused", []string{"refused" + experimental}, "refused error does not compile: kernels/s.wgsl:1: bad syntax"},
		{"", []string{"forgotten"}, "forgotten error the engine's answer does not match its task: is it of another version?"},
	} {
		_, s, call := script(t, c.selection, c.variants...)
		entries, err := s.Run(t.Context(), call)
		if got := verdicts(entries); got != c.want || err != nil || verdicts(s.File.Results) != got {
			t.Errorf("%q of %q:\n got %s, %v\nwant %s", c.selection, c.variants, got, err, c.want)
		}
	}
}

func TestGivingWayLeavesAWarning(t *testing.T) {
	_, s, call := script(t, "", "refused"+experimental)
	entries, _ := s.Run(t.Context(), call)
	if e := entries[0]; !e.Default || !slices.ContainsFunc(e.Warnings, func(w string) bool { return strings.Contains(w, "bad syntax") }) {
		t.Errorf("got %+v", e)
	}
}

func TestRecovery(t *testing.T) {
	for guilty, want := range map[string]struct {
		reason   string
		restarts bool
	}{
		"loses": {"the device was lost", false}, "kills": {"the browser died", true}, "hangs": {"no answer within the time limit of 10ms", true},
	} {
		e, s, call := script(t, "all", "fast", guilty)
		if guilty != "hangs" {
			s.Timeout = time.Hour
		}
		entries, err := s.Run(t.Context(), call)
		if got := verdicts(entries); got != "fast pass; "+guilty+" error "+want.reason+"; plain pass" || err != nil {
			t.Errorf("got %s, %v", got, err)
		}
		if e.opens < 2 || (e.restarts > 0) != want.restarts {
			t.Errorf("%s: %d devices and %d restarts", guilty, e.opens, e.restarts)
		}
	}
}

func TestADeathThatDoesNotRecurIsRecorded(t *testing.T) {
	for variant, want := range map[string]bool{"flaky": true, "kills": false} {
		_, s, call := script(t, "all", variant)
		s.Timeout = time.Hour
		if _, err := s.Run(t.Context(), call); err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		if err := report.Text(&text, s.File, false); err != nil || strings.Contains(text.String(), "broke off: the browser died") != want {
			t.Errorf("%s: %v\n%s", variant, err, &text)
		}
	}
}

func TestARunStopsWithoutItsOwnAdapter(t *testing.T) {
	for want, spoil := range map[string]func(*scripted){
		"no browser starts":               func(e *scripted) { e.cannotRestart = true },
		"offers second in place of first": func(e *scripted) { e.adapter = "second" },
	} {
		e, s, call := script(t, "", "kills")
		spoil(e)
		if _, err := s.Run(t.Context(), call); err == nil || !strings.Contains(err.Error(), want) || s.File.Count() != (result.Counts{Error: 1}) {
			t.Errorf("got %v and %s, want %s", err, verdicts(s.File.Results), want)
		}
	}
}

func TestAnInterruptBlamesNoKernel(t *testing.T) {
	e, s, call := script(t, "", "interrupted")
	ctx, cancel := context.WithCancel(t.Context())
	e.interrupt = cancel
	if _, err := s.Run(ctx, call); !errors.Is(err, context.Canceled) || len(s.File.Results) > 0 || e.restarts > 0 {
		t.Errorf("got %v, %q and %d restarts", err, verdicts(s.File.Results), e.restarts)
	}
}

func TestOnlyALargeCaseGetsPlainAsItsReference(t *testing.T) {
	e, s, call := script(t, "", "fast")
	for _, side := range []int{2, 400} {
		c := *call.Case
		c.Inputs[0].Shape, c.Outputs = []int{side, side}, nil
		sized, _ := library.Builtin(c.Op).Bind(&c)
		if _, err := s.Run(t.Context(), sized); err != nil || (e.lastTask.Plain != nil) != (side == 400) {
			t.Errorf("%d by %d has the reference %v: %v", side, side, e.lastTask.Plain, err)
		}
	}
}

func TestAnAnswerWithoutCeilingsIsAnError(t *testing.T) {
	_, s, _ := script(t, "")
	if err := s.MeasureCeilings(t.Context()); err == nil {
		t.Error("no error")
	}
}

func TestThePeerRunsOnceWhateverHappensBesideIt(t *testing.T) {
	for variant, want := range map[string]string{
		"refused" + experimental: "plain pass; ort-web pass", "loses": "loses error the device was lost; ort-web pass",
	} {
		_, s, call := script(t, "", variant)
		s.PeerURL, s.Timeout = "/peer/", time.Hour
		if entries, err := s.Run(t.Context(), call); verdicts(entries) != want || err != nil || !entries[1].Peer {
			t.Errorf("got %s, %v; want %s", verdicts(entries), err, want)
		}
	}
}
