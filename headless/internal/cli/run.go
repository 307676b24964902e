package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/ortweb"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/runner"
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

// checkedRun is a run whose flags and files have been checked.
type checkedRun struct {
	*runFlags
	in  *input
	job *job.Job
	// browsers has one for each of the job's lanes.
	browsers []browser.Config
	// dumpers has one for each lane, or none.
	dumpers []*dumper
}

func (a *app) checkRun(f *runFlags, in *input) (r *checkedRun, err error) {
	if err := cmp.Or(f.validate(in), f.validateCases(in), a.loadKnownFailures(&f.demands)); err != nil {
		return nil, err
	}
	j := &job.Job{Settings: f.options.Settings, Shard: f.shard, Reverse: f.reverse, Demands: f.demands.Demands, Threshold: f.threshold}
	j.Step, j.Given = f.step, f.mustCheck(in)
	if _, err := j.Arrange(in.calls); err != nil {
		return nil, err
	}
	if j.Baseline, err = a.readBaseline(f.baseline, in.calls); err != nil {
		return nil, err
	}
	r = &checkedRun{runFlags: f, in: in, job: j}
	if r.browsers, err = f.device.browsers(); err != nil {
		return nil, err
	}
	if j.Lanes, err = job.NewLanes(lists.Map(r.browsers, func(b browser.Config) string { return b.Kind }), f.label); err != nil {
		return nil, err
	}
	return r, a.checkDestinations(r)
}

func (a *app) runInput(ctx context.Context, f *runFlags, in *input) error {
	r, err := a.checkRun(f, in)
	if err != nil {
		return err
	}
	if err := a.startLanes(ctx, r); err != nil && ctx.Err() != nil {
		return a.interrupted(ctx, a.writeOutputs(&f.outputFlags, r.job.Conclude(false).Runs, nil))
	} else if err != nil {
		return err
	}
	return cmp.Or(a.runCases(ctx, r), in.leftOut)
}

// startLanes gives each lane its session. The tuning file and the peer are found before any browser starts.
func (a *app) startLanes(ctx context.Context, r *checkedRun) (err error) {
	if err := a.gate.begin(); err != nil {
		return err
	}
	if r.tuning != "" {
		if r.options.Tuning, err = readTuning(r.tuning); err != nil {
			return err
		}
	}
	if r.peer != "" || r.peerDir != "" {
		runtime, err := ortweb.Find(ctx, r.peerDir, a.stderr)
		if err != nil {
			return err
		}
		a.peerDir, r.options.Peer, r.options.PeerURL = r.peerDir, "onnxruntime-web "+runtime.Version, runner.RuntimePath
	}
	for i, lane := range r.job.Lanes {
		if lane.Session, err = a.connectTo(ctx, &r.device, r.browsers[i], r.in.library, r.options); err != nil {
			return err
		}
		if r.options.Timed {
			if err := lane.Session.MeasureCeilings(ctx); err != nil {
				return exitError{statusNoDevice, err}
			}
		}
	}
	return nil
}

// runCases takes the cases through lanes that have started, and reports. Under --watch it fails only if no further run could work.
func (a *app) runCases(ctx context.Context, r *checkedRun) error {
	calls, err := r.job.Arrange(a.casesFor(r.in, r.job.Software()))
	if err != nil {
		return err
	}
	for i, d := range r.dumpers {
		r.job.Lanes[i].Session.Dump = d.write
	}
	p := &progress{app: a, total: len(calls) * len(r.job.Lanes)}
	var stopped error
	if err := r.job.Run(ctx, calls, p); err != nil {
		stopped = exitError{statusFailed, err}
	}
	p.clear()
	if !r.watch {
		a.endBrowsers()
	}
	outcome := r.job.Conclude(stopped == nil)
	reported := a.report(r, outcome)
	if ctx.Err() != nil && stopped != nil {
		return a.interrupted(ctx, reported)
	}
	verdict := a.judge(outcome.Runs)
	if r.watch {
		verdict = nil
	} else if verdict == nil && outcome.Regressed {
		verdict = errRegressed
	}
	return cmp.Or(reported, stopped, verdict)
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
		a.gap(i)
		err = errors.Join(err, report.Text(a.stdout, run.File, a.colour()))
		if r.afterRun != nil {
			err = errors.Join(err, r.afterRun(run.File))
		}
	}
	for _, c := range outcome.Comparisons {
		a.gap(1)
		err = errors.Join(err, report.ComparisonText(a.stdout, c))
	}
	return err
}

func (a *app) runCommand() *cobra.Command {
	f := &runFlags{}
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
			if f.watch {
				return a.watch(cmd.Context(), f, cmd.Flags(), paths)
			}
			return a.run(cmd.Context(), f, paths)
		},
	}
	f.register(cmd, "")
	f.registerTimed(cmd)
	return cmd
}
