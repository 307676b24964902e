package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/run/runner"
)

// largeGPUUnits are those of the GPU on which the defaults were chosen.
const largeGPUUnits = 132

type profileFlags struct {
	dispatch      int
	input         inputFlags
	variant, like string
	units         int
}

func (a *app) profileCommand() *cobra.Command {
	f := &profileFlags{}
	cmd := &cobra.Command{
		Use:   "profile OP/NAME [PATH...]",
		Short: "Count the work of each line of a kernel, and say what stands out; needs no browser",
		Long: `Run one case on the interpreter, and count for each line of the shader its storage bytes,
bank conflicts, operations, barriers and idle lanes. The variants in --kernels are shown line by
line, and the default's totals beside theirs. These are counts under a model of a GPU, not times.`,
		Example: `  wgslbench profile MyOp/large my-op --kernels my-op
  wgslbench profile MyOp/large my-op --kernels my-op --like result.json`,
		Args:              needsCase,
		ValidArgsFunction: completeBuiltinCase,
		RunE:              func(_ *cobra.Command, args []string) error { return a.profile(f, args[0], args[1:]) },
	}
	f.input.register(cmd)
	cmd.Flags().StringVar(&f.variant, "variant", "", "profile the variant `NAME`, or all, in place of those in --kernels or else the default")
	cmd.Flags().StringVar(&f.like, "like", "", "plan for the device of the result `FILE`, in place of a large desktop GPU")
	cmd.Flags().IntVar(&f.units, "units", 0, "plan for a device that runs `N` workgroups side by side")
	cmd.Flags().IntVar(&f.dispatch, "dispatch", 0, "of a recording, profile only the dispatch of this `NUMBER`, from 1")
	return cmd
}

func (a *app) profile(f *profileFlags, id string, paths []string) error {
	d, err := f.device()
	if err != nil {
		return err
	}
	lib, call, err := a.loadCase(&f.input, id, paths)
	if err != nil {
		return err
	}
	dispatches, err := a.chosenDispatches(call.Recording(), f.dispatch)
	if err != nil {
		return err
	}
	for i, dispatch := range dispatches {
		k, err := a.atDispatch(chosenKernel{lib, call, f.variant}, dispatch)
		if err != nil {
			return err
		}
		p, err := runner.Profile(k.library, k.call, d, k.variant, disk.ReadPart)
		if err != nil {
			return err
		}
		a.gap(i)
		if err := report.ProfileText(a.stdout, p); err != nil {
			return err
		}
	}
	return nil
}

func (f *profileFlags) device() (device.Info, error) {
	if f.units < 0 || f.units > 1<<16 {
		return device.Info{}, errors.New("--units must be from 1 to 65536")
	}
	d := interpreter.Info()
	d.Adapter, d.Software = "a large desktop GPU", false
	if f.like != "" {
		file, err := readResult(f.like)
		if err != nil {
			return d, err
		}
		d = file.Environment.Info
	}
	d.Units = cmp.Or(f.units, d.Units, largeGPUUnits)
	return d, nil
}
