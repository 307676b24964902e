package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

var errRegressed = exitError{statusFailed, errors.New("a case stopped passing or is slower")}

type compareFlags struct {
	// Of these it has only markdown and html.
	outputFlags
	threshold     float64
	failOnMissing bool
}

func (a *app) compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare BASE NEW...",
		Short: "Compare result files with the first; needs no browser",
		Long: `Compare result files with the first; needs no browser.

Each side is a result file, or several runs of the same code: files joined by commas, or a
folder of them. The exit status is 1 if a case stopped passing, or is slower beyond both the
noise and the threshold.`,
		Example: `  wgslbench compare main.json branch.json
  wgslbench compare main-1.json,main-2.json branch-1.json,branch-2.json --threshold 3%
  wgslbench compare chrome.json firefox.json safari.json --html browsers.html`,
		RunE: func(_ *cobra.Command, sides []string) error { return a.compare(&f, sides) },
	}
	registerThreshold(cmd, &f.threshold)
	cmd.Flags().StringVar(&f.markdown, "markdown", "", "write the comparison as Markdown to `FILE`, or to stdout if that is -")
	cmd.Flags().StringVar(&f.html, "html", "", "write all sides next to each other, with plots, to `FILE`, or to stdout if that is -")
	cmd.Flags().BoolVar(&f.failOnMissing, "fail-on-missing", false, "also fail if the new side lacks a case of the base, or is incomplete")
	return cmd
}

func (a *app) compare(f *compareFlags, args []string) error {
	if len(args) < 2 {
		return errors.New("compare needs at least two result files; see wgslbench compare --help")
	}
	sides, err := lists.TryMap(args, func(arg string) (compare.Side, error) { return a.readSide(arg) })
	if err != nil {
		return err
	}
	if err := a.validateOutputs(&f.outputFlags, nil); err != nil {
		return err
	}
	lineup := compare.LineUp(sides, f.threshold)
	var written, failed error
	for i, c := range lineup.Comparisons {
		if !f.takesStdout() {
			a.gap(i)
			written = errors.Join(written, report.ComparisonText(a.stdout, c))
		}
		failed = cmp.Or(failed, f.verdict(c))
	}
	if f.markdown != "" {
		written = errors.Join(written, a.write(f.markdown, func(w io.Writer) error { return report.JobSummary(w, nil, lineup.Comparisons) }))
	}
	if f.html != "" {
		written = errors.Join(written, a.write(f.html, func(w io.Writer) error { return view.LineupHTML(w, lineup) }))
	}
	return cmp.Or(written, failed)
}

func (f *compareFlags) verdict(c *compare.Comparison) error {
	incomplete := slices.ContainsFunc(c.New.Runs, func(f *result.File) bool { return !f.Complete })
	switch {
	case len(c.Rows) == 0:
		return fmt.Errorf("%s and %s have no case in common", c.Base.Name, c.New.Name)
	case c.Regressed():
		return errRegressed
	case f.failOnMissing && (incomplete || len(c.OnlyBase) > 0):
		return exitError{statusFailed, fmt.Errorf("--fail-on-missing: %s lacks cases", c.New.Name)}
	}
	return nil
}

func (a *app) readSide(args ...string) (compare.Side, error) {
	parts, err := a.readResults(args)
	if err != nil {
		return compare.Side{}, err
	}
	side := compare.Side{Name: strings.Join(args, ","), Runs: filesOf(parts)}
	if label := parts[0].Label; label != "" {
		side.Name = label + " (" + side.Name + ")"
	}
	return side, nil
}

// readBaseline returns nil if none is given. One with none of the cases could never fail a run, and is refused.
func (a *app) readBaseline(args []string, calls []*op.Call) (*compare.Side, error) {
	if len(args) == 0 {
		return nil, nil
	}
	side, err := a.readSide(args...)
	if err != nil {
		return nil, fmt.Errorf("--baseline: %w", err)
	}
	ids := op.IDs(calls)
	for _, run := range side.Runs {
		if slices.ContainsFunc(run.Results, func(e result.Entry) bool { return slices.Contains(ids, e.ID()) }) {
			return &side, nil
		}
	}
	return nil, fmt.Errorf("--baseline: %s has none of the selected cases", side.Name)
}
