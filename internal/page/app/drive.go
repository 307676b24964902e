package app

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// driver has the engine, for one job at a time.
type driver struct {
	job *job
	// next starts a job that waits for this one to end.
	next func()
	// session is that of the last job if it ended well, or else that which found the device.
	session *runner.Session
	// last is the latest run of cases that was asked for.
	last *request
}

// job is work for the engine: a run of cases, an attempt with a draft, or a tuning.
type job struct {
	loaded  *workspace.Loaded
	options runner.Options
	// newDevice keeps the job from taking the last one's device. needsCeilings has them measured, if that device has none.
	newDevice, needsCeilings bool
	work                     func(context.Context, *runner.Session) error
	// end is called under the App's lock, however the work ended.
	end func()
	// windsDown lets the first Stop only ask the job to end, by setting stopping.
	windsDown bool

	// The rest changes under the App's lock.
	cancel         context.CancelFunc
	sweep          *sweep // nil unless it is a run of cases
	doing          string
	done, total    int
	share          float64 // of the work
	slow, stopping bool
	// doubtful says that the tab was hidden while the ceilings were measured.
	doubtful bool
}

func (d *driver) sweep() *sweep {
	if d.job == nil {
		return nil
	}
	return d.job.sweep
}

// The titles of the notices that the next job takes away.
const (
	hiddenTitle = "The tab was hidden during the run."
	endedTitle  = "The run ended early."
)

// launch starts a job. None may be in progress.
func (a *App) launch(j *job) {
	ctx, cancel := context.WithCancel(context.Background())
	last := a.driver.session
	j.cancel, j.doing = cancel, "Opening the device"
	a.driver.job, a.driver.session = j, nil
	a.dismiss(hiddenTitle)
	a.dismiss(endedTitle)
	go func() {
		defer cancel()
		<-a.restored // a run is numbered after the saved ones
		s, err := a.prepare(ctx, j, last)
		if err == nil {
			err = j.work(ctx, s)
		}
		a.update(func() {
			if err != nil && ctx.Err() == nil {
				a.notify("bad", endedTitle, err.Error()+". The results so far are kept; a restart of the browser may be needed.")
			}
			if err == nil && !j.doubtful {
				a.driver.session = s
			}
			j.end()
			a.driver.release()
		})
	}()
}

// release frees the engine, for any job that waits.
func (d *driver) release() {
	next := d.next
	if d.job, d.next = nil, nil; next != nil {
		next()
	}
}

// canLaunch reports whether a job can start now. If the engine is busy, or the device is still being opened, again is called afterwards.
func (a *App) canLaunch(again func()) bool {
	if a.driver.job != nil || a.environment == nil && a.noDevice == "" {
		a.driver.next = again
		return false
	}
	return a.environment != nil
}

func (a *App) stop() {
	j := a.driver.job
	if j == nil {
		return
	}
	a.driver.next = nil
	if j.windsDown && !j.stopping && !j.slow {
		j.stopping = true
	} else if j.cancel(); j.slow {
		a.noteStuck()
	}
}

// prepare gives a session with an empty file: the last one again if its device suits, or else a new one.
func (a *App) prepare(ctx context.Context, j *job, s *runner.Session) (_ *runner.Session, err error) {
	if s != nil && !j.newDevice && sameDevice(s.Options, j.options) {
		s.Renew()
		s.Options, s.File.Settings = j.options, j.options.Settings
	} else if s, err = runner.Open(ctx, noticingEngine{a.host, a}, nil, j.options); err != nil {
		return nil, fmt.Errorf("opening the device: %w", err)
	}
	if j.needsCeilings && s.File.Ceilings.CopyGBs == 0 {
		var before visibility
		a.update(func() { j.doing, before = "Measuring the device's ceilings", a.tab })
		if err := s.MeasureCeilings(ctx); err != nil {
			return nil, err
		}
		a.update(func() { j.doubtful = a.tab.hiddenSince(before) })
	}
	s.Library, s.DataURL = j.loaded.Library, func(path string) string { return j.loaded.URLs[path] }
	return s, nil
}

func sameDevice(a, b runner.Options) bool {
	a.Variant, a.NoFusion = b.Variant, b.NoFusion
	return a.Software == b.Software && reflect.DeepEqual(a.Settings, b.Settings)
}

// step takes a part of a job through the engine, and warns in its entries if their times are in doubt.
func (a *App) step(j *job, doing string, work func() []result.Entry) {
	var before visibility
	a.update(func() { j.doing, before = doing, a.tab })
	time.Sleep(time.Millisecond) // a skipped case waits for nothing, and many in a row would hold up the page
	over := false
	timer := time.AfterFunc(patience, func() { a.update(func() { j.slow = !over }) })
	entries := work()
	timer.Stop()
	a.update(func() {
		over, j.slow = true, false
		if a.tab.hiddenSince(before) {
			a.warn(entries, "the tab was hidden during this case, so its time may be wrong")
		} else if j.doubtful {
			a.warn(entries, "the tab was hidden while the ceilings were measured, so the limit may be wrong")
		}
	})
}

func (a *App) warn(entries []result.Entry, warning string) {
	for i := range entries {
		if entries[i].Timed() {
			entries[i].Warnings = append(entries[i].Warnings, warning)
			a.notify("warn", hiddenTitle, "A browser may slow a hidden tab down, so the rows from that time carry a warning. Run them again with the tab in view.")
		}
	}
}
