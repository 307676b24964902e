package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

func (a *app) reportCommand() *cobra.Command {
	var outputs outputFlags
	cmd := &cobra.Command{
		Use:   "report RESULT.json",
		Short: "Write reports from a result file; needs no browser",
		Long: `Write reports from a result file; needs no browser.

With no flag, it prints the table that the run printed. The exit status does not depend on the results.`,
		Example: `  wgslbench report result.json --html report.html --junit junit.xml
  wgslbench report result.json --markdown -`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("report takes one result file; merge joins several")
			}
			a.reads.Add(args[0])
			f, err := readResult(args[0])
			if err = cmp.Or(err, a.validateOutputs(&outputs, nil)); err != nil {
				return err
			}
			if len(outputs.asked()) == 0 {
				return report.Text(a.stdout, f, a.colour())
			}
			return a.writeOutputs(&outputs, []result.Part{{File: f}}, nil)
		},
	}
	outputs.registerOutputs(cmd)
	return cmd
}
