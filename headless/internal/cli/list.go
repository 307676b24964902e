package cli

import (
	"cmp"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"github.com/spf13/cobra"
)

func (a *app) listCommand() *cobra.Command {
	var flags inputFlags
	cmd := &cobra.Command{
		Use:   "list [PATH...]",
		Short: "Validate cases and print each as OP/NAME; needs no browser",
		Example: `  wgslbench list --preset smoke
  wgslbench list my-cases.json`,
		RunE: func(_ *cobra.Command, paths []string) error {
			in, err := a.load(&flags, paths)
			if err != nil {
				return err
			}
			if err := plan.FindMistakes(in.library, in.calls); err != nil {
				return err
			}
			for _, call := range in.calls {
				a.sayCaveats(call)
			}
			return cmp.Or(a.printNames(op.IDs(in.calls)...), in.leftOut)
		},
	}
	flags.register(cmd)
	return cmd
}

// sayCaveats tells what a name does not: that the case would be skipped, and the sizes that a model was given unasked.
func (a *app) sayCaveats(call *op.Call) {
	c := call.Case
	if c.Unsupported != "" {
		a.say("skip: %s: %s", c.ID(), c.Unsupported)
	}
	if call.IsModel() && c.Notes != "" {
		a.say("note: %s: %s", c.ID(), c.Notes)
	}
}
