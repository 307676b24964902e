package runner

import (
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/run/profile"
	"example.com/wgslbench/internal/tensor/gen"
)

// Profile counts the work of the variants that a run would choose. It needs no engine.
func Profile(lib *library.Library, call *op.Call, d device.Info, variant string, fetch gen.Fetch) (*profile.Profile, error) {
	if call.IsModel() {
		return nil, errors.New("a model is many kernels; `wgslbench import` writes its calls as cases, and each of those can be profiled")
	}
	if err := plan.Fits(call, d); err != nil {
		return nil, err
	}
	options := Survey(lib.Find(call.Case.Op), call, d)
	ranking := Ranking(options)
	chosen := selected(options, ranking, variant)
	if variant == "" && len(chosen) > 1 && !chosen[0].Variant.IsUsers() {
		chosen = chosen[1:] // the user's own
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no such variant can run %s", call.Case.ID())
	}
	count := func(o Option) (*profile.Variant, error) {
		built, err := plan.Build(o.Request)
		if err != nil {
			return nil, fmt.Errorf("the variant %s: %w", o.Variant.Name, err)
		}
		return profile.Count(call, built, d, fetch)
	}
	p := &profile.Profile{Call: call, Device: d}
	var err error
	if p.Variants, err = lists.TryMap(chosen, count); err != nil {
		return nil, err
	}
	if len(ranking) > 0 && !slices.ContainsFunc(chosen, func(o Option) bool { return o.Variant.Name == ranking[0].Variant.Name }) {
		p.Default, err = count(ranking[0])
	}
	return p, err
}
