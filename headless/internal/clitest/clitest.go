// Package clitest runs the command inside a test.
package clitest

import (
	"context"
	"flag"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/cli"
)

// Printed is what a command wrote.
type Printed struct{ Stdout, Stderr string }

// All is the messages, and then the results.
func (p Printed) All() string { return p.Stderr + p.Stdout }

// Run runs wgslbench, and ends the test unless it exits with the status.
func Run(t *testing.T, status int, args ...string) Printed {
	t.Helper()
	return RunContext(t.Context(), t, status, args...)
}

// RunContext is Run with a context, whose end is an interrupt.
func RunContext(ctx context.Context, t *testing.T, status int, args ...string) Printed {
	t.Helper()
	var stdout, stderr strings.Builder
	if got := cli.Main(ctx, args, &stdout, &stderr); got != status {
		t.Fatalf("wgslbench %s: exit status %d, want %d\n%s%s", strings.Join(args, " "), got, status, &stderr, &stdout)
	}
	return Printed{stdout.String(), stderr.String()}
}

// Contains fails the test for each part that the text lacks.
func Contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// InBrowsers is the TestMain of a package whose tests need a browser or the network. Under -short none of them runs.
func InBrowsers(m *testing.M) (status int) {
	flag.Parse()
	if testing.Short() {
		return 0
	}
	return m.Run()
}
