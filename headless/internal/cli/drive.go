package cli

import (
	"context"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// drive starts the browsers, takes the cases through them and ends them. Began is false if no case was reached.
func (a *app) drive(ctx context.Context, j *job) (began bool, err error) {
	s, err := a.startServer(ctx, 0)
	if err != nil {
		return false, err
	}
	defer s.Close()
	if err := a.prepareSpeed(ctx, &j.speed, s, &j.options); err != nil {
		return false, err
	}
	weakest := &result.Environment{}
	for _, l := range j.lanes {
		if l.conn, err = a.connectTo(ctx, s, &j.device, l.target, j.in.library, j.options); err != nil {
			return false, err
		}
		defer l.conn.close()
		if err := l.conn.prepareFloors(ctx); err != nil {
			return false, err
		}
		if env := &l.conn.File.Environment; env.Software {
			weakest = env
		}
	}
	calls, err := j.arrange(a.casesFor(j.in, weakest))
	if err != nil {
		return false, err
	}
	return true, a.alternate(ctx, j, calls)
}

// casesFor narrows the built-in cases to what a software adapter can get through.
func (a *app) casesFor(in *input, env *result.Environment) []*op.Call {
	if !in.unselected || !env.Software {
		return in.calls
	}
	calls, _ := suite.Selection{Preset: suite.SoftwarePreset}.Apply(in.calls) // there is no filter to be wrong
	a.say("Taking only the %d cases of the %s preset; --preset all takes all %d.", len(calls), suite.SoftwarePreset, len(in.calls))
	return calls
}

// arrange gives the shard's cases in the order to run them.
func (f *runFlags) arrange(all []*op.Call) (calls []*op.Call, err error) {
	for i, call := range all {
		if f.shard.Has(i) {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 {
		return nil, fmt.Errorf("--shard %s has none of the %d cases", f.shard, len(all))
	}
	if f.reverse {
		slices.Reverse(calls)
	}
	return calls, nil
}

// alternate gives each case to every browser before the next, and lets them take turns
// to go first, so that a GPU that warms up or a machine that gets busy touches all alike.
func (a *app) alternate(ctx context.Context, j *job, calls []*op.Call) error {
	lanes := j.lanes
	run := func(ctx context.Context, s *runner.Session, call *op.Call) ([]result.Entry, error) {
		return s.Run(ctx, call)
	}
	if j.script != nil {
		run = j.script.Run
	}
	p := a.newProgress(len(calls) * len(lanes))
	defer p.clear()
	for i, call := range calls {
		for turn := range lanes {
			l, name := lanes[(i+turn)%len(lanes)], call.Case.ID()
			if len(lanes) > 1 {
				name = l.name + ": " + name
			}
			p.start(name)
			entries, err := run(ctx, l.conn.Session, call)
			if err != nil {
				return exitError{statusFailed, err}
			}
			p.finish(entries)
		}
	}
	return nil
}
