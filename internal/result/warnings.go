package result

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
)

// Warnings are those about the times of the whole run.
func (f *File) Warnings() []string {
	return slices.DeleteFunc([]string{f.Environment.Timer.Warning, f.Ceilings.Warning, f.throttling()}, func(w string) bool { return w == "" })
}

// throttling warns if a slow clock was frequent. The probe runs between samples, so it can
// miss that a GPU short of power or cooling slows down during a heavy kernel.
func (f *File) throttling() string {
	const frequent = 0.1
	timed := lists.Filter(f.Entries(), (*Entry).Timed)
	slow := lists.Filter(timed, func(e *Entry) bool { return e.SlowClock })
	if len(slow) == 0 || float64(len(slow)) < frequent*float64(len(timed)) {
		return ""
	}
	return fmt.Sprintf("the GPU's clock was slow for %d of %d times, so any time of this run may be too long", len(slow), len(timed))
}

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
