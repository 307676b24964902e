package app

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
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

func (d *driver) open(ctx context.Context, options runner.Options) (*runner.Session, error) {
	return runner.Open(ctx, noticingEngine{d.host, d}, nil, options)
}

// prepare gives a session with an empty file: the last one again if its device suits, or else a new one.
func (d *driver) prepare(ctx context.Context, t *task, s *runner.Session) (_ *runner.Session, err error) {
	if s != nil && !t.newDevice && sameDevice(s.Options, t.options) {
		s.Renew()
		s.Options, s.File.Settings = t.options, t.options.Settings
	} else if s, err = d.open(ctx, t.options); err != nil {
		return nil, fmt.Errorf("opening the device: %w", err)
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

// runCases launches a task that runs the calls. After each, it gives soFar a copy of the results, under the lock.
func (d *driver) runCases(t *task, calls []*op.Call, soFar func(*result.File)) {
	t.Total = len(calls)
	d.launch(t, func(ctx context.Context, s *runner.Session) (err error) {
		for i := 0; i < len(calls) && err == nil; i++ {
			d.step(t, calls[i].Case.ID(), func() []result.Entry {
				first := len(s.File.Results)
				if err = ctx.Err(); err == nil {
					_, err = s.Run(ctx, calls[i])
				}
				return s.File.Results[first:]
			})
			s.File.Complete = err == nil && i == len(calls)-1
			d.update(func() {
				t.Done, t.Share = i+1, float64(i+1)/float64(len(calls))
				if len(s.File.Results) > 0 {
					soFar(snapshot(s.File))
				}
			})
		}
		return err
	})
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
		starts, err := s.Starts(call)
		if err != nil {
			d.update(func() { shown.Refused = err.Error() })
			return nil
		}
		deadline := time.Now().Add(budget)
		search := tune.Search{Starts: starts, Batch: candidatesAtOnce}
		search.Spent = func() (spent bool) {
			d.update(func() {
				t.Share = 1 - float64(time.Until(deadline))/float64(budget)
				spent, shown.Stopped = t.Stopping || t.Share >= 1, t.Stopping
			})
			return spent
		}
		search.Try = func(plans []*plan.Plan, quick bool) (entries []result.Entry, err error) {
			doing := "Timing the fastest again, beside the default"
			if quick {
				doing = "Tuning " + call.Case.ID()
			}
			d.step(t, doing, func() []result.Entry {
				entries, err = s.Try(ctx, call, plans, quick)
				return entries
			})
			if quick {
				d.update(func() { shown.Tried = append(shown.Tried, entries...) })
			}
			return entries, err
		}
		out, err := search.Run()
		if err != nil {
			return err
		}
		d.update(func() {
			shown.Outcome = &out
			if out.Best.Status == result.Pass {
				keep(*s.Choice(call, out))
			}
		})
		return nil
	})
}

// patience is how long a case may take before the page suspects it.
const patience = 30 * time.Second

// step takes a part of a task through the engine, and warns in its entries if their times are in doubt.
func (d *driver) step(t *task, doing string, work func() []result.Entry) {
	var before visibility
	d.update(func() { t.Doing, before = doing, d.tab })
	time.Sleep(time.Millisecond) // a skipped case waits for nothing, and many in a row would hold up the page
	over := false
	timer := time.AfterFunc(patience, func() { d.update(func() { t.Slow = !over }) })
	entries := work()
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

func (d *driver) warn(entries []result.Entry, text string) {
	for i := range entries {
		if entries[i].Timed() {
			entries[i].Warnings = append(entries[i].Warnings, text)
			d.notify(warning, hiddenTitle, "A browser may slow a hidden tab down, so the rows from that time carry a warning. Run them again with the tab in view.")
		}
	}
}
