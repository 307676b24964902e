package demand

import (
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/result"
)

// Unchecked says what the user gave that no browser of a run checked: all their variants, or all the cases of a path.
func Unchecked(files ...*result.File) (what []string) {
	if len(files) == 0 || slices.ContainsFunc(files, func(f *result.File) bool { return !f.Whole() }) {
		return nil
	}
	given, variantRan, caseRan := files[0].Given, false, map[string]bool{}
	for _, f := range files {
		for _, e := range f.Entries() {
			variantRan = variantRan || slices.ContainsFunc(given.Variants, e.Ran)
			caseRan[e.ID()] = caseRan[e.ID()] || !e.Peer && e.Status != result.Skip
		}
	}
	if len(given.Variants) > 0 && !variantRan {
		what = append(what, "none of the variants in --kernels was checked")
	}
	for _, p := range given.Paths {
		if len(p.Cases) == 0 {
			what = append(what, "nothing of "+p.Path+" ran: it has no case or model")
		} else if !slices.ContainsFunc(p.Cases, func(id string) bool { return caseRan[id] }) {
			what = append(what, "nothing of "+p.Path+" ran: every case was skipped")
		}
	}
	return what
}

// skipIdleVariants adds a skip for each of the user's variants that has no entry, so that every report shows it.
// In a part of a run it adds none, since the variant may run in another.
func skipIdleVariants(f *result.File) {
	if !f.Whole() {
		return
	}
	for _, v := range f.Given.Variants {
		if hasEntry(f, v) || Names(manifest.Plain, v.Op, v.Variant) && othersRan(f, v.Op) {
			continue
		}
		skip := result.Entry{Op: v.Op, Case: result.NoCase, Variant: v.Variant, Status: result.Skip, Idle: true}
		skip.Reason = "ran on no case" + whyIdle(f, v)
		place := len(f.Results) // after its operator's entries, since reports have a table for each operator
		for i := range f.Results {
			if f.Results[i].Op == v.Op {
				place = i + 1
			}
		}
		f.Results = slices.Insert(f.Results, place, skip)
	}
}

func hasEntry(f *result.File, v result.GivenVariant) bool {
	return slices.ContainsFunc(f.Results, func(e result.Entry) bool { return e.Ran(v) || e.Op == v.Op && e.Variant == v.Variant })
}

// othersRan reports whether the user's plain variant has served its purpose, which is to be the others' reference.
func othersRan(f *result.File, op string) bool {
	return slices.ContainsFunc(f.Given.Variants, func(v result.GivenVariant) bool {
		return v.Op == op && slices.ContainsFunc(f.Results, func(e result.Entry) bool { return e.Ran(v) })
	})
}

func whyIdle(f *result.File, v result.GivenVariant) string {
	if why := whyNot(f, v.Op+"/"+v.Variant); why != "" {
		return why
	}
	ofOperator := slices.IndexFunc(f.Results, func(e result.Entry) bool { return e.Op == v.Op && !e.Idle && !e.Peer })
	switch {
	case ofOperator >= 0 && f.Results[ofOperator].Status == result.Skip:
		return "; " + f.Results[ofOperator].ID() + " was skipped: " + f.Results[ofOperator].Reason
	case slices.ContainsFunc(f.Results, func(e result.Entry) bool { return e.OfModel() }):
		return "; no node of a model was checked with it"
	case ofOperator < 0:
		return "; the run has no case of " + v.Op
	}
	return "; the run had no shaders for it"
}
