package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/run/job"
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
	return cmp.Or(a.runInput(ctx, f, in), in.leftOut)
}

// checkedRun is a run whose flags and files have been checked.
type checkedRun struct {
	*runFlags
	in  *input
	job *job.Job
	// targets has the browser of each of the job's lanes.
	targets []browser.Config
	// dumpers has one for each lane, or none.
	dumpers []*dumper
}

func (a *app) checkRun(f *runFlags, in *input) (r *checkedRun, err error) {
	if err := cmp.Or(f.validate(in), f.validateCases(in), a.loadKnownFailures(&f.demands)); err != nil {
		return nil, err
	}
	j := &job.Job{Settings: f.options.Settings, Shard: f.shard.Shard, Reverse: f.reverse, Demands: f.demands.Demands, Threshold: f.threshold}
	j.Step, j.Given = f.step, f.mustCheck(in)
	if _, err := j.Arrange(in.calls); err != nil {
		return nil, err
	}
	if j.Baseline, err = a.readBaseline(f.baseline, in.calls); err != nil {
		return nil, err
	}
	r = &checkedRun{runFlags: f, in: in, job: j}
	if r.targets, j.Lanes, err = f.lanes(); err != nil {
		return nil, err
	}
	return r, a.checkDestinations(r)
}

func (a *app) runInput(ctx context.Context, f *runFlags, in *input) error {
	r, err := a.checkRun(f, in)
	if err != nil {
		return err
	}
	began, stopped := a.drive(ctx, r)
	if !began && ctx.Err() == nil {
		return stopped
	}
	outcome := r.job.Conclude(stopped == nil)
	if !began {
		return a.interrupted(ctx, a.writeOutputs(&f.outputFlags, outcome.Runs, nil))
	}
	reported := a.report(r, outcome)
	if ctx.Err() != nil && stopped != nil {
		return a.interrupted(ctx, reported)
	}
	err = cmp.Or(reported, stopped, a.judge(outcome.Runs))
	if err == nil && outcome.Regressed {
		return errRegressed
	}
	return err
}

// interrupted says what else went wrong, since an interrupt hides any error that is returned.
func (a *app) interrupted(ctx context.Context, also error) error {
	if also != nil {
		a.say("wgslbench: %v", also)
	}
	return ctx.Err()
}

// report writes the files that were asked for, and prints the tables.
func (a *app) report(r *checkedRun, outcome job.Outcome) error {
	defer a.warnOfUnusedTuning(r, outcome.Runs) // below the table, where it is seen
	err := a.writeOutputs(&r.outputFlags, outcome.Runs, outcome.Comparisons)
	for _, d := range r.dumpers {
		err = errors.Join(err, d.failure)
	}
	if r.takesStdout() {
		return err
	}
	for i, run := range outcome.Runs {
		err = errors.Join(err, a.gap(i), report.Text(a.stdout, run.File, a.colour()))
		if r.afterRun != nil {
			err = errors.Join(err, r.afterRun(run.File))
		}
	}
	for _, c := range outcome.Comparisons {
		err = errors.Join(err, a.gap(1), report.ComparisonText(a.stdout, c))
	}
	return err
}

// gap sets the report of an index apart from the one before.
func (a *app) gap(index int) (err error) {
	if index > 0 {
		_, err = fmt.Fprintln(a.stdout)
	}
	return err
}

func (a *app) runCommand() *cobra.Command {
	f := &runFlags{}
	var watch bool
	cmd := &cobra.Command{
		Use:   "run [PATH...]",
		Short: "Check and time each case's default variant",
		Long: `Check and time each case's default variant, and any variants that --kernels adds.

A PATH is a case file, or a folder of them. With none, the built-in cases are used:
all of them on a GPU, and the smoke preset on a software adapter.`,
		Example: `  wgslbench run
  wgslbench run --filter MatMulBnb4 --variant all --json result.json
  wgslbench run --kernels my-kernel my-kernel --watch`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if watch {
				return a.watch(cmd.Context(), f, cmd.Flags(), paths)
			}
			return a.run(cmd.Context(), f, paths)
		},
	}
	f.register(cmd, "")
	f.registerTimed(cmd)
	cmd.Flags().BoolVar(&watch, "watch", false, "run again in the same browser whenever a kernel or a case is saved")
	return cmd
}
