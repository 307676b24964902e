package export

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/replay"
	"example.com/wgslbench/internal/tensor/gen"
)

// FromResult takes the plan that a result file kept: the named variant's, or else the default's.
func FromResult(lib *library.Library, f *result.File, id, variant string) (Kernel, error) {
	var ran []*result.Entry
	var names []string
	for _, e := range f.Entries() {
		if e.ID() == id && e.Model != nil {
			return Kernel{}, errModel
		} else if e.ID() == id && e.Plan != nil && !e.Peer {
			ran, names = append(ran, e), append(names, e.Variant)
		}
	}
	c, chosen := f.Definitions[id].Case, slices.Index(names, variant)
	if variant == "" {
		chosen = max(slices.IndexFunc(ran, func(e *result.Entry) bool { return e.Default }), 0)
	}
	switch {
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
	k.Reference, err = plan.Reference(lib.Find(c.Op), k.Call, f.Environment.Info)
	return k, err
}
