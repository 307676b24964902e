package report

import (
	"strings"

	"example.com/wgslbench/internal/run/profile"
)

// LineCounts spells a line's counts in brief, less those that are 0.
func LineCounts(line *profile.Line) string {
	var parts []string
	for _, column := range profileColumns {
		if text := column.text(&line.Counts); text != "-" {
			parts = append(parts, text+" "+column.heading)
		}
	}
	return strings.Join(parts, " · ")
}
