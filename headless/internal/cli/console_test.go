package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestNoTextSteersATerminalOrACIJob(t *testing.T) {
	for text, want := range map[string]string{
		"a\n::error::b\n  ::warning::c": "a\n: :error::b\n  : :warning::c",
		"x ##[error]y ##vso[task]":      "x # #[error]y # #vso[task]",
		"\x1b[2J\x1b[32m\r\u009b\u202e": "\ufffd[2J\ufffd[32m\ufffd\ufffd\ufffd",
		"std::vector\t## µs\n":          "std::vector\t## µs\n",
	} {
		var out strings.Builder
		if _, err := io.WriteString(newConsole(&out), text); err != nil || out.String() != want {
			t.Errorf("got %q, want %q; %v", &out, want, err)
		}
	}
}

func TestATerminalKeepsItsColours(t *testing.T) {
	var out strings.Builder
	if _, err := io.WriteString(console{&out, true}, "\x1b[32mpass\x1b[0m\x1b[2J"); err != nil || out.String() != "\x1b[32mpass\x1b[0m\ufffd[2J" {
		t.Errorf("got %q; %v", &out, err)
	}
}

func TestANameCannotStartALine(t *testing.T) {
	var out strings.Builder
	(&app{stderr: newConsole(&out)}).say("%s: %v", "a\npass", errors.New("b\npass"))
	if want := "a\ufffdpass: b\n  pass\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestAnInterruptAbandonsOnlyWhatIsStillLoading(t *testing.T) {
	for _, begun := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			interrupted, cancel := context.WithCancel(t.Context())
			cancel()
			var gate interruptGate
			late := make(chan error, 1)
			err := gate.run(interrupted, func() error {
				if begun {
					_ = gate.begin()
				}
				time.Sleep(time.Hour)
				late <- gate.begin()
				return nil
			})
			if mayWrite := <-late == nil; (err == nil) != begun || mayWrite != begun {
				t.Errorf("begun %v: ended with %v, and may write: %v", begun, err, mayWrite)
			}
		})
	}
}
