package hazards

import (
	"maps"
	"slices"
	"testing"

	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/device/devicetest"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

// smallCase draws a case that a variant can run on the session's device, or gives nil if it finds none.
func smallCase(s *runner.Session, o *library.Operator, v library.Variant, seed uint64) (*op.Call, *plan.Plan) {
	const draws, mostBytes, mostFlops = 400, 1 << 16, 1 << 19
	for n := range draws {
		drawn, err := o.RandomCase(seed, n)
		if err != nil {
			continue
		}
		call := o.BindDrawn(drawn)
		if call == nil || call.Case.Unsupported != "" || !check.Small(call) || call.Bytes > mostBytes || call.Flops > mostFlops {
			continue
		}
		if p, err := plan.Build(plan.Request{Call: call, Variant: v, Device: s.File.Environment.Info}); err == nil && len(p.Steps) > 0 {
			return call, p
		}
	}
	return nil, nil
}

// Each vendor's profile gets other cases, so a variant that is the same for all is tried on six.
func TestEveryBuiltinVariantIsSanitizedForEachVendor(t *testing.T) {
	if testing.Short() {
		t.Skip("takes half a minute")
	}
	lib, _ := library.Load()
	profiles, ran := devicetest.Profiles(), map[string]bool{}
	for seed, vendor := range slices.Sorted(maps.Keys(profiles)) {
		s, err := runner.Open(t.Context(), native.New(profiles[vendor]), lib, runner.Options{Settings: result.Settings{Sanitize: result.SanitizeAll, Units: 32}})
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range lib.Operators {
			for _, v := range o.Variants {
				call, p := smallCase(s, o, v, uint64(seed))
				if call == nil {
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
				ran[o.Name+"/"+v.Name] = true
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
