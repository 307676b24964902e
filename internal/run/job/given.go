package job

import (
	"slices"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/demand"
)

// UserVariants lists the variants that users' folders add.
func UserVariants(lib *library.Library) (variants []result.GivenVariant) {
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			if v.IsUsers() {
				variants = append(variants, result.GivenVariant{Op: o.Name, Variant: v.Name})
			}
		}
	}
	return variants
}

// OfVariant leaves a run to answer only for the variant that was asked for by name, if one was.
func OfVariant(given result.Given, name string) result.Given {
	if result.IsOneVariant(name) {
		given.Variants = lists.Filter(given.Variants, func(v result.GivenVariant) bool { return demand.Names(name, v.Op, v.Variant) })
	}
	return given
}

// OfCases leaves a run to answer only for what the selected cases could check, since the user left out
// the rest. If they could check none of the user's variants, all stay: that selection is a mistake.
func OfCases(given result.Given, selected []*op.Call) result.Given {
	ids, ops := map[string]bool{}, map[string]bool{}
	for _, call := range selected {
		ids[call.Case.ID()], ops[call.Case.Op] = true, true
	}
	if !slices.ContainsFunc(selected, (*op.Call).IsModel) { // any variant may have a place in a model
		reachable := lists.Filter(given.Variants, func(v result.GivenVariant) bool { return ops[v.Op] })
		if len(reachable) > 0 {
			given.Variants = reachable
		}
	}
	var paths []result.GivenPath
	for _, p := range given.Paths {
		p.Cases = lists.Filter(p.Cases, func(id string) bool { return ids[id] })
		if len(p.Cases) > 0 {
			paths = append(paths, p)
		}
	}
	given.Paths = paths
	return given
}
