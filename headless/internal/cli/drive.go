package cli

import (
	"context"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/op"
)

// drive starts the browsers, takes the cases through them and ends them. Began is false if no case was reached.
func (a *app) drive(ctx context.Context, r *checkedRun) (began bool, err error) {
	if err := a.gate.begin(); err != nil {
		return false, err
	}
	if err := a.loadTuningAndPeer(ctx, &r.speed, &r.options); err != nil {
		return false, err
	}
	for i, lane := range r.job.Lanes {
		c, err := a.connectTo(ctx, &r.device, r.targets[i], r.in.library, r.options)
		if err != nil {
			return false, err
		}
		defer c.close()
		lane.Session = c.Session
		if err := c.prepareFloors(ctx); err != nil {
			return false, err
		}
	}
	return a.runCases(ctx, r)
}

// runCases takes the cases through browsers that have started.
func (a *app) runCases(ctx context.Context, r *checkedRun) (began bool, err error) {
	calls, err := r.job.Arrange(a.casesFor(r.in, r.job.Software()))
	if err != nil {
		return false, err
	}
	for i, d := range r.dumpers {
		r.job.Lanes[i].Session.Dump = d.write
	}
	p := a.newProgress(len(calls) * len(r.job.Lanes))
	defer p.clear()
	if err := r.job.Run(ctx, calls, p); err != nil {
		return true, exitError{statusFailed, err}
	}
	return true, nil
}

// casesFor narrows the built-in cases to what a software adapter can get through.
func (a *app) casesFor(in *input, software bool) []*op.Call {
	if !in.unselected || !software {
		return in.calls
	}
	calls, _ := suite.Selection{Preset: suite.SoftwarePreset}.Apply(in.calls) // there is no filter to be wrong
	a.say("Taking only the %d cases of the %s preset; --preset all takes all %d.", len(calls), suite.SoftwarePreset, len(in.calls))
	return calls
}
