package hazards

import (
	"maps"
	"slices"
	"testing"

	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// smallCases draws an operator's cases as they are needed.
type smallCases struct {
	*library.Operator
	draws int
	calls []*op.Call
}

// planFor finds a case that a variant can run on a device.
func (c *smallCases) planFor(v library.Variant, d device.Info) (*op.Call, *plan.Plan) {
	const mostDraws, mostBytes, mostFlops = 600, 1 << 16, 1 << 19
	for i := 0; ; i++ {
		for ; i == len(c.calls) && c.draws < mostDraws; c.draws++ {
			drawn, _ := c.Sketch(random.NewDrawer(c.Name, 1, c.draws))
			if call := c.BindDrawn(drawn); call != nil && call.Case.Unsupported == "" && call.Bytes <= mostBytes && call.Flops <= mostFlops {
				c.calls = append(c.calls, call)
			}
		}
		if i == len(c.calls) {
			return nil, nil
		}
		call := c.calls[i]
		if p, err := plan.Build(plan.Request{Call: call, Variant: v, Device: d}); err == nil && len(p.Steps) > 0 {
			return call, p
		}
	}
}

// A plan that is the same for several vendors runs once.
func TestEveryBuiltinVariantIsSanitizedForEachVendor(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a quarter of a minute")
	}
	lib, _ := library.Load()
	profiles, ran := devicetest.Profiles(), map[string]bool{}
	cases := map[string]*smallCases{}
	for _, o := range lib.Operators {
		cases[o.Name] = &smallCases{Operator: o}
	}
	for _, vendor := range slices.Sorted(maps.Keys(profiles)) {
		s, err := runner.Open(t.Context(), native.New(profiles[vendor]), lib, runner.Options{Settings: result.Settings{Sanitize: result.SanitizeAll, Units: 32}})
		if err != nil {
			t.Fatal(err)
		}
		d := s.File.Environment.Info
		d.Features = append(d.Features, device.Int8) // only now, since a device that opens with it is timed
		for _, o := range lib.Operators {
			for _, v := range o.Variants {
				call, p := cases[o.Name].planFor(v, d)
				if call == nil || ran[p.Hash()] {
					continue
				}
				entries, err := s.Try(t.Context(), call, []*plan.Plan{p}, false)
				if err != nil {
					t.Fatal(err)
				}
				e := entries[0]
				if e.Broken() || e.Sanitized == nil || e.Sanitized.Obstacle != "" || e.Sanitized.Workgroups < e.Sanitized.AllWorkgroups {
					t.Errorf("%s on %s, %s: %s %s %+v\n%s", v.Name, vendor, call.Case.ID(), e.Status, e.Reason, e.Sanitized, call.Case.Signature())
				}
				ran[o.Name+"/"+v.Name], ran[p.Hash()] = true, true
			}
		}
	}
	for _, o := range lib.Operators {
		for _, v := range o.Variants {
			if !ran[o.Name+"/"+v.Name] {
				t.Errorf("no small random case suits %s/%s on any vendor's profile", o.Name, v.Name)
			}
		}
	}
}
