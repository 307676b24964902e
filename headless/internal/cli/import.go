package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/op"
)

func (a *app) importCommand() *cobra.Command {
	var flags inputFlags
	var dir string
	cmd := &cobra.Command{
		Use:   "import MODEL|RECORDING --out DIR",
		Short: "Write a model's calls as case files, or a recording's shaders as kernel folders; needs no browser",
		Long: `Write a model's distinct calls as case files, one for each operator. A case's
args.occurrences says how often its step makes it. With --kernels, the calls
of your own fused operators are written too, wherever their graphs occur.

Of a recording, write a kernel folder for each distinct shader, with the real inputs
and outputs as its case: recorded.wgsl is the reference, and mine.wgsl a copy to edit.`,
		Example: `  wgslbench import qwen3-0.6b.onnx --out qwen-cases
  wgslbench import model.onnx --step 8:2048 --out cases`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error { return a.importModels(&flags, paths, dir) },
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&dir, "out", "", "write the files into `DIR`")
	return cmd
}

func (a *app) importModels(f *inputFlags, paths []string, dir string) error {
	if dir == "" {
		return errors.New("--out DIR must say where to write the case files")
	}
	in, err := a.load(f, paths)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(in.calls, func(call *op.Call) bool { return call.Recording() != nil }) {
		if len(in.calls) > 1 {
			return errors.New("import takes one recording at a time, and nothing beside it")
		}
		return a.importRecording(in.calls[0], dir)
	}
	steps := slices.DeleteFunc(in.calls, func(call *op.Call) bool { return !call.IsModel() })
	if len(steps) == 0 {
		return fmt.Errorf("%s has no model of several nodes; import takes an .onnx file, a test folder or a recording", strings.Join(paths, ", "))
	}
	for _, step := range steps {
		if step.Case.Unsupported != "" {
			a.say("warning: %s: %s", step.Case.ID(), step.Case.Unsupported)
		}
	}
	files := suite.Import(in.library, steps)
	if len(files) == 0 {
		return errors.New("the model makes no call of a known operator, so there is nothing to write")
	}
	return a.create(dir, files)
}
