package result

import (
	"fmt"
	"strings"
)

// UntimedWork gives the reasons to think that an entry's prepare steps do work that every call would have to do.
func (e *Entry) UntimedWork() (warnings []string) {
	// Data that stays in the cache can beat the floor, but not by this much.
	const farBelow = 4
	if names := e.PreparedInputs; len(names) > 0 {
		warnings = append(warnings, fmt.Sprintf("prepare reads inputs that are not weights (%s), so the time leaves out work that each call needs", strings.Join(names, ", ")))
	}
	if e.Timed() && e.PrepareUs > e.MedianUs && e.Share() > farBelow {
		warnings = append(warnings, fmt.Sprintf("the time is %.0f times below the floor, so prepare seems to do the call's work", e.Share()))
	}
	return warnings
}
