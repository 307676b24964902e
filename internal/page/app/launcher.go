package app

import (
	"time"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/job"
)

// launcher starts the runs of cases and models, and saves each as it goes.
type launcher struct {
	*shell
	driver *driver
	sides  *sides

	live *liveRun
	// repeat starts the last run again, on the files as they are now.
	repeat func(rerun bool)
}

// liveRun is a run in progress.
type liveRun struct {
	origin history.Origin
	// file has the results so far, which run shows soon after.
	file               *result.File
	run                *run
	publishing, saving bool
}

func (l *launcher) isRunning(r *run) bool { return l.live != nil && l.live.run == r }

// start runs the calls that again would choose. A rerun is one that a saved file
// caused: it takes the last run's device and ceilings, so as to answer sooner.
func (l *launcher) start(calls []*op.Call, loaded *workspace.Loaded, rerun bool, again func(rerun bool)) {
	if len(calls) == 0 {
		return
	}
	if t := l.driver.task; l.live != nil && t.Total-t.Done > 1 {
		t.cancel() // waiting for one case costs less than another device
	}
	if !l.sides.whenRestored(func() { again(rerun) }) || !l.driver.canLaunch(func() { again(rerun) }) {
		return
	}
	live := &liveRun{origin: history.Started}
	if rerun {
		live.origin = history.Rerun
	}
	if !rerun || l.query.View == "" {
		l.setView(query.ResultsView)
	}
	l.live, l.repeat = live, again
	t := &task{loaded: loaded, options: runOptions(l.query), newDevice: !rerun, needsCeilings: true}
	t.end = func() {
		if live.file != nil {
			l.save()
		}
		l.live = nil
	}
	given := job.OfVariant(result.Given{Variants: job.UserVariants(t.loaded.Library)}, t.options.Variant)
	l.driver.runCases(t, calls, job.OfCases(given, calls), l.advance)
}

// advance takes the results so far. Showing and saving them cost more as they grow, so both are done less often.
func (l *launcher) advance(f *result.File) {
	live := l.live
	live.file = f
	soon := func(waiting *bool, delay time.Duration, act func()) {
		if *waiting {
			return
		}
		*waiting = true
		time.AfterFunc(delay, func() {
			l.update(func() {
				*waiting = false
				if l.live == live {
					act()
				}
			})
		})
	}
	n := time.Duration(len(f.Results))
	soon(&live.publishing, n*3*time.Millisecond, l.publish)
	soon(&live.saving, time.Second+n*60*time.Millisecond, l.save)
}

func (l *launcher) publish() {
	if l.live.run == nil {
		l.live.run = l.sides.addOwn(l.live.file, l.live.origin)
		l.sides.placeOwn(l.live.run)
	}
	l.live.run.File = l.live.file
}

func (l *launcher) save() {
	l.publish()
	l.sides.save(l.live.run)
}
