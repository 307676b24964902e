// Package browser starts a browser, and reaches the engine inside it.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/engine/protocol"
)

const startTimeout = time.Minute

// tab is a running browser with the driver page open.
type tab interface {
	// Call passes a request to the engine, and returns its answer.
	Call(ctx context.Context, request []byte) ([]byte, error)
	// Version is the browser's name and full version, or "" if only its user agent tells.
	Version() string
	// Close ends the browser and removes its profile.
	Close()
}

// launcher is one way to start a browser.
type launcher struct {
	flags []string
	start func(ctx context.Context, s *server.Server) (tab, error)
}

func (c Config) launchers() ([]launcher, error) {
	choice, err := c.Choose()
	switch {
	case err != nil:
		return nil, err
	case c.Remote.URL != "":
		return remoteLaunchers(setup{c, choice}), nil
	case choice.Kind == Firefox:
		return firefoxLaunchers(setup{c, choice})
	}
	return chromeLaunchers(setup{c, choice})
}

// Engine is the engine in a browser that this process started. It implements runner.Engine.
type Engine struct {
	server   *server.Server
	launcher launcher
	tab      tab
}

// Start tries each way to start the browser until open accepts its engine. With
// the adapter on auto, a browser that cannot use the GPU is started again without it.
func Start(ctx context.Context, s *server.Server, c Config, open func(*Engine) error) (*Engine, error) {
	launchers, err := c.launchers()
	for _, l := range launchers {
		e := &Engine{server: s, launcher: l}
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
	if e.tab == nil {
		return response, errors.New("the browser is not running")
	}
	if data, err = e.tab.Call(ctx, data); err != nil {
		return response, err
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return response, fmt.Errorf("the engine's answer cannot be read: %w", err)
	}
	if env := response.Environment; env != nil {
		env.BrowserFlags = e.launcher.flags
		if version := e.tab.Version(); version != "" {
			env.Browser = version
		}
	}
	return response, nil
}

// Restart ends the browser and starts another. Nothing less ends a stuck shader.
func (e *Engine) Restart(ctx context.Context) error {
	e.Close()
	t, err := e.launcher.start(ctx, e.server)
	if err == nil {
		e.tab = t
	}
	return err
}

// Close ends the browser.
func (e *Engine) Close() {
	if e.tab != nil {
		e.tab.Close()
		e.tab = nil
	}
}
