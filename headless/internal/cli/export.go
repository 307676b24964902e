package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/export"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
	"example.com/wgslbench/internal/text/spell"
)

type exportFlags struct {
	input              inputFlags
	device             deviceFlags
	variant, from, out string
	tuning             string
	dispatch           int
}

func (a *app) exportCommand() *cobra.Command {
	f := &exportFlags{}
	cmd := &cobra.Command{
		Use:   "export OP/NAME [PATH...]",
		Short: "Write one case's final WGSL, bindings, and a standalone test page",
		Long: `Write the final WGSL of one case, its bindings and dispatch sizes (plan.json), and
index.html, which checks and times the kernel with no WebAssembly and no requests.

The kernel is planned for any WebGPU device, with no browser. With --browser or
--adapter, or for a variant that needs more, it is planned for the browser's device.
With --from it is what ran in that result file. No file is ever overwritten.`,
		Example: `  wgslbench export MyOp/known-values my-op --kernels my-op --out taken
  wgslbench export MyOp/known-values --kernels my-op --from result.json --variant plain`,
		Args:              needsCase,
		ValidArgsFunction: completeBuiltinCase,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var k export.Kernel
			if f.from != "" {
				k, err = a.kernelThatRan(f, args[0])
			} else {
				askBrowser := slices.ContainsFunc([]string{"browser", "adapter", "webdriver"}, cmd.Flags().Changed)
				k, err = a.plannedKernel(cmd.Context(), f, args[0], args[1:], askBrowser)
			}
			if err != nil {
				return err
			}
			return a.writeExport(k, f.out)
		},
	}
	f.input.register(cmd)
	f.device.register(cmd)
	cmd.Flags().StringVar(&f.variant, "variant", "", "export the variant `NAME`, in place of the one in --kernels or else the default")
	cmd.Flags().StringVar(&f.from, "from", "", "export what ran in the result `FILE`")
	cmd.Flags().StringVar(&f.tuning, "tuning", "", "export the variant and tunables that tune wrote to `FILE`")
	cmd.Flags().IntVar(&f.dispatch, "dispatch", 0, "of a recording, export the dispatch of this `NUMBER`, from 1")
	cmd.MarkFlagsMutuallyExclusive("dispatch", "from")
	cmd.MarkFlagsMutuallyExclusive("tuning", "from")
	cmd.MarkFlagsMutuallyExclusive("tuning", "variant")
	cmd.Flags().StringVar(&f.out, "out", "", "write into `DIR`, in place of a folder named OP-NAME-VARIANT")
	return cmd
}

func (a *app) writeExport(k export.Kernel, dir string) error {
	dir = cmp.Or(dir, export.SafeName(k.Call.Case.ID()+"-"+k.Plan.Variant))
	files, err := export.Files(k)
	if err == nil {
		err = a.create(dir, files)
	}
	if err == nil {
		a.say("That is the variant %s, planned for %s. Open %s in a browser to run it.", k.Plan.Variant, k.Device, filepath.Join(dir, export.PageFile))
	}
	return err
}

func (a *app) kernelThatRan(f *exportFlags, id string) (export.Kernel, error) {
	lib, err := a.loadKernels(&f.input)
	if err != nil {
		return export.Kernel{}, err
	}
	file, err := readResult(f.from)
	if err != nil {
		return export.Kernel{}, err
	}
	if _, ok := file.Definitions[id]; !ok {
		return export.Kernel{}, fmt.Errorf("%s has no case %q%s", f.from, id, spell.Hint(id, slices.Sorted(maps.Keys(file.Definitions))))
	}
	k, err := export.FromResult(lib, file, id, f.variant)
	if err == nil {
		err = a.admitDataFiles(&f.input, f.from, []*op.Call{k.Call}) // the page will hold them
	}
	if err != nil {
		return k, fmt.Errorf("%s: %w", f.from, err)
	}
	return k, nil
}

func (a *app) plannedKernel(ctx context.Context, f *exportFlags, id string, paths []string, askBrowser bool) (export.Kernel, error) {
	lib, call, err := a.loadCase(&f.input, id, paths)
	if err == nil {
		err = f.device.validate(lib)
	}
	if err != nil {
		return export.Kernel{}, err
	}
	chosen, err := a.atDispatch(chosenKernel{lib, call, f.variant}, f.dispatch)
	if err != nil {
		return export.Kernel{}, err
	}
	lib, call = chosen.library, chosen.call
	choices := []tune.Choice{{Variant: chosen.variant}}
	if f.tuning != "" {
		tuning, err := readTuning(f.tuning)
		if err != nil {
			return export.Kernel{}, err
		}
		if choices = tuning.For(call.Case); len(choices) == 0 {
			return export.Kernel{}, fmt.Errorf("%s has no choice for %s", f.tuning, id)
		}
	}
	if !askBrowser && len(choices) == 1 { // among several, the browser's device decides
		k, err := export.Portable(lib, call, choices[0])
		if !errors.Is(err, export.ErrNeedsDevice) {
			return k, err
		}
		a.say("%v, so it is planned for the browser's device.", err)
	}
	s, err := a.connect(ctx, &f.device, lib, runner.Options{Settings: result.Settings{Cache: result.Warm}})
	if err != nil {
		return export.Kernel{}, err
	}
	a.endBrowsers() // it was opened only to learn what the device is
	want, name := choices[0], report.Adapter(&s.File.Environment)
	if f.tuning != "" {
		var found bool
		if want, found = (&tune.File{Choices: choices}).Find(s.File, call.Case); !found {
			return export.Kernel{}, fmt.Errorf("%s has no choice for %s on %s", f.tuning, id, name)
		}
	}
	return export.ForDevice(lib, call, want, s.File.Environment.Info, name)
}

// needsCase refuses a command line that lacks its first argument.
func needsCase(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New(cmd.Name() + " needs a case as OP/NAME; `wgslbench list` shows them")
	}
	return nil
}

// completeBuiltinCase offers OP/NAME for the first argument, and files for the rest.
func completeBuiltinCase(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	lib, _ := library.Load()
	s := suite.New(lib, "")
	s.AddBuiltin()
	return op.IDs(s.Calls), cobra.ShellCompDirectiveNoFileComp
}
