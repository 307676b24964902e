package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/module"
	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/headless/internal/ortweb"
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
	a.atEnd = append(a.atEnd, a.server.Close)
	a.server.Handle("GET /"+runner.RuntimePath+"{name}", ortweb.Handler(a.peerDir, a.stderr))
	return nil
}

// endBrowsers ends those that were started. The end of the command does so too.
func (a *app) endBrowsers() {
	for _, engine := range a.browsers {
		engine.Close()
	}
}

var errOneBrowser = errors.New("--browser: this command takes one browser")

// connect starts the one browser that the flags name, and opens its device.
func (a *app) connect(ctx context.Context, f *deviceFlags, lib *library.Library, options runner.Options) (*runner.Session, error) {
	browsers, err := f.browsers()
	if err != nil {
		return nil, err
	} else if len(browsers) > 1 {
		return nil, errOneBrowser
	}
	return a.connectTo(ctx, f, browsers[0], lib, options)
}

func (a *app) connectTo(ctx context.Context, f *deviceFlags, b browser.Config, lib *library.Library, options runner.Options) (*runner.Session, error) {
	if !f.interprets() {
		if err := a.startServer(ctx, 0); err != nil {
			return nil, err
		}
	}
	s, err := a.openDevice(ctx, f, b, lib, options)
	if err != nil {
		return nil, exitError{statusNoDevice, fmt.Errorf("%w\n`wgslbench doctor` shows what each browser offers", err)}
	}
	a.say("Running on %s", report.Adapter(&s.File.Environment))
	if s.File.Environment.Software && !f.interprets() {
		a.say("This is a software adapter, not a GPU: a pass holds for it alone, and its times are those of a CPU.")
	}
	return s, nil
}

var errNoTimes = errors.New("--adapter interpreter gives verdicts, not times; use it with `wgslbench test`")

func (a *app) openDevice(ctx context.Context, f *deviceFlags, b browser.Config, lib *library.Library, options runner.Options) (s *runner.Session, err error) {
	options.Without, options.Limits, options.Units, options.Timeout = f.without, f.limits, f.units, f.timeout
	if f.interprets() {
		if options.Timed {
			return nil, errNoTimes
		}
		options.DataURL = native.DataURL
		return runner.Open(ctx, native.New(interpreter.Info()), lib, options)
	}
	options.Software, options.DataURL, options.ComputeTruths = f.Adapter == browser.Software, a.server.DataURL, true
	if b.Log, err = a.browserLog(f); err != nil {
		return nil, err
	}
	engine, err := browser.Start(ctx, a.server, b, func(engine *browser.Engine) (err error) {
		if s, err = runner.Open(ctx, engine, lib, options); err != nil {
			return fmt.Errorf("no usable WebGPU adapter in %s: %w", b.Name, err)
		}
		switch env := &s.File.Environment; {
		case env.Software && f.Adapter == browser.Hardware:
			return fmt.Errorf("--adapter hardware, but the browser offers only a software adapter, %s", env.Adapter)
		case !env.Software && f.Adapter == browser.Software:
			return fmt.Errorf("--adapter software, but the browser offers only %s", env.Adapter)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	a.browsers = append(a.browsers, engine)
	return s, nil
}

// browserLog is nil unless the flags ask for one.
func (a *app) browserLog(f *deviceFlags) (io.Writer, error) {
	switch f.log {
	case "":
		return nil, nil
	case stdoutPath:
		return a.stderr, nil
	}
	log, err := os.OpenFile(f.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	a.atEnd = append(a.atEnd, func() { _ = log.Close() }) // its writes are not buffered
	return log, nil
}
