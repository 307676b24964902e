package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

var errNoTimes = errors.New("--adapter interpreter gives verdicts, not times; use it with `wgslbench test`")

func registerSanitize(cmd *cobra.Command, value *string) {
	choiceFlag(cmd, value, "sanitize", "whose variants the interpreter searches for races and other hazards", result.SanitizeUser, result.SanitizeAll, result.SanitizeOff)
}

// interprets reports whether the flags ask for the interpreter in place of a browser.
func (f *deviceFlags) interprets() bool { return f.Adapter == interpreter.Name }

func openInterpreter(ctx context.Context, lib *library.Library, options runner.Options) (*connection, error) {
	if options.Timed {
		return nil, errNoTimes
	}
	options.DataURL = native.DataURL
	session, err := runner.Open(ctx, native.New(interpreter.Info()), lib, options)
	return &connection{Session: session}, err
}
