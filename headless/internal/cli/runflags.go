package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/ortweb"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/replay"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/text/spell"
)

// runFlags are those of run and of test, which differ only in whether they time.
type runFlags struct {
	outputFlags
	input     inputFlags
	device    deviceFlags
	demands   demandFlags
	options   runner.Options
	label     string
	shard     result.Shard
	reverse   bool
	watch     bool
	baseline  []string
	threshold float64
	replay    string
	dump      string
	tuning    string
	peer      string
	peerDir   string
	// script is what the file of replay holds.
	script *replay.Script
	// step, if set, gives a case its entries.
	step job.Step
	// given reports whether a flag was on the command line.
	given func(name string) bool
	// afterRun, if set, sees each browser's results once they are reported.
	afterRun func(*result.File) error
}

func (f *runFlags) register(cmd *cobra.Command, defaultVariant string) {
	f.registerShared(cmd)
	f.demands.register(cmd)
	f.registerOutputs(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.options.Variant, "variant", defaultVariant, "run the variant `NAME`, or all that can run")
	choiceFlag(cmd, &f.options.Cache, "cache", "time on the same buffers, or rotate among enough to defeat the cache", result.Warm, result.Cold)
	flags.StringVar(&f.label, "label", "", "call the run `NAME` in reports and comparisons; NAME,NAME for two browsers")
	flags.Func("shard", "take only part `I/N` of the cases; merge joins the parts", func(text string) (err error) {
		f.shard, err = result.ParseShard(text)
		return err
	})
	flags.BoolVar(&f.reverse, "reverse", false, "take the cases last to first")
	flags.StringArrayVar(&f.baseline, "baseline", nil, "compare with the results in `FILE`, and fail on a regression; repeat it for several runs")
	flags.StringVar(&f.replay, "replay", "", "run the very cases and shaders of the result `FILE`")
	flags.StringVar(&f.dump, "dump", "", "write each variant's inputs, results and expected values as .npy files under `DIR`")
	f.given, f.threshold = flags.Changed, compare.DefaultThreshold
}

// registerShared adds the flags that tune has too.
func (f *runFlags) registerShared(cmd *cobra.Command) {
	f.input.register(cmd)
	f.device.register(cmd)
	cmd.Flags().BoolVar(&f.options.NoFusion, "no-fusion", false, "run each node of a model by itself, with no fused operator")
	choiceFlag(cmd, &f.options.Sanitize, "sanitize", "whose variants the interpreter searches for races and other hazards",
		result.SanitizeUser, result.SanitizeAll, result.SanitizeOff)
}

// registerTimed adds the flags that only a timed run has.
func (f *runFlags) registerTimed(cmd *cobra.Command) {
	const ortPeer = "ort"
	f.options.Timed = true
	flags := cmd.Flags()
	flags.StringVar(&f.tuning, "tuning", "", "use the variants and tunables that tune wrote to `FILE`")
	flags.Var(choice{&f.peer, []string{ortPeer}}, "peer", "run ONNX Runtime Web "+ortweb.Version+" beside each case")
	flags.StringVar(&f.peerDir, "peer-dir", "", "take the peer's npm package from `DIR`, in place of fetching it")
	flags.BoolVar(&f.options.TimeUnchecked, "time-unchecked", false, "time a kernel even if nothing can check it")
	flags.BoolVar(&f.watch, "watch", false, "run again in the same browser whenever a kernel or a case is saved")
	registerThreshold(cmd, &f.threshold)
	complete(cmd, "peer", ortPeer)
}

func (f *runFlags) validate(in *input) error {
	if f.options.Timed && f.device.interprets() {
		return errNoTimes
	}
	lib := in.library
	if f.script == nil { // a replayed variant need not exist any more
		name := f.options.Variant
		if result.IsOneVariant(name) && !slices.ContainsFunc(lib.Operators, f.hasVariant) {
			return fmt.Errorf("--variant: unknown variant %q%s", name, spell.Hint(name, lib.VariantNames()))
		}
		if err := f.demands.validate(lib); err != nil {
			return err
		}
	}
	return f.device.validate(lib)
}

// hasVariant reports whether --variant names one of an operator's, with or without its folder.
func (f *runFlags) hasVariant(o *library.Operator) bool {
	return slices.ContainsFunc(o.Variants, func(v library.Variant) bool { return v.IsCalled(f.options.Variant) })
}

// validateCases refuses what the flags cannot do with these cases.
func (f *runFlags) validateCases(in *input) error {
	if f.replay != "" && f.script == nil {
		return errors.New("--replay takes its cases from the result file, and from nowhere else")
	}
	if files := dataFiles(in.calls); f.device.Remote.Site != "" && len(files) > 0 {
		return fmt.Errorf("a page from --site cannot read the data file %s; leave out the cases that have one", files[0])
	}
	return nil
}
