package app

import (
	"cmp"
	"context"
	"time"

	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

func options(q query.Query) runner.Options {
	return runner.Options{Software: q.Adapter == query.Software, Timeout: cmp.Or(q.Timeout, runner.DefaultTimeout), Settings: result.Settings{
		Timed: true, Cache: cmp.Or(q.Cache, result.Warm), Limits: cmp.Or(q.Limits, result.AdapterLimits), Without: q.Without, Variant: q.Variant, NoFusion: q.NoFusion,
	}}
}

// probe learns what the device offers with nothing left out. No run can start before it ends.
func (a *App) probe(ctx context.Context) {
	var o runner.Options
	a.update(func() { o = options(query.Query{Adapter: a.query.Adapter}) })
	s, err := runner.Open(ctx, noticingEngine{a.host, a}, nil, o)
	a.update(func() {
		if a.choice = nil; err != nil {
			a.noDevice = err.Error()
		} else {
			a.environment, a.driver.session = new(s.File.Environment), s
		}
		a.driver.release()
	})
}

// noticingEngine tells the user when the runner gives up on the engine.
type noticingEngine struct {
	runner.Engine
	app *App
}

func (e noticingEngine) Restart(ctx context.Context) error {
	e.app.update(e.app.noteStuck)
	return e.Engine.Restart(ctx)
}

// patience is how long a case may take before the page suspects it.
const patience = 30 * time.Second

func (a *App) noteStuck() {
	a.notify("bad", "A shader may be stuck.", "The results so far are kept. A page cannot end a running shader, "+
		"so later cases may hang or be slow: a restart of the browser may be needed.")
}

// visibility counts the times that the tab was hidden, when a browser may slow it down or share the GPU differently.
type visibility struct {
	hidden bool
	hides  int
}

func (v *visibility) set(visible bool) {
	if v.hidden = !visible; v.hidden {
		v.hides++
	}
}

// hiddenSince reports whether the tab was hidden at any time from then until now.
func (v visibility) hiddenSince(then visibility) bool { return then.hidden || v.hides > then.hides }
