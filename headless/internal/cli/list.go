package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/report"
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
			var lines strings.Builder
			for _, call := range in.calls {
				lines.WriteString(report.Printable(call.Case.ID()) + "\n")
			}
			_, err = io.WriteString(a.stdout, lines.String())
			return cmp.Or(err, in.leftOut)
		},
	}
	flags.register(cmd)
	return cmd
}
