package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

func (a *app) run(ctx context.Context, f *runFlags, paths []string) (err error) {
	var in *input
	if f.replay != "" {
		in, err = a.loadReplay(f, paths)
	} else {
		in, err = a.load(&f.input, paths)
	}
	if err != nil {
		return err
	}
	return a.runInput(ctx, f, in)
}

// job is a run whose flags and files have been checked.
type job struct {
	*runFlags
	in    *input
	lanes []*lane
	base  *compare.Side // nil without --baseline
}

func (a *app) newJob(f *runFlags, in *input) (j *job, err error) {
	j = &job{runFlags: f, in: in}
	if err := cmp.Or(f.validate(in), f.validateCases(in), a.loadKnownFailures(&f.gate)); err != nil {
		return nil, err
	}
	if j.base, err = readBaseline(f.baseline, in.calls); err != nil {
		return nil, err
	}
	j.lanes, err = f.newLanes()
	return j, err
}

func (a *app) runInput(ctx context.Context, f *runFlags, in *input) error {
	j, err := a.newJob(f, in)
	if err != nil {
		return err
	}
	began, stopped := a.drive(ctx, j)
	if !began && ctx.Err() == nil {
		return stopped
	}
	runs := j.results(stopped == nil)
	if !began {
		return a.interrupted(ctx, a.writeOutputs(&f.outputFlags, runs, nil))
	}
	reported, regressed := a.conclude(j, runs)
	if ctx.Err() != nil && stopped != nil {
		return a.interrupted(ctx, reported)
	}
	return cmp.Or(reported, stopped, a.judge(runs), regressed)
}

// runAndReport is a run in a browser that stays open. What the cases come to is
// reported but is no error: it fails only if it could not run them or write its reports.
func (a *app) runAndReport(ctx context.Context, f *runFlags, c *connection, in *input) error {
	j, err := a.newJob(f, in)
	if err != nil {
		return err
	}
	j.lanes[0].conn = c
	calls, err := f.arrange(a.casesFor(in, &c.File.Environment))
	if err != nil {
		return err
	}
	stopped := a.alternate(ctx, j, calls)
	runs := j.results(stopped == nil)
	reported, _ := a.conclude(j, runs)
	_ = a.judge(runs)
	return cmp.Or(reported, stopped)
}

// interrupted says what else went wrong, since an interrupt hides any error that is returned.
func (a *app) interrupted(ctx context.Context, also error) error {
	if also != nil {
		a.say("wgslbench: %v", also)
	}
	return ctx.Err()
}

// conclude compares and reports. Only the baseline can make a regression: browsers are expected to differ.
func (a *app) conclude(j *job, runs []result.Part) (reported, regressed error) {
	defer a.warnIdle(j.in.library, runs) // below the table, where it is seen
	var comparisons []*compare.Comparison
	for _, run := range runs {
		if j.base != nil {
			comparisons = append(comparisons, compare.Sides(*j.base, compare.One(run.Name, run.File), j.threshold))
		}
	}
	if slices.ContainsFunc(comparisons, (*compare.Comparison).Regressed) {
		regressed = errRegressed
	}
	for _, run := range runs[1:] {
		comparisons = append(comparisons, compare.Sides(compare.One(runs[0].Name, runs[0].File), compare.One(run.Name, run.File), j.threshold))
	}
	reported = a.writeOutputs(&j.outputFlags, runs, comparisons)
	if j.takesStdout() {
		return reported, regressed
	}
	for i, run := range runs {
		reported = errors.Join(reported, a.gap(i), report.Text(a.stdout, run.File, a.colour()))
		if j.afterRun != nil {
			reported = errors.Join(reported, j.afterRun(run.File))
		}
	}
	for _, c := range comparisons {
		reported = errors.Join(reported, a.gap(1), report.ComparisonText(a.stdout, c))
	}
	return reported, regressed
}

// gap sets the report of an index apart from the one before.
func (a *app) gap(index int) (err error) {
	if index > 0 {
		_, err = fmt.Fprintln(a.stdout)
	}
	return err
}
