// Package spell finds the name that a mistyped one was meant to be.
package spell

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold drops what varies between naming styles, so that "workgroupSize" and
// "WORKGROUP_SIZE" are equal.
func Fold(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }

// Nearest returns the known name closest to name, if one is close enough to be a slip.
func Nearest(name string, known []string) (nearest string, ok bool) {
	const longestName = 200
	if len(name) > longestName {
		return "", false
	}
	folded := Fold(name)
	limit := min(len(folded)/2, 2+len(folded)/12)
	for _, candidate := range known {
		if d := levenshtein.ComputeDistance(folded, Fold(candidate)); d <= limit {
			nearest, ok, limit = candidate, true, d-1
		}
	}
	return nearest, ok
}

// Hint ends a message about an unknown name: with the nearest known one, or else with the choices.
func Hint(name string, known []string) string {
	const mostListed = 24
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > mostListed {
		return ""
	}
	return "; known: " + strings.Join(known, ", ")
}
