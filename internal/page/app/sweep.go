package app

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// request is which cases to run.
type request struct {
	quick bool
	// model, if set, is run in place of the selected cases.
	model *modelChoice
	// rerun is set when a saved file caused the run. It takes the last run's device and ceilings, so as to answer sooner.
	rerun bool
}

// sweep is a run of cases in progress.
type sweep struct {
	request
	// file is a copy of the results so far, which run shows soon after.
	file               *result.File
	run                *run
	publishing, saving bool
}

func (a *App) isRunning(r *run) bool { return a.driver.sweep() != nil && a.driver.sweep().run == r }

func (a *App) start(r request) {
	switch {
	case r.model != nil:
		a.startModel(r)
	case r.quick:
		a.startCalls(r, a.choose().quick, a.loaded)
	default:
		a.startCalls(r, a.choose().selected, a.loaded)
	}
}

func (a *App) startCalls(r request, calls []*op.Call, loaded *workspace.Loaded) {
	if len(calls) == 0 {
		return
	}
	if j := a.driver.job; j != nil && j.sweep != nil && j.total-j.done > 1 {
		j.cancel() // waiting for one case costs less than another device
	}
	if !a.canLaunch(func() { a.start(r) }) {
		return
	}
	j := &job{loaded: loaded, options: options(a.query), newDevice: !r.rerun, needsCeilings: true, total: len(calls), sweep: &sweep{request: r}}
	j.work = func(ctx context.Context, s *runner.Session) error {
		return a.runCalls(ctx, j, s, calls, func() { a.progress(j.sweep, s.File) })
	}
	j.end = func() {
		if j.sweep.file != nil {
			a.publish(j.sweep)
			a.save(j.sweep.run)
		}
	}
	a.driver.last = &r
	a.setView(query.ResultsView)
	a.launch(j)
}

// runCalls adds the calls' entries to the session's file. It calls each after every case, under the lock.
func (a *App) runCalls(ctx context.Context, j *job, s *runner.Session, calls []*op.Call, each func()) (err error) {
	for i, call := range calls {
		a.step(j, call.Case.ID(), func() []result.Entry {
			first := len(s.File.Results)
			if err = ctx.Err(); err == nil {
				_, err = s.Run(ctx, call)
			}
			return s.File.Results[first:]
		})
		s.File.Complete = err == nil && i == len(calls)-1
		a.update(func() {
			j.done, j.share = i+1, float64(i+1)/float64(len(calls))
			each()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// snapshot is a copy of a file that further cases will not change.
func snapshot(f *result.File) *result.File {
	copied := *f
	copied.Results, copied.Definitions = slices.Clip(f.Results), maps.Clone(f.Definitions)
	return &copied
}

// progress takes a copy of the file. Showing and saving it cost more as it grows, so they are done less often.
func (a *App) progress(s *sweep, f *result.File) {
	if len(f.Results) == 0 {
		return
	}
	s.file = snapshot(f)
	soon := func(waiting *bool, delay time.Duration, act func()) {
		if !*waiting {
			*waiting = true
			time.AfterFunc(delay, func() {
				a.update(func() {
					if *waiting = false; a.driver.sweep() == s {
						act()
					}
				})
			})
		}
	}
	n := time.Duration(len(f.Results))
	soon(&s.publishing, n*3*time.Millisecond, func() { a.publish(s) })
	soon(&s.saving, time.Second+n*60*time.Millisecond, func() {
		a.publish(s)
		a.save(s.run)
	})
}

func (a *App) publish(s *sweep) {
	if s.run == nil {
		s.run = a.addOwnRun(s.file, s.rerun)
	}
	if s.run.File != s.file {
		s.run.File, s.run.results = s.file, nil
	}
}
