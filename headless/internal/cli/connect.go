package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/run/runner"
)

// startServer starts the local server, unless that has been done. The port may be 0, for a free one.
func (a *app) startServer(ctx context.Context, port int) error {
	if err := a.gate.begin(); err != nil || a.server != nil {
		return err
	}
	files, err := module.Files(ctx, a.stderr)
	if err != nil {
		return exitError{statusNoDevice, err}
	}
	if a.server, err = server.Start(files, port); err != nil {
		return err
	}
	a.runtime.Log = a.stderr
	a.server.Handle("GET /"+runner.RuntimePath+"{name}", &a.runtime)
	return nil
}

// connection is a session in a browser of its own.
type connection struct {
	*runner.Session
	engine *browser.Engine
	log    *os.File
}

func (c *connection) close() {
	if c.engine != nil {
		c.engine.Close()
	}
	if c.log != nil {
		_ = c.log.Close() // its writes were not buffered
	}
}

// prepareFloors gives the cases of a timed run their floors. It takes seconds.
func (c *connection) prepareFloors(ctx context.Context) error {
	if !c.Timed {
		return nil
	}
	if err := c.MeasureCeilings(ctx); err != nil {
		return exitError{statusNoDevice, err}
	}
	return nil
}

// connect starts the one browser that the flags name, and opens its device.
func (a *app) connect(ctx context.Context, f *deviceFlags, lib *library.Library, options runner.Options) (*connection, error) {
	targets, err := f.browsers()
	if err != nil {
		return nil, err
	} else if len(targets) > 1 {
		return nil, errors.New("--browser: this command takes one browser")
	}
	return a.connectTo(ctx, f, targets[0], lib, options)
}

func (a *app) connectTo(ctx context.Context, f *deviceFlags, t browser.Config, lib *library.Library, options runner.Options) (*connection, error) {
	if !f.interprets() {
		if err := a.startServer(ctx, 0); err != nil {
			return nil, err
		}
	}
	c, err := a.openDevice(ctx, f, t, lib, options)
	if err != nil {
		return nil, exitError{statusNoDevice, fmt.Errorf("%w\n`wgslbench doctor` shows what each browser offers", err)}
	}
	a.say("Running on %s", report.Adapter(&c.File.Environment))
	if c.File.Environment.Software && !f.interprets() {
		a.say("This is a software adapter, not a GPU: a pass holds for it alone, and its times are those of a CPU.")
	}
	return c, nil
}

func (a *app) openDevice(ctx context.Context, f *deviceFlags, t browser.Config, lib *library.Library, options runner.Options) (c *connection, err error) {
	options.Without, options.Limits, options.Units, options.Timeout = f.without, f.limits, f.units, f.timeout
	if f.interprets() {
		return openInterpreter(ctx, lib, options)
	}
	options.Software, options.DataURL, options.ComputeTruths = f.Adapter == browser.Software, a.server.DataURL, true
	c = &connection{}
	if f.log == stdoutPath {
		t.Log = a.stderr
	} else if f.log != "" {
		if c.log, err = os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
			return nil, err
		}
		t.Log = c.log
	}
	c.engine, err = browser.Start(ctx, a.server, t, func(engine *browser.Engine) (err error) {
		if c.Session, err = runner.Open(ctx, engine, lib, options); err != nil {
			return fmt.Errorf("no usable WebGPU adapter in %s: %w", t.Name, err)
		}
		switch env := &c.File.Environment; {
		case env.Software && f.Adapter == browser.Hardware:
			return fmt.Errorf("--adapter hardware, but the browser offers only a software adapter, %s", env.Adapter)
		case !env.Software && f.Adapter == browser.Software:
			return fmt.Errorf("--adapter software, but the browser offers only %s", env.Adapter)
		}
		return nil
	})
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

var errNoTimes = errors.New("--adapter interpreter gives verdicts, not times; use it with `wgslbench test`")

func openInterpreter(ctx context.Context, lib *library.Library, options runner.Options) (*connection, error) {
	if options.Timed {
		return nil, errNoTimes
	}
	options.DataURL = native.DataURL
	session, err := runner.Open(ctx, native.New(interpreter.Info()), lib, options)
	return &connection{Session: session}, err
}
