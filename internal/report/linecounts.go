package report

import (
	"cmp"
	"strings"

	"example.com/wgslbench/internal/run/profile"
)

// nouns take the place of headings that say too little outside their table.
var nouns = map[string]string{"workgroup": "workgroup accesses", "conflicts": "bank conflicts", "float": "float ops", "integer": "integer ops"}

// LineCounts spells a line's counts in brief, less those that are 0.
func LineCounts(line *profile.Line) string {
	var parts []string
	for _, column := range profileColumns {
		if text := column.text(&line.Counts); text != "-" {
			parts = append(parts, text+" "+cmp.Or(nouns[column.heading], column.heading))
		}
	}
	return strings.Join(parts, " · ")
}
