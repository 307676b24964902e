package record

import (
	"context"
	"errors"
	"time"
)

// status is what the recorders say of the page's work so far.
type status struct {
	// Activity grows with each use of WebGPU. Busy says that the page waits for WebGPU, or does not answer.
	Activity int  `json:"activity"`
	Busy     bool `json:"busy"`
	// Stepped says that a step has ended, and Done that it is the one which was asked for.
	Stepped bool `json:"stepped"`
	Done    bool `json:"done"`
}

func (r *realms) status() (all status) {
	const patience = time.Second
	for _, one := range r.list() {
		var s status
		err := one.ask(patience, &s, "status()")
		all.Activity += s.Activity
		all.Busy = all.Busy || s.Busy || errors.Is(err, context.DeadlineExceeded) // any other error is of a realm that is gone
		all.Stepped, all.Done = all.Stepped || s.Stepped, all.Done || s.Done
	}
	return all
}

// waitForEnd returns when the recording should end. A page that is still setting up may well pause for longer.
func (r *realms) waitForEnd(ctx context.Context, o Options) (atLimit bool, err error) {
	const interval, slowerStart = 200 * time.Millisecond, 4
	began, lastActive := time.Now(), time.Now()
	var before status
	for {
		select {
		case <-ctx.Done():
			return false, nil
		case <-r.tab.Done():
			return false, errors.New("the browser was closed, and the page's data with it; end a recording with Ctrl-C")
		case <-time.After(interval):
		}
		now := r.status()
		var fatal error
		r.update(func() {
			fatal = r.fatal
			if now.Busy || now.Activity != before.Activity || time.Since(r.lastLoading) < interval {
				lastActive = time.Now()
			}
		})
		before = now
		quiet := o.Quiet
		if !now.Stepped {
			quiet *= slowerStart
		}
		if fatal != nil || now.Done || quiet > 0 && time.Since(lastActive) > quiet {
			return false, fatal
		}
		if o.Limit > 0 && time.Since(began) > o.Limit {
			return true, nil
		}
	}
}
