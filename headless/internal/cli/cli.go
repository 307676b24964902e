// Package cli is the wgslbench command. Results go to stdout; progress and messages go to stderr.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"example.com/wgslbench/headless/internal/browser"
	"example.com/wgslbench/headless/internal/disk"
	"example.com/wgslbench/headless/internal/server"
	"example.com/wgslbench/internal/result/version"
)

// The exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1 // a case failed or ended in an error, or a comparison found a regression
	statusUsage       = 2 // bad usage or input, or a selection that matches nothing
	statusNoDevice    = 3 // no usable browser or adapter, or what the user gave was not checked
	statusInterrupted = 130
)

// exitError is an error with its exit status. Any other error is bad usage or input.
type exitError struct {
	status int
	cause  error // nil if the output has said it all
}

func (e exitError) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e exitError) Unwrap() error { return e.cause }

// app is what the commands share.
type app struct {
	stdout, stderr console
	reads          disk.Reads
	gate           interruptGate
	// peerDir has the peer's package, unless that is to be fetched.
	peerDir string
	// server is nil until a browser needs it.
	server   *server.Server
	browsers []*browser.Engine
	// atEnd frees what lasts as long as the command.
	atEnd []func()
}

func (a *app) cleanUp() {
	a.endBrowsers()
	for _, free := range a.atEnd {
		free()
	}
}

// Main runs a command line and returns its exit status. The end of the context is an interrupt.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: newConsole(stdout), stderr: newConsole(stderr)}
	root := &cobra.Command{
		Use:   "wgslbench",
		Short: "Check and time WebGPU kernels in a real browser",
		Long: `wgslbench tells whether a WGSL kernel is right, how fast it is, how far that is from the
hardware's limit, and what changed between two browsers or commits.

Exit status: 0 all is well; 1 a case failed or regressed; 2 bad usage or input;
3 no usable browser or adapter, or your variants or a PATH went unchecked; 130 interrupted.`,
		Version: version.String(), SilenceUsage: true, SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.runCommand(),
		a.testCommand(),
		a.listCommand(),
		a.tuneCommand(),
		a.profileCommand(),
		a.serveCommand(),
		a.compareCommand(),
		a.reportCommand(),
		a.mergeCommand(),
		a.doctorCommand(),
		a.newCommand(),
		a.exportCommand(),
		a.importCommand(),
		a.recordCommand(),
	)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)

	err := a.gate.run(ctx, func() error {
		defer a.cleanUp()
		return root.ExecuteContext(ctx)
	})
	switch {
	case err == nil:
		return statusOK
	case ctx.Err() != nil:
		a.say("wgslbench: interrupted")
		return statusInterrupted
	}
	a.sayError(err)
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.status
	}
	return statusUsage
}

// sayError prints an error, unless it is only a status.
func (a *app) sayError(err error) {
	if exit, ok := err.(exitError); !ok || exit.cause != nil { //nolint:errorlint // an error around it has more to say
		a.say("wgslbench: %v", err)
	}
}

// addCompletion adds cobra's command, and makes it refuse an unknown shell. Left
// alone it prints its help and succeeds, and that would be saved as the script.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Args = cobra.ArbitraryArgs
		cmd.RunE = func(*cobra.Command, []string) error {
			return errors.New("completion takes a shell: bash, zsh, fish or powershell")
		}
	}
}
