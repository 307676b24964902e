package wording

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/result"
)

// hazard is one line about a hazard.
func hazard(h result.Hazard) string {
	return fmt.Sprintf("%s:%d: %s: %s", h.File, h.Line, h.Kind, h.Message)
}

// addHazards puts an entry's grave hazards into its reason, and the others and what was not covered into its warnings and notes.
func addHazards(e *result.Entry) {
	const mostShown = 4
	for i, h := range e.Hazards {
		switch {
		case i == 0 && e.Cause.OfKind(result.Hazardous):
			e.Reason += "may go wrong on another GPU: " + hazard(h)
		case i == 0 && e.Cause.OfKind(result.WrongResult) && !h.Warning:
			e.Reason += ". The cause may be " + hazard(h)
		case i == mostShown:
			e.Warnings = append(e.Warnings, fmt.Sprintf("the result file has all %d hazards", len(e.Hazards)))
		case i < mostShown && !h.Warning:
			e.Reason += ". Also " + hazard(h)
		case i < mostShown:
			e.Warnings = append(e.Warnings, hazard(h))
		}
	}
	switch c := e.Sanitized; {
	case c == nil || e.Status != result.Pass:
	case c.Obstacle != "":
		e.Warnings = append(e.Warnings, "not sanitized, since the interpreter cannot run it: "+c.Obstacle)
	case c.Workgroups == 0 && c.AllWorkgroups > 0:
		e.Warnings = append(e.Warnings, "not sanitized, since a single workgroup takes the interpreter too long; a smaller case would be")
	case gaps(c) != "":
		e.Notes = append(e.Notes, "sanitized in part: "+gaps(c))
	}
}

func gaps(c *result.Coverage) string {
	var parts []string
	if c.Workgroups < c.AllWorkgroups {
		parts = append(parts, fmt.Sprintf("%d of %d workgroups", c.Workgroups, c.AllWorkgroups))
	}
	if len(c.UntriedSizes) > 0 {
		parts = append(parts, "not with subgroups of "+strings.ReplaceAll(strings.Trim(fmt.Sprint(c.UntriedSizes), "[]"), " ", ", "))
	}
	if c.Unjudged {
		parts = append(parts, "not judged in every order of threads")
	}
	return strings.Join(parts, "; ")
}
