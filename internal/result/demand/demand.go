// Package demand holds a run to the demands of a CI job, so that the job is not
// green merely because the code that it guards never ran.
package demand

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/result"
)

// Demands are what a run must meet, beyond having no failures.
type Demands struct {
	FailOnSkip bool
	// Require lists variants, as NAME or OP/NAME, that must each have run on some case.
	Require []string
	Known   []Known
}

// Apply gives the user's idle variants their skips, marks the entries that are known
// failures, and adds the demands that were not met to the file's violations.
func (d *Demands) Apply(f *result.File) {
	skipIdleVariants(f)
	violate := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(f.Violations, text) {
			f.Violations = append(f.Violations, text)
		}
	}
	for _, known := range d.Known {
		if passed := known.excuse(f); passed != nil {
			violate("unexpected pass: %s %s is listed at %s", passed.ID(), passed.Variant, known.Place)
		}
	}
	for _, e := range f.Entries() {
		if d.FailOnSkip && e.Status == result.Skip && !e.Peer && e.KnownFailure == "" && !servedAsReference(f, e) {
			violate("--fail-on-skip: %s was skipped: %s", strings.TrimSpace(e.ID()+" "+e.Variant), e.Reason)
		}
	}
	for _, name := range d.Require {
		ran := func(e result.Entry) bool {
			return !e.Peer && (e.Status == result.Pass || e.Status == result.Fail) && (Names(name, e.Op, e.Variant) || inModel(name, e.Model))
		}
		if !slices.ContainsFunc(f.Results, ran) {
			violate("--require: %s ran on no case%s", name, whyNot(f, name))
		}
	}
}

// inModel reports whether a variant ran some node of a model.
func inModel(required string, m *result.Model) bool {
	return m != nil && slices.ContainsFunc(m.Calls, func(c result.ModelCall) bool { return Names(required, c.Case.Op, c.Variant) })
}

// servedAsReference reports whether an entry is that of a plain variant which others were checked against.
// Nothing can check it in turn, so it is a skip, but one that leaves no case unchecked.
func servedAsReference(f *result.File, plain *result.Entry) bool {
	return plain.Plan != nil && Names(manifest.Plain, plain.Op, plain.Variant) && slices.ContainsFunc(f.Results, func(e result.Entry) bool {
		checked := e.Status == result.Fail || e.Status == result.Pass && e.Check != nil && e.Check.Float64Elements == 0
		return checked && !e.Peer && e.Op == plain.Op && e.Case == plain.Case
	})
}

// Names reports whether a required name means this variant. A FOLDER: before the variant may be left out.
func Names(required, op, variant string) bool {
	_, bare, qualified := strings.Cut(variant, ":")
	return required == variant || required == op+"/"+variant || qualified && Names(required, op, bare)
}

// whyNot says what kept a variant from the cases that it was weighed for.
func whyNot(f *result.File, name string) (why string) {
	for _, e := range f.Entries() {
		for _, v := range f.Definitions[e.ID()].Variants {
			switch {
			case !Names(name, e.Op, v.Variant):
			case v.Reason == "" && f.Settings.Variant != result.AllVariants:
				return "; it could run " + e.ID() + ", but was not chosen: --variant all runs it"
			case v.Reason != "" && why == "":
				why = "; on " + e.ID() + " it " + v.Reason
			}
		}
	}
	return why
}

// Failed reports whether a run should fail a job: a demand was not met, or an entry is broken with no excuse.
func Failed(f *result.File) bool {
	return len(f.Violations) > 0 || slices.ContainsFunc(f.Results, func(e result.Entry) bool {
		return e.Broken() && !e.Peer && e.KnownFailure == ""
	})
}
