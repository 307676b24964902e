package cli

import (
	"fmt"
	"io"
	"strings"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// progress shows how far a run is: on a terminal in one line that is redrawn, in a log as a line for each case.
type progress struct {
	*app
	done, total int
	current     string
}

func (p *progress) Start(name string) {
	p.done++
	p.current = fmt.Sprintf("[%d/%d] %s", p.done, p.total, name)
	if p.stderr.terminal {
		p.clear()
		_, _ = fmt.Fprintf(p.stderr, "%.79s", report.Name(p.current)) // a line that wrapped could not be redrawn
	}
}

func (p *progress) Finish(entries []result.Entry) {
	var verdicts []string
	bad := false
	for _, e := range entries {
		verdict := strings.TrimSpace(e.Variant + " " + string(e.Status))
		if e.Timed() {
			verdict += " " + report.Duration(e.MedianUs)
		}
		verdicts, bad = append(verdicts, verdict), bad || e.Broken()
	}
	if bad || !p.stderr.terminal {
		p.clear()
		p.say("%s: %s", p.current, strings.Join(verdicts, ", "))
	}
}

func (p *progress) clear() {
	if p.stderr.terminal {
		_, _ = io.WriteString(p.stderr.raw, "\r"+strings.Repeat(" ", 79)+"\r")
	}
}
