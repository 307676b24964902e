package compare

import (
	"encoding/json"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

func (c *Comparison) warnings() (list []string) {
	warn := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	base, next := c.Base.Runs[0], c.New.Runs[0]
	for _, reason := range mismatches(base, next) {
		warn("not comparable: %s", reason)
	}
	for _, side := range []Side{c.Base, c.New} {
		if slices.ContainsFunc(side.Runs, func(f *result.File) bool { return !f.Complete }) {
			warn("%s is incomplete: its run stopped before the last case", side.Name)
		}
		if slices.ContainsFunc(side.Runs, func(f *result.File) bool { return !samePlace(f, side.Runs[0]) }) {
			warn("the runs of %s differ in browser, adapter or cache, so they are not repeats of one run", side.Name)
		}
		for _, f := range side.Runs {
			for _, warning := range f.Warnings() {
				warn("%s: %s", side.Name, warning)
			}
			for _, e := range f.Entries() {
				for _, warning := range e.UntimedWork() {
					warn("%s, %s, %s: %s", side.Name, e.ID(), e.Variant, warning)
				}
			}
			if e := repeatedEntry(f); e != nil {
				warn("%s has %s with the variant %s more than once in one file; those count as separate runs", side.Name, e.ID(), e.Variant)
			}
		}
	}
	for i := range c.Rows {
		if c.Rows[i].CaseChanged {
			warn("not comparable: the case %s changed in its shapes, attributes or data", c.Rows[i].ID())
		}
	}
	if base.Environment.Software && next.Environment.Software && len(c.Means) > 0 {
		warn("both adapters are software: the times are those of a CPU, and move with its load")
	}
	return slices.Compact(list)
}

// repeatedEntry is the first whose case and variant the file has more than once, or nil.
func repeatedEntry(f *result.File) *result.Entry {
	for _, alike := range lists.GroupBy(f.Entries(), func(e *result.Entry) [2]string { return [2]string{e.ID(), e.Variant} }) {
		if len(alike) > 1 {
			return alike[0]
		}
	}
	return nil
}

func mismatches(a, b *result.File) (reasons []string) {
	differ := func(x, y, what string) {
		if x != y && x != "" && y != "" {
			reasons = append(reasons, fmt.Sprintf("a %s %s against a %s one", x, what, y))
		}
	}
	kind := map[bool]string{true: "software", false: "hardware"}
	differ(kind[a.Environment.Software], kind[b.Environment.Software], "adapter")
	differ(a.Settings.Cache, b.Settings.Cache, "cache")
	if a.Settings.Timed && b.Settings.Timed {
		differ(string(a.Environment.Timer.Kind), string(b.Environment.Timer.Kind), "timer")
	}
	if a.Generator != b.Generator && a.Generator != 0 && b.Generator != 0 {
		reasons = append(reasons, fmt.Sprintf("the inputs are from generator %d and generator %d", a.Generator, b.Generator))
	}
	return reasons
}

// caseChanged goes by the definitions or, where a file has none, by the work counted.
func caseChanged(base, next *Cell) bool {
	if base.definition != nil && next.definition != nil {
		return essence(base.definition) != essence(next.definition)
	}
	a, b := base.Entry.Work, next.Entry.Work
	return a.Bytes > 0 && b.Bytes > 0 && (a.Bytes != b.Bytes || a.Flops != b.Flops)
}

// essence is what decides a case's outputs. Its notes, its tolerances and where its data files lie do not.
func essence(c *casefile.Case) string {
	bare := casefile.Case{Attrs: c.Attrs}
	for _, t := range c.Inputs {
		if t.Data != nil {
			data := *t.Data
			data.Path, t.Data = "", &data
		}
		t.Open = false
		bare.Inputs = append(bare.Inputs, t)
	}
	for _, t := range c.Outputs {
		t.Data, t.Tolerance = nil, nil
		bare.Outputs = append(bare.Outputs, t)
	}
	text, _ := json.Marshal(bare) // a result file holds it as JSON
	return string(text)
}
