// Package browser starts a browser, and reaches the engine inside it.
package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
)

const startTimeout = time.Minute

var errSlowStart = fmt.Errorf("it did not open the page within %v", startTimeout)

// instance is a running browser with the driver page open.
type instance struct {
	// call passes a request to the engine, and returns its answer.
	call func(ctx context.Context, request []byte) ([]byte, error)
	// version is the browser's name and full version, or "" if only its user agent tells.
	version string
	// close ends the browser and removes its profile.
	close func()
}

// launcher is one way to start a browser.
type launcher struct {
	flags []string
	start func(context.Context) (*instance, error)
}

func (c Config) launchers(s *server.Server) ([]launcher, error) {
	if c.Remote.URL != "" {
		return remoteLaunchers(s, c), nil
	}
	path, err := c.Find()
	if err != nil {
		return nil, err
	}
	if c.Kind == Firefox {
		return []launcher{firefoxLauncher(s, c, path)}, nil
	}
	return lists.Map(chromeCommandLines(c, localGPUFlags(c.Headed), os.Geteuid() == 0), func(flags []string) launcher {
		return launcher{flags, func(ctx context.Context) (*instance, error) { return startChrome(ctx, s, c, path, flags) }}
	}), nil
}

// Engine is the engine in a browser that this process started. It implements runner.Engine.
type Engine struct {
	launcher launcher
	running  *instance
}

// Start tries each way to start the browser until open accepts its engine. With
// the adapter on auto, a browser that cannot use the GPU is started again without it.
func Start(ctx context.Context, s *server.Server, c Config, open func(*Engine) error) (*Engine, error) {
	launchers, err := c.launchers(s)
	for _, l := range launchers {
		e := &Engine{launcher: l}
		if err = e.Restart(ctx); err == nil {
			err = open(e)
		}
		if err == nil {
			return e, nil
		}
		e.Close()
		if ctx.Err() != nil {
			break
		}
	}
	return nil, err
}

// Call passes a request to the engine.
func (e *Engine) Call(ctx context.Context, request protocol.Request) (protocol.Response, error) {
	var response protocol.Response
	data, err := json.Marshal(request)
	if err != nil {
		return protocol.Response{Error: err.Error()}, nil
	}
	if e.running == nil {
		return response, errors.New("the browser is not running")
	}
	if data, err = e.running.call(ctx, data); err != nil {
		return response, err
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return response, fmt.Errorf("the engine's answer cannot be read: %w", err)
	}
	if env := response.Environment; env != nil {
		env.Browser, env.BrowserFlags = cmp.Or(e.running.version, env.Browser), e.launcher.flags
	}
	return response, nil
}

// Restart ends the browser and starts another. Nothing less ends a stuck shader.
func (e *Engine) Restart(ctx context.Context) (err error) {
	e.Close()
	e.running, err = e.launcher.start(ctx)
	return err
}

// Close ends the browser.
func (e *Engine) Close() {
	if e.running != nil {
		e.running.close()
		e.running = nil
	}
}
