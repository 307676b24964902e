package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"example.com/wgslbench/headless/internal/watch"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// watcher runs the same command line again in one browser, each time a file is saved.
type watcher struct {
	*app
	flags *runFlags
	paths []string
	files *watch.Files
	// last is the run before, and lastTimed has each variant's latest entry with a time, which outlasts a broken save.
	last, lastTimed *result.File
}

func (a *app) watch(ctx context.Context, f *runFlags, given *pflag.FlagSet, paths []string) error {
	if len(paths)+len(f.input.kernels) == 0 {
		return errors.New("--watch needs something to watch: a case file, or --kernels DIR")
	}
	if f.replay != "" {
		return errors.New("--replay runs the shaders of a result file, so --watch has nothing to watch")
	}
	// Any flag may name a report, and writing one is no reason to run again.
	var ignored []string
	given.Visit(func(flag *pflag.Flag) { ignored = append(ignored, flag.Value.String()) })
	w := &watcher{app: a, flags: f, paths: paths, files: watch.New(slices.Concat(f.input.kernels, paths), ignored)}
	f.afterRun = w.showChange
	r, err := w.reload()
	if err != nil {
		return err
	} else if len(r.browsers) > 1 {
		return errOneBrowser
	}
	if err := a.startLanes(ctx, r); err != nil {
		return err
	}
	session := r.job.Lanes[0].Session
	for {
		session.Renew()
		session.Library, r.job.Lanes[0].Session = r.in.library, session
		if err := a.runCases(ctx, r); err != nil {
			return err
		}
		if r, err = w.nextRun(ctx); err != nil {
			return err
		}
	}
}

// nextRun waits for a save after which the files load.
func (w *watcher) nextRun(ctx context.Context) (*checkedRun, error) {
	for {
		w.say("Watching for a saved file; Ctrl-C stops.")
		if err := w.files.Wait(ctx); err != nil {
			return nil, err
		}
		w.say("\nSaved at %s", time.Now().Format(time.TimeOnly))
		r, err := w.reload()
		if err == nil {
			return r, nil
		}
		w.sayError(err)
	}
}

// reload reads the files, and also watches those that they name.
func (w *watcher) reload() (*checkedRun, error) {
	in, err := w.load(&w.flags.input, w.paths)
	if err != nil {
		return nil, err
	}
	w.files.Add(w.reads.Paths())
	return w.checkRun(w.flags, in)
}

func (w *watcher) showChange(now *result.File) error {
	defer func() { w.last, w.lastTimed = now, keepTimes(now, w.lastTimed) }()
	if w.last == nil {
		return nil
	}
	against := func(base *result.File) []compare.Row {
		return compare.Sides(compare.One("before", base), compare.One("now", now), w.flags.threshold).Rows
	}
	var lines []string
	earlier := against(w.lastTimed)
	for _, r := range against(w.last) {
		line := change(&r)
		i := slices.IndexFunc(earlier, func(e compare.Row) bool { return e.New.Entry == r.New.Entry && e.Verdict != "" })
		if r.Verdict == "" && i >= 0 {
			line += "; since it last had a time, " + change(&earlier[i])
		}
		lines = append(lines, r.ID()+" "+r.Variant()+": "+line)
	}
	if lines == nil {
		return nil
	}
	return w.print("\nAgainst the last run\n" + report.Wrap("  ", strings.Join(lines, "\n")))
}

func change(r *compare.Row) string {
	if r.Verdict == "" {
		return fmt.Sprintf("%s → %s", r.Base.Entry.Status, r.New.Entry.Status)
	}
	verdict := string(r.Verdict)
	if r.CaseChanged {
		verdict = "the case changed"
	} else if r.Base.Entry.ShaderHash == r.New.Entry.ShaderHash {
		verdict = "same shaders" // so the change shows how far times drift
	}
	return fmt.Sprintf("%s → %s (%+.0f%%, %s)", report.Duration(r.Base.TimeUs), report.Duration(r.New.TimeUs), 100*(r.Ratio-1), verdict)
}

// keepTimes is a run in which each entry without a time gives way to an earlier one with.
func keepTimes(now, earlier *result.File) *result.File {
	kept := *now
	kept.Results = slices.Clone(now.Results)
	for _, e := range kept.Entries() {
		if e.Timed() || earlier == nil {
			continue
		}
		if j := slices.IndexFunc(earlier.Results, func(old result.Entry) bool { return old.ID() == e.ID() && old.Variant == e.Variant }); j >= 0 {
			*e = earlier.Results[j]
		}
	}
	return &kept
}
