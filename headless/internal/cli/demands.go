package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/text/spell"
)

// demandFlags are the demands of a CI job.
type demandFlags struct {
	demand.Demands
	knownFile string
}

func (f *demandFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.FailOnSkip, "fail-on-skip", false, "fail if any case was skipped")
	flags.StringSliceVar(&f.Require, "require", nil, "fail if `VARIANT`, or OP/VARIANT, ran on no case; may be repeated")
	flags.StringVar(&f.knownFile, "known-failures", "", "excuse the failures listed in `FILE`, and fail if one of them passes")
}

func (a *app) loadKnownFailures(f *demandFlags) error {
	if f.knownFile == "" {
		return nil
	}
	data, err := disk.ReadLimited(f.knownFile)
	if err != nil {
		return fmt.Errorf("--known-failures %s: %w", f.knownFile, disk.Cause(err))
	}
	a.reads.Add(f.knownFile)
	known, problems := demand.ReadKnown(f.knownFile, data)
	f.Known = known
	return a.sayProblems(problems)
}

// validate refuses a mistyped variant before the run, and not after it.
func (f *demandFlags) validate(lib *library.Library) error {
	for _, name := range f.Require {
		if !slices.ContainsFunc(lib.Operators, func(o *library.Operator) bool {
			return slices.ContainsFunc(o.Variants, func(v library.Variant) bool { return demand.Names(name, o.Name, v.Name) })
		}) {
			return fmt.Errorf("--require: unknown variant %q%s", name, spell.Hint(name, lib.VariantNames()))
		}
	}
	return nil
}

// mustCheck is what the user gave, less what they left out with a flag.
func (f *runFlags) mustCheck(in *input) result.Given {
	given := in.given
	if f.script == nil {
		given.Variants = slices.DeleteFunc(job.UserVariants(in.library), func(v result.GivenVariant) bool {
			hasCase := slices.ContainsFunc(in.calls, func(call *op.Call) bool { return call.Case.Op == v.Op })
			return f.options.NoFusion && in.library.Find(v.Op).Fusion != nil && !hasCase
		})
	}
	given = job.OfVariant(given, f.options.Variant)
	if f.input.Selection != (suite.Selection{}) || f.input.op != "" && len(given.Paths) == 0 {
		given = job.OfCases(given, in.calls)
	}
	return given
}

// judge says what the demands made of each run, and returns the worst exit status among them.
func (a *app) judge(runs []result.Part) error {
	for _, run := range runs {
		prefix := ""
		if len(runs) > 1 {
			prefix = run.Name + ": "
		}
		for _, e := range run.Entries() {
			if e.KnownFailure != "" {
				a.say("%sknown failure: %s %s: %s", prefix, e.ID(), e.Variant, e.KnownFailure)
			} else if e.Idle {
				a.say("%swarning: %s/%s %s", prefix, e.Op, e.Variant, e.Reason)
			}
		}
		for _, violation := range run.Violations {
			a.say("%s%s", prefix, violation)
		}
	}
	for _, what := range demand.Unchecked(filesOf(runs)...) {
		a.say("%s", what)
	}
	return exitOf[job.Judge(filesOf(runs)...)]
}

// exitOf turns a verdict into an exit status.
var exitOf = map[job.Verdict]error{
	job.Failed:     exitError{status: statusFailed},
	job.Incomplete: exitError{statusFailed, errors.New("the run is incomplete")},
	job.Unchecked:  exitError{statusNoDevice, errors.New("not all that was given was checked")},
	job.AllSkipped: exitError{statusNoDevice, errors.New("every selected case was skipped")},
}
