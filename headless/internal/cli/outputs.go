package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// stdoutPath stands for a stream in place of a file.
const stdoutPath = "-"

// outputFlags name the reports to write.
type outputFlags struct {
	json, junit, markdown, benchmarks, html string
}

// output is one form of report.
type output struct {
	flag, what string
	path       *string
	write      func(io.Writer, *result.File) error
}

func (f *outputFlags) all() []output {
	return []output{
		{"json", "the result file", &f.json, func(w io.Writer, f *result.File) error { return f.Write(w) }},
		{"junit", "JUnit XML", &f.junit, report.JUnit},
		{"markdown", "Markdown, for a pull request or job summary,", &f.markdown, report.Markdown},
		{"benchstat", "Go benchmark text, for benchstat,", &f.benchmarks, report.Benchmarks},
		{"html", "a self-contained page with tables and plots", &f.html, view.HTML},
	}
}

func (f *outputFlags) asked() []output {
	return slices.DeleteFunc(f.all(), func(o output) bool { return *o.path == "" })
}

func (f *outputFlags) registerOutputs(cmd *cobra.Command) {
	for _, o := range f.all() {
		cmd.Flags().StringVar(o.path, o.flag, "", "write "+o.what+" to `FILE`, or to stdout if that is -")
	}
}

func (f *outputFlags) takesStdout() bool {
	return slices.ContainsFunc(f.asked(), func(o output) bool { return *o.path == stdoutPath })
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN._-]+`)

// paths gives each of several runs a file of its own, such as result.firefox.json. They share one Markdown document.
func (f *outputFlags) paths(o output, names []string) []string {
	if len(names) < 2 || o.path == &f.markdown {
		return []string{*o.path}
	}
	extension := filepath.Ext(*o.path)
	return lists.Map(names, func(name string) string {
		return strings.TrimSuffix(*o.path, extension) + "." + unsafeInName.ReplaceAllString(name, "-") + extension
	})
}

// validateOutputs refuses, before a long run, what could not be written or would destroy something else.
func (a *app) validateOutputs(f *outputFlags, names []string) error {
	taken := map[string]string{}
	for _, o := range f.asked() {
		paths := f.paths(o, names)
		info, err := os.Stat(*o.path)
		isStream := *o.path == stdoutPath || err == nil && !info.Mode().IsRegular()
		if isStream && len(paths) > 1 {
			return fmt.Errorf("--%s: each of several browsers needs a file of its own", o.flag)
		}
		for _, path := range paths {
			if other, clash := taken[disk.Absolute(path)]; clash {
				return fmt.Errorf("--%s and --%s both write %s", other, o.flag, path)
			}
			taken[disk.Absolute(path)] = o.flag
			if err := a.replaceable(path, o.path == &f.json); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeOutputs writes every report that it can.
func (a *app) writeOutputs(f *outputFlags, runs []result.Part, comparisons []*compare.Comparison) (err error) {
	names := lists.Map(runs, func(run result.Part) string { return run.Name })
	for _, o := range f.asked() {
		for i, path := range f.paths(o, names) {
			write := func(w io.Writer) error { return o.write(w, runs[i].File) }
			if o.path == &f.markdown {
				write = func(w io.Writer) error { return report.JobSummary(w, filesOf(runs), comparisons) }
			}
			if o.path == &f.json && len(runs[i].Results) == 0 {
				if failed := a.backUpResults(path); failed != nil {
					err = errors.Join(err, failed)
					continue
				}
			}
			err = errors.Join(err, a.write(path, write))
			if path != *o.path && err == nil {
				a.say("Wrote %s", path)
			}
		}
	}
	return err
}

func (a *app) write(path string, write func(io.Writer) error) error {
	if path == stdoutPath {
		return write(a.stdout.raw)
	}
	if err := cmp.Or(a.gate.begin(), a.reads.Spare(path)); err != nil {
		return err
	}
	return disk.Write(path, write)
}

func filesOf(runs []result.Part) []*result.File {
	return lists.Map(runs, func(run result.Part) *result.File { return run.File })
}
