package job_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/runner"
)

type started []string

func (s *started) Start(name string)   { *s = append(*s, name) }
func (*started) Finish([]result.Entry) {}

// run takes the cases a, b and c through browsers that each give every case one status.
func run(t *testing.T, j *job.Job, statuses ...result.Status) (order string, _ job.Outcome) {
	t.Helper()
	j.Lanes, _ = job.NewLanes([]string{"chrome", "firefox"}[:len(statuses)], "")
	gives := map[*runner.Session]result.Status{}
	for i, l := range j.Lanes {
		l.Session = &runner.Session{File: runner.NewFile(result.Settings{})}
		gives[l.Session] = statuses[i]
	}
	j.Step = func(_ context.Context, s *runner.Session, call *op.Call) ([]result.Entry, error) {
		s.File.Results = append(s.File.Results, result.Entry{Op: "Op", Case: call.Case.Name, Variant: "plain", Status: gives[s]})
		return nil, nil
	}
	var calls []*op.Call
	for _, name := range []string{"a", "b", "c"} {
		calls = append(calls, &op.Call{Case: &casefile.Case{Op: "Op", Name: name}})
	}
	calls, err := j.Arrange(calls)
	var names started
	if err != nil || j.Run(t.Context(), calls, &names) != nil {
		t.Fatal("the run failed: ", err)
	}
	return strings.Join(names, ", "), j.Conclude(true)
}

func TestBrowsersTakeTurnsToGoFirst(t *testing.T) {
	order, _ := run(t, &job.Job{Shard: result.Shard{Index: 1, Count: 2}, Reverse: true}, result.Pass, result.Pass)
	if want := "chrome: Op/c, firefox: Op/c, firefox: Op/a, chrome: Op/a"; order != want {
		t.Errorf("got %s, want %s", order, want)
	}
}

func TestOnlyTheBaselineMakesARegression(t *testing.T) {
	_, browsers := run(t, &job.Job{}, result.Pass, result.Skip)
	if browsers.Regressed || len(browsers.Comparisons) != 1 || !browsers.Comparisons[0].Regressed() {
		t.Errorf("two browsers that differ gave %+v", browsers)
	}
	base := compare.One("base", browsers.Runs[0].File)
	for status, want := range map[result.Status]bool{result.Pass: false, result.Skip: true} {
		if _, o := run(t, &job.Job{Baseline: &base}, status); o.Regressed != want {
			t.Errorf("pass, and then %s: regressed is %v", status, o.Regressed)
		}
	}
}

func TestJudge(t *testing.T) {
	for status, want := range map[result.Status]job.Verdict{result.Pass: job.Passed, result.Skip: job.AllSkipped, result.Error: job.Failed} {
		if _, o := run(t, &job.Job{}, status); job.Judge(o.Runs[0].File) != want {
			t.Errorf("%s: got %v, want %v", status, job.Judge(o.Runs[0].File), want)
		}
	}
	unstarted := &job.Job{Lanes: []*job.Lane{{Name: "chrome"}}}
	if got := job.Judge(unstarted.Conclude(false).Runs[0].File); got != job.Incomplete {
		t.Errorf("a run without a device: got %v", got)
	}
}

func TestLaneNames(t *testing.T) {
	for _, c := range []struct{ browsers, label, want string }{
		{"chrome", "", "[chrome/]"},
		{"chrome", "a,b", "[a,b/a,b]"},
		{"chrome chrome firefox", "", "[chrome-1/chrome-1 chrome-2/chrome-2 firefox/firefox]"},
		{"chrome firefox", "x", "[x-chrome/x-chrome x-firefox/x-firefox]"},
		{"chrome firefox", "a,b", "[a/a b/b]"},
		{"chrome firefox", "a,b,c", "[]"},
	} {
		lanes, err := job.NewLanes(strings.Fields(c.browsers), c.label)
		var names []string
		for _, l := range lanes {
			names = append(names, l.Name+"/"+l.Label)
		}
		if fmt.Sprint(names) != c.want || (err != nil) != (names == nil) {
			t.Errorf("%s as %q: got %v, %v; want %s", c.browsers, c.label, names, err, c.want)
		}
	}
}
