package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/job"
	"example.com/wgslbench/internal/run/runner"
	"example.com/wgslbench/internal/run/tune"
)

// noticingEngine tells the user when the runner gives up on the engine.
type noticingEngine struct {
	runner.Engine
	driver *driver
}

func (e noticingEngine) Restart(ctx context.Context) error {
	e.driver.update(e.driver.noteStuck)
	return e.Engine.Restart(ctx)
}

var errNoEngine = errors.New("the engine's module did not load")

// open first waits for the engine's module, so that a slow network does not count against the device's time limit.
func (d *driver) open(ctx context.Context, t *task) (*runner.Session, error) {
	d.update(func() { t.Doing = "Loading the engine" })
	if err := d.host.LoadEngine(ctx); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoEngine, err)
	}
	d.update(func() { t.Doing = "Opening the device" })
	s, err := runner.Open(ctx, noticingEngine{d.host, d}, nil, t.options)
	if err != nil {
		return nil, fmt.Errorf("opening the device: %w", err)
	}
	d.update(func() {
		if d.ready() {
			d.environment.Timer = s.File.Environment.Timer // only the engine can measure it
		}
	})
	return s, nil
}

// prepare gives a session with an empty file: the last one again if its device suits, or else a new one.
func (d *driver) prepare(ctx context.Context, t *task, s *runner.Session) (_ *runner.Session, err error) {
	if s != nil && !t.newDevice && sameDevice(s.Options, t.options) {
		s.Renew()
		s.Options, s.File.Settings = t.options, t.options.Settings
	} else if s, err = d.open(ctx, t); err != nil {
		return nil, err
	}
	if t.needsCeilings && s.File.Ceilings.CopyGBs == 0 {
		var before visibility
		d.update(func() { t.Doing, before = "Measuring the device's ceilings", d.tab })
		if err := s.MeasureCeilings(ctx); err != nil {
			return nil, err
		}
		d.update(func() { t.ceilingsInDoubt = d.tab.hiddenSince(before) })
	}
	s.Library, s.DataURL = t.loaded.Library, func(path string) string { return t.loaded.URLs[path] }
	return s, nil
}

func sameDevice(a, b runner.Options) bool {
	a.Variant, a.NoFusion = b.Variant, b.NoFusion
	return a.Software == b.Software && reflect.DeepEqual(a.Settings, b.Settings)
}

// runCases launches a task that runs the calls, and that must check what is given.
// After each, it hands soFar a copy of the results, under the lock.
func (d *driver) runCases(t *task, calls []*op.Call, given result.Given, soFar func(*result.File)) {
	t.Total = len(calls)
	d.launch(t, func(ctx context.Context, s *runner.Session) error {
		progress := &caseProgress{driver: d, task: t, file: s.File, soFar: soFar, endStep: func([]result.Entry) {}}
		run := job.Job{Lanes: []*job.Lane{{Session: s}}, Given: given}
		err := run.Run(ctx, calls, progress)
		progress.endStep(nil) // a case that broke off was never finished
		run.Conclude(err == nil)
		d.update(progress.publish)
		return err
	})
}

// caseProgress shows how far a run is.
type caseProgress struct {
	*driver
	task    *task
	file    *result.File
	soFar   func(*result.File)
	endStep func([]result.Entry)
}

func (p *caseProgress) Start(name string) { p.endStep = p.beginStep(p.task, name) }

func (p *caseProgress) Finish(entries []result.Entry) {
	p.endStep(entries)
	p.update(func() {
		p.task.Done++
		p.task.Share = float64(p.task.Done) / float64(p.task.Total)
		p.publish()
	})
}

func (p *caseProgress) publish() {
	if len(p.file.Results) > 0 {
		p.soFar(snapshot(p.file))
	}
}

// snapshot is a copy of a file that further cases will not change.
func snapshot(f *result.File) *result.File {
	copied := *f
	copied.Results, copied.Definitions = slices.Clip(f.Results), maps.Clone(f.Definitions)
	return &copied
}

// candidatesAtOnce is few, so that times come in steadily and Stop is heard soon.
const candidatesAtOnce = 4

// tuneCase launches a search, and fills in shown as that goes. If a candidate passed, it calls keep under the lock.
func (d *driver) tuneCase(t *task, call *op.Call, budget time.Duration, shown *view.Search, keep func(tune.Choice)) {
	t.windsDown, t.end = true, func() { shown.Ended = true }
	d.launch(t, func(ctx context.Context, s *runner.Session) error {
		options := runner.TuneOptions{Budget: budget, Batch: candidatesAtOnce}
		options.Stop = func(spent float64) (stop bool) {
			d.update(func() { t.Share, shown.Stopped, stop = spent, t.Stopping, t.Stopping })
			return stop
		}
		options.Watch = func(final bool) func([]result.Entry) {
			if final {
				return d.beginStep(t, "Timing the fastest again, beside the default")
			}
			endStep := d.beginStep(t, "Tuning "+call.Case.ID())
			return func(entries []result.Entry) {
				endStep(entries)
				d.update(func() { shown.Tried = append(shown.Tried, entries...) })
			}
		}
		out, choice, err := s.Tune(ctx, call, options)
		if err != nil {
			return err
		}
		d.update(func() {
			if out.Tried == 0 {
				shown.Refused = out.Default.Reason
				return
			}
			shown.Outcome = &out
			if choice != nil {
				keep(*choice)
			}
		})
		return nil
	})
}

// patience is how long a case may take before the page suspects it.
const patience = 30 * time.Second

// beginStep shows a part of a task. The function that it returns ends that, and warns in its entries if their times are in doubt.
func (d *driver) beginStep(t *task, doing string) func([]result.Entry) {
	var before visibility
	d.update(func() { t.Doing, before = doing, d.tab })
	time.Sleep(time.Millisecond) // a skipped case waits for nothing, and many in a row would hold up the page
	over := false
	timer := time.AfterFunc(patience, func() { d.update(func() { t.Slow = !over }) })
	return func(entries []result.Entry) {
		timer.Stop()
		d.update(func() {
			over, t.Slow = true, false
			if d.tab.hiddenSince(before) {
				d.warn(entries, "the tab was hidden during this case, so its time may be wrong")
			} else if t.ceilingsInDoubt {
				d.warn(entries, "the tab was hidden while the ceilings were measured, so the limit may be wrong")
			}
		})
	}
}

func (d *driver) warn(entries []result.Entry, text string) {
	for i := range entries {
		if entries[i].Timed() {
			entries[i].Warnings = append(entries[i].Warnings, text)
			d.notify(warning, hiddenTitle, "A browser may slow a hidden tab down, so the rows from that time carry a warning. Run them again with the tab in view.")
		}
	}
}
