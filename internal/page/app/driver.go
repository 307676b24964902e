package app

import (
	"cmp"
	"context"
	"errors"

	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// driver has the engine, for one task at a time. What a task does with it is in loops.go.
type driver struct {
	*shell
	// Until the device has been found, environment is nil. noDevice says why none was.
	environment *result.Environment
	noDevice    string
	tab         visibility

	task *task
	// next starts a task that waits for this one to end.
	next func()
	// session is that of the last task if it ended well.
	session *runner.Session
}

// task is work for the engine: a run of cases, an attempt with a draft, or a tuning.
type task struct {
	loaded  *workspace.Loaded
	options runner.Options
	// newDevice keeps the task from taking the last one's device. needsCeilings has them measured, if that device has none.
	newDevice, needsCeilings bool
	// windsDown lets the first Stop only ask the task to end, by setting Stopping.
	windsDown bool
	// end is called under the lock, however the work ended.
	end func()

	// The rest changes under the lock.
	progress
	cancel context.CancelFunc
	// ceilingsInDoubt says that the tab was hidden while they were measured.
	ceilingsInDoubt bool
}

// progress is how far a task has come.
type progress struct {
	Doing          string
	Done, Total    int
	Share          float64
	Slow, Stopping bool
}

func runOptions(q query.Query) runner.Options {
	return runner.Options{
		Software: q.Adapter == query.Software, Timeout: cmp.Or(q.Timeout, runner.DefaultTimeout),
		Settings: result.Settings{
			Timed: true, Cache: cmp.Or(q.Cache, result.Warm), Limits: cmp.Or(q.Limits, result.AdapterLimits),
			Without: q.Without, Variant: q.Variant, NoFusion: q.NoFusion,
		},
	}
}

// draftOptions turn to the interpreter if there is no device. That gives verdicts, but no times.
func (d *driver) draftOptions() runner.Options {
	options := runOptions(d.query)
	options.Variant, options.TimeUnchecked = "", d.ready()
	options.Interpreter, options.Timed = !d.ready(), d.ready()
	return options
}

func (d *driver) ready() bool { return d.environment != nil }

// probe learns what the device offers. No task can start before it ends.
func (d *driver) probe() {
	var software bool
	d.update(func() { software = d.query.Adapter == query.Software })
	environment, err := d.host.Describe(software)
	d.update(func() {
		if err != nil {
			d.noDevice = err.Error()
		} else {
			d.environment = environment
		}
		d.release()
	})
}

// canLaunch is idle, for a task that needs a device.
func (d *driver) canLaunch(again func()) bool { return d.idle(again) && d.ready() }

// idle reports whether a task can start now. If the engine is busy, or the device is still being looked for, again is called afterwards.
func (d *driver) idle(again func()) bool {
	if d.task != nil || !d.ready() && d.noDevice == "" {
		d.next = again
		return false
	}
	return true
}

// The titles of the notices that the next task takes away.
const (
	hiddenTitle = "The tab was hidden during the run."
	endedTitle  = "The run ended early."
)

// launch starts a task. None may be in progress.
func (d *driver) launch(t *task, work func(context.Context, *runner.Session) error) {
	ctx, cancel := context.WithCancel(context.Background())
	last := d.session
	t.cancel, t.Doing = cancel, "Preparing"
	d.task, d.session = t, nil
	d.dismiss(hiddenTitle)
	d.dismiss(endedTitle)
	go func() {
		defer cancel()
		s, err := d.prepare(ctx, t, last)
		if err == nil {
			err = work(ctx, s)
		}
		d.update(func() {
			switch {
			case err == nil || ctx.Err() != nil:
			case errors.Is(err, errNoEngine):
				d.notify(failure, endedTitle, err.Error()+". The next run tries again.")
			default:
				d.notify(failure, endedTitle, err.Error()+". The results so far are kept; a restart of the browser may be needed.")
			}
			if err == nil && !t.ceilingsInDoubt {
				d.session = s
			}
			t.end()
			d.release()
		})
	}()
}

// release frees the engine, for any task that waits.
func (d *driver) release() {
	next := d.next
	d.task, d.next = nil, nil
	if next != nil {
		next()
	}
}

func (d *driver) stop() {
	t := d.task
	if t == nil {
		return
	}
	d.next = nil
	if t.windsDown && !t.Stopping && !t.Slow {
		t.Stopping = true
		return
	}
	t.cancel()
	if t.Slow {
		d.noteStuck()
	}
}

func (d *driver) noteStuck() {
	d.notify(failure, "A shader may be stuck.", "The results so far are kept. A page cannot end a running shader, "+
		"so later cases may hang or be slow: a restart of the browser may be needed.")
}

// visibility counts the times that the tab was hidden, when a browser may slow it down or share the GPU differently.
type visibility struct {
	hidden bool
	hides  int
}

func (v *visibility) set(visible bool) {
	v.hidden = !visible
	if v.hidden {
		v.hides++
	}
}

// hiddenSince reports whether the tab was hidden at any time from then until now.
func (v visibility) hiddenSince(then visibility) bool { return then.hidden || v.hides > then.hides }
