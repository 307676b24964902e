package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/term"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
)

// console is a stream that people and CI systems read. Names from users' files get into most of
// what a command prints, so it is here that they are kept from steering a terminal or a CI job.
type console struct {
	// raw is for what must arrive unchanged, such as a result file.
	raw      io.Writer
	terminal bool
}

func newConsole(w io.Writer) console {
	f, ok := w.(*os.File)
	return console{raw: w, terminal: ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

var (
	// GitHub takes a line that starts with :: for a command. It, Azure and TeamCity take ##NAME[ for one anywhere.
	ciCommand = regexp.MustCompile(`(?m)^([\s\pZ]*:)(:)|(#)(#\w*\[)`)
	// ownCode matches the colours of a report, and the tabs of a browser's log.
	ownCode = regexp.MustCompile("\x1b\\[(?:0|32|33|1;31)m|\t")
)

func (c console) Write(p []byte) (int, error) {
	text := ciCommand.ReplaceAllString(string(p), "${1}${3} ${2}${4}")
	var safe strings.Builder
	done := 0
	for _, at := range ownCode.FindAllStringIndex(text, -1) {
		if code := text[at[0]:at[1]]; c.terminal || code == "\t" {
			safe.WriteString(report.Printable(text[done:at[0]]) + code)
			done = at[1]
		}
	}
	safe.WriteString(report.Printable(text[done:]))
	if _, err := io.WriteString(c.raw, safe.String()); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (a *app) colour() bool { return a.stdout.terminal && os.Getenv("NO_COLOR") == "" }

// say writes a message. Only an error may have several lines, and its later ones are indented.
func (a *app) say(format string, args ...any) {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case error:
			args[i] = strings.ReplaceAll(report.Printable(arg.Error()), "\n", "\n  ")
		case string, fmt.Stringer:
			args[i] = report.Name(fmt.Sprint(arg))
		}
	}
	_, _ = fmt.Fprintf(a.stderr, format+"\n", args...) // nowhere is left to report to
}

// print writes results.
func (a *app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)
	return err
}

// printNames writes a line for each name.
func (a *app) printNames(names ...string) error {
	return a.print(strings.Join(lists.Map(names, func(name string) string { return report.Name(name) + "\n" }), ""))
}

// gap sets the report of an index apart from the one before.
func (a *app) gap(index int) {
	if index > 0 {
		_ = a.print("\n") // the report meets the same fault
	}
}
