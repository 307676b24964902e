package app

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/history"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// request is what to run.
type request struct {
	quick bool
	// rerun is set when a saved file caused the run. It takes the last run's device and ceilings, so as to answer sooner.
	rerun bool
}

// driver has the engine, for one job at a time.
type driver struct {
	job *job
	// last is the latest request, and next is one that waits for the job to end.
	last, next *request
	// session is that of the last job, if it ended well.
	session *runner.Session
}

// job is a run in progress.
type job struct {
	request
	calls   []*op.Call
	loaded  *workspace.Loaded
	options runner.Options
	cancel  context.CancelFunc

	// The rest changes under the App's lock.
	doing string
	done  int
	slow  bool
	// file is a copy of the results so far, which run shows soon after.
	file                 *result.File
	run                  *run
	publishing, checking bool
}

func (a *App) start(r request) {
	c := a.choose()
	j := &job{request: r, calls: c.selected, loaded: a.loaded, options: options(a.query), doing: "Opening the device"}
	if r.quick {
		j.calls = c.quick
	}
	if a.environment == nil || len(j.calls) == 0 {
		return
	}
	if running := a.driver.job; running != nil {
		if a.driver.next = &r; len(running.calls)-running.done > 1 {
			running.cancel() // waiting for one case costs less than another device
		}
		return
	}
	session := a.driver.session
	if !r.rerun {
		session = nil
	}
	var ctx context.Context
	ctx, j.cancel = context.WithCancel(context.Background())
	a.driver = driver{job: j, last: &r}
	a.dismiss(hiddenTitle)
	a.dismiss(endedTitle)
	a.setView(query.ResultsView)
	go func() {
		defer j.cancel()
		session, err := a.drive(ctx, j, session)
		if err != nil {
			session = nil
		}
		a.update(func() {
			if err != nil && ctx.Err() == nil {
				a.notify("bad", endedTitle, err.Error()+". The results so far are kept; a restart of the browser may be needed.")
			}
			a.finish(j, session)
		})
	}()
}

func (a *App) stop() {
	if j := a.driver.job; j != nil {
		a.driver.next = nil
		if j.cancel(); j.slow {
			a.noteStuck()
		}
	}
}

// The titles of the notices that the next run takes away.
const (
	hiddenTitle = "The tab was hidden during the run."
	endedTitle  = "The run ended early."
)

func (a *App) drive(ctx context.Context, j *job, s *runner.Session) (*runner.Session, error) {
	s, doubtful, err := a.prepare(ctx, j, s)
	if err != nil {
		return nil, err
	}
	for i, call := range j.calls {
		var before visibility
		a.update(func() { j.doing, j.done, j.slow, before = call.Case.ID(), i, false, a.tab })
		time.Sleep(time.Millisecond) // a skipped case waits for nothing, and many in a row would hold up the page
		timer := time.AfterFunc(patience, func() { a.update(func() { j.slow = j.done == i }) })
		first := len(s.File.Results)
		if err = ctx.Err(); err == nil {
			_, err = s.Run(ctx, call)
		}
		timer.Stop()
		s.File.Complete = err == nil && i == len(j.calls)-1
		a.update(func() {
			if a.tab.hiddenSince(before) {
				a.warn(s.File.Results[first:], "the tab was hidden during this case, so its time may be wrong")
			} else if doubtful {
				a.warn(s.File.Results[first:], "the tab was hidden while the ceilings were measured, so the limit may be wrong")
			}
			a.progress(j, s.File)
		})
		if err != nil {
			return nil, err
		}
	}
	if doubtful {
		return nil, nil
	}
	return s, nil
}

// prepare gives a session with an empty file: the last one again if it suits, or else a new one.
func (a *App) prepare(ctx context.Context, j *job, s *runner.Session) (_ *runner.Session, doubtful bool, err error) {
	if s != nil && reflect.DeepEqual(s.Settings, j.options.Settings) {
		s.Renew()
	} else {
		if s, err = runner.Open(ctx, noticingEngine{a.host, a}, nil, j.options); err != nil {
			return nil, false, fmt.Errorf("opening the device: %w", err)
		}
		var before visibility
		a.update(func() { j.doing, before = "Measuring the device's ceilings", a.tab })
		if err := s.MeasureCeilings(ctx); err != nil {
			return nil, false, err
		}
		a.update(func() { doubtful = a.tab.hiddenSince(before) })
	}
	s.Library, s.DataURL = j.loaded.Library, func(path string) string { return j.loaded.URLs[path] }
	return s, doubtful, nil
}

func (a *App) warn(entries []result.Entry, warning string) {
	for i := range entries {
		if entries[i].Timed() {
			entries[i].Warnings = append(entries[i].Warnings, warning)
			a.notify("warn", hiddenTitle, "A browser may slow a hidden tab down, so the rows from that time carry a warning. Run them again with the tab in view.")
		}
	}
}

// progress takes a copy of the file. Showing and saving it cost more as it grows, so they are done less often.
func (a *App) progress(j *job, f *result.File) {
	if len(f.Results) == 0 {
		return
	}
	snapshot := *f
	snapshot.Results, snapshot.Definitions = slices.Clip(f.Results), maps.Clone(f.Definitions)
	j.file = &snapshot
	soon := func(waiting *bool, delay time.Duration, act func()) {
		if !*waiting {
			*waiting = true
			time.AfterFunc(delay, func() {
				a.update(func() {
					if *waiting = false; a.driver.job == j {
						act()
					}
				})
			})
		}
	}
	n := time.Duration(len(f.Results))
	soon(&j.publishing, n*3*time.Millisecond, func() { a.publish(j) })
	soon(&j.checking, time.Second+n*30*time.Millisecond, func() {
		a.publish(j)
		_ = history.Checkpoint(a.host, j.run.Run) // the end of the run makes room, or says that it cannot
	})
}

func (a *App) publish(j *job) {
	if j.run == nil {
		j.run = a.addOwnRun(j.file, j.rerun)
	}
	if j.run.File != j.file {
		j.run.File, j.run.results = j.file, nil
	}
}

func (a *App) finish(j *job, s *runner.Session) {
	if j.file != nil {
		a.publish(j)
		a.save(j.run)
	}
	next := a.driver.next
	if a.driver = (driver{last: a.driver.last, session: s}); next != nil {
		a.start(*next)
	}
}
