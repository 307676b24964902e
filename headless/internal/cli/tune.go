package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
)

type tuneFlags struct {
	runFlags
	budget time.Duration
}

func (a *app) tuneCommand() *cobra.Command {
	f := &tuneFlags{}
	f.options.Timed = true
	cmd := &cobra.Command{
		Use:   "tune [PATH...]",
		Short: "Search variants and tunables for the fastest on this device",
		Long: `Search variants and tunables for the fastest on this device.

Every candidate is checked before it is timed. The default is kept unless another
is faster beyond noise. The choices are added to the tuning file after each case.`,
		Example: `  wgslbench tune --filter MatMulBnb4 --budget 20s --tuning tuning.json
  wgslbench run --filter MatMulBnb4 --tuning tuning.json`,
		RunE: func(cmd *cobra.Command, paths []string) error { return a.tune(cmd.Context(), f, paths) },
	}
	f.registerShared(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Variant, "variant", result.AllVariants, "search only the variant `NAME`, beside the default as it is")
	choiceFlag(cmd, &f.options.Cache, "cache", "tune for a warm or a cold cache", result.Warm, result.Cold)
	flags.StringVar(&f.tuning, "tuning", "tuning.json", "add the choices to `FILE`")
	flags.DurationVar(&f.budget, "budget", 10*time.Second, "start no more candidates of a case after this `DURATION`")
	return cmd
}

func (a *app) tune(ctx context.Context, f *tuneFlags, paths []string) error {
	in, err := a.load(&f.input, paths)
	if err != nil {
		return err
	}
	if f.budget <= 0 {
		return errors.New("--budget must be above zero")
	}
	_, err = tuningSoFar(f.tuning)
	if err := errors.Join(err, f.validate(in), disk.Writable(f.tuning)); err != nil {
		return err
	}
	s, err := a.connect(ctx, &f.device, in.library, f.options)
	if err != nil {
		return err
	}

	calls := s.TunedCases(a.casesFor(in, s.File.Environment.Software))
	for i, call := range calls {
		a.say("[%d/%d] %s", i+1, len(calls), call.Case.ID())
		if err := a.tuneCase(ctx, f, s, call); err != nil {
			return err
		}
	}
	s.File.Complete = true
	if s.File.Count().Pass > 0 {
		a.say("The choices are in %s; `wgslbench run --tuning %s` uses them.", f.tuning, f.tuning)
	}
	return cmp.Or(exitOf[job.Judge(s.File)], in.leftOut)
}

func (a *app) tuneCase(ctx context.Context, f *tuneFlags, s *runner.Session, call *op.Call) error {
	out, choice, err := s.Tune(ctx, call, runner.TuneOptions{Budget: f.budget})
	if err != nil {
		return exitError{statusFailed, err}
	}
	if err := a.print(tuneText(out)); err != nil || choice == nil {
		return err
	}
	return addChoice(f.tuning, *choice)
}

func tuneText(out tune.Outcome) string {
	if e := &out.Default; e.Plan == nil {
		return report.Wrap("", e.ID()) + report.Wrap("  ", string(e.Status)+": "+e.Reason)
	}
	line := func(label string, e *result.Entry) string {
		text := fmt.Sprintf("%s: %s %s: ", label, e.Variant, plan.TunableText(e.Plan.Tunables))
		if e.Timed() {
			return report.Wrap("  ", text+report.Duration(e.MedianUs)+" "+report.Spread(e))
		}
		return report.Wrap("  ", text+string(e.Status)+" "+e.Reason)
	}
	text := report.Wrap("", out.Default.ID()) + line("default", &out.Default)
	conclusion := "the default is kept"
	if out.Best.ShaderHash != out.Default.ShaderHash {
		text, conclusion = text+line("chosen", &out.Best), "the default did not pass"
		if out.Default.Timed() {
			conclusion = fmt.Sprintf("%.2f times as fast as the default", out.Default.MedianUs/out.Best.MedianUs)
		}
	}
	for i := range out.Rejected {
		text += line("rejected", &out.Rejected[i])
	}
	scope := "until the budget was spent"
	if out.Exhausted {
		scope = "which is all there are"
	}
	return text + report.Wrap("  ", fmt.Sprintf("tried %d candidates, %s; %s", out.Tried, scope, conclusion))
}
