package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

func (a *app) mergeCommand() *cobra.Command {
	var outputs outputFlags
	var demands demandFlags
	cmd := &cobra.Command{
		Use:   "merge RESULT.json...",
		Short: "Join the result files of shards; needs no browser",
		Long: `Join the result files of shards; needs no browser.

An argument may be a folder of them. With no flag for a report, the joined file goes to stdout.
The exit status is the one that the whole run would have had, and 1 if a shard is missing.`,
		Example: `  wgslbench merge shard-1.json shard-2.json --json result.json --require plain`,
		RunE:    func(_ *cobra.Command, args []string) error { return a.merge(&outputs, &demands, args) },
	}
	outputs.registerOutputs(cmd)
	demands.register(cmd)
	return cmd
}

func (a *app) merge(outputs *outputFlags, demands *demandFlags, args []string) error {
	if len(args) == 0 {
		return errors.New("merge needs the result files to join; see wgslbench merge --help")
	}
	if len(outputs.asked()) == 0 {
		outputs.json = stdoutPath
	}
	parts, err := a.readResults(args)
	if err = cmp.Or(err, a.loadKnownFailures(demands), a.validateOutputs(outputs, nil)); err != nil {
		return err
	}
	merged, warnings, err := result.Merge(parts)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.say("warning: %s", warning)
	}
	demands.Apply(merged)
	runs := []result.Part{{File: merged}}
	written := a.writeOutputs(outputs, runs, nil)
	a.say("%s", report.Summary(merged))
	return cmp.Or(written, a.judge(runs))
}
