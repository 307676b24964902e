// Package runner takes cases through an engine: it chooses and plans variants,
// survives a lost device or a stuck browser, and builds the result file. The
// page and the command share it, and differ only in how they reach the engine.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/version"
	"example.com/wgslbench/internal/run/tune"
	"example.com/wgslbench/internal/tensor/gen"
)

// DefaultTimeout is the time that one case may take.
const DefaultTimeout = 3 * time.Minute

const openTimeout = 45 * time.Second

// Engine is the way to the WebAssembly engine.
type Engine interface {
	// Call fails only if the engine did not answer.
	Call(ctx context.Context, request protocol.Request) (protocol.Response, error)
	// Restart replaces an engine that no longer answers.
	Restart(ctx context.Context) error
}

// Options shape a run.
type Options struct {
	result.Settings
	// Software asks for the fallback adapter.
	Software bool
	// Interpreter asks for the engine's own interpreter in place of any adapter. It cannot time.
	Interpreter bool
	// Timeout limits each case; 0 stands for DefaultTimeout.
	Timeout time.Duration
	// TimeUnchecked gives a time even to a kernel that nothing can check.
	TimeUnchecked bool
	// DataURL says where the engine can fetch a data file. It may be nil.
	DataURL func(path string) string
	// PeerURL is where the engine can load the peer from, if that is to run too.
	PeerURL string
	// ComputeTruths takes the float64 samples off the engine. The page, with its one thread, leaves them there.
	ComputeTruths bool
	// Dump, if set, is given the tensors behind each entry's verdict.
	Dump func(*result.Entry, *protocol.Dump) error
	// Tuning, if set, has choices that replace the defaults.
	Tuning *tune.File
}

// Session is a run in progress on one engine.
type Session struct {
	Options
	// Library may be replaced between cases.
	Library *library.Library
	// File has the results so far. Its Complete is the caller's to set.
	File *result.File

	engine Engine
	// onInterpreter sends the tasks there, although an adapter is open.
	onInterpreter bool
	// expected are the cases that come after the next.
	expected []*op.Call
	prepared map[*op.Call]*preparation
}

// NewFile is the result file of a run that starts now.
func NewFile(settings result.Settings) *result.File {
	return &result.File{
		Format: result.Format, Version: version.String(), Generator: gen.Version, Settings: settings,
		Started: time.Now().UTC().Format(time.RFC3339), Definitions: map[string]result.Definition{},
	}
}

// Open opens a device. A timed run should then call MeasureCeilings.
func Open(ctx context.Context, engine Engine, lib *library.Library, options Options) (*Session, error) {
	if options.Timeout == 0 {
		options.Timeout = DefaultTimeout
	}
	s := &Session{Options: options, Library: lib, engine: engine, File: NewFile(options.Settings)}
	environment, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	s.File.Environment = *environment
	return s, nil
}

func (s *Session) open(ctx context.Context) (*result.Environment, error) {
	response, err := s.call(ctx, openTimeout, protocol.Request{Open: &protocol.Open{
		Software: s.Software, Interpreter: s.Interpreter, Without: s.Without, DefaultLimits: s.Limits == result.DefaultLimits, Calibrate: s.Timed,
		Units: cmp.Or(s.Units, s.File.Environment.Units), // a device that is opened again keeps its count
	}})
	if err == nil && response.Environment == nil {
		err = errors.New("the engine's answer has no device: is it of another version?")
	}
	return response.Environment, err
}

func (s *Session) device() device.Info { return s.File.Environment.Info }

// Renew starts another run on the same device and ceilings. The last run's file is left as it is.
func (s *Session) Renew() {
	f := *s.File
	f.Results, f.Definitions, f.Started = nil, map[string]result.Definition{}, time.Now().UTC().Format(time.RFC3339)
	s.File = &f
}

// MeasureCeilings measures the rates that give each case its floor.
func (s *Session) MeasureCeilings(ctx context.Context) error {
	response, err := s.call(ctx, DefaultTimeout, protocol.Request{Ceilings: true})
	if err == nil && response.Ceilings == nil {
		err = errors.New("the engine's answer has none: is it of another version?")
	}
	if err != nil {
		return fmt.Errorf("measuring the device's ceilings: %w", err)
	}
	s.File.Ceilings = *response.Ceilings
	return nil
}
