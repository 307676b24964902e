package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/replay"
	"example.com/wgslbench/internal/tensor/gen"
)

// FromResult takes the plan that a result file kept: the named variant's, or else the default's.
func FromResult(lib *library.Library, f *result.File, id, variant string) (Kernel, error) {
	entries := lists.Filter(f.Entries(), func(e *result.Entry) bool { return e.ID() == id })
	ran := lists.Filter(entries, func(e *result.Entry) bool { return e.Plan != nil && !e.Peer })
	names := lists.Map(ran, func(e *result.Entry) string { return e.Variant })
	c, chosen := f.Definitions[id].Case, slices.Index(names, variant)
	if variant == "" {
		chosen = max(slices.IndexFunc(ran, func(e *result.Entry) bool { return e.Default }), 0)
	}
	switch {
	case slices.ContainsFunc(entries, func(e *result.Entry) bool { return e.Model != nil }):
		return Kernel{}, errModel
	case len(ran) == 0 || c == nil:
		return Kernel{}, fmt.Errorf("no variant ran %s", id)
	case chosen < 0:
		return Kernel{}, fmt.Errorf("the variant %q did not run %s; these did: %s", variant, id, strings.Join(names, ", "))
	case f.Generator != gen.Version:
		return Kernel{}, fmt.Errorf("its inputs came from generator %d, and this wgslbench has generator %d", f.Generator, gen.Version)
	}
	script, err := replay.Load(f, lib, func(e *result.Entry) bool { return e == ran[chosen] })
	if err != nil {
		return Kernel{}, err
	}
	k := Kernel{Call: ran[chosen].Plan.BoundsOf(script.Calls[0]), Contract: lib.Find(c.Op).Operator, Plan: ran[chosen].Plan, Device: report.Adapter(&f.Environment)}
	k.SubgroupSizes = [2]int{f.Environment.SubgroupMin, f.Environment.SubgroupMax}
	k.Reference, err = plan.Reference(lib.Find(c.Op), k.Call, f.Environment.Info)
	return k, err
}
