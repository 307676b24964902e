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
	"example.com/wgslbench/internal/op/optest"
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

// A GPU's tiles depend on the work for each unit, so with few units small cases reach those of large ones.
func TestTheTilesOfAGPUAreSanitized(t *testing.T) {
	lib := optest.Library()
	s, err := runner.Open(t.Context(), native.New(devicetest.Profiles()["nvidia"]), lib, runner.Options{Settings: result.Settings{Sanitize: result.SanitizeAll, Units: 1}})
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range []struct{ op, words string }{
		{"MatMul", "a:f32:[21,260] b:f32:[260,37]"},
		{"MatMul", "a:f32:[45,131] b:f32:[131,50]"},
		{"MatMul", "a:f32:[23,580] b:f32:[580,60]"},
		{"MatMul", "a:f32:[70,45] b:f32:[45,68]"},
		{"MatMul", "a:f32:[35,390] b:f32:[390,100]"},
		{"MatMul", "a:f32:[100,35] b:f32:[35,80]"},
		{"MatMul", "a:f32:[97,35] b:f32:[35,120]"},
		{"MatMul", "a:f32:[125,35] b:f32:[35,120]"},
		{"Conv", "pads=[1,1,1,1] x:f32:[1,9,5,5] w:f32:[50,9,3,3]"},
		{"Conv", "x:f32:[1,5,11,11] w:f32:[70,5,3,3]"},
		{"Attention", "query:f32:[1,2,37,20] key:f32:[1,1,70,20] value:f32:[1,1,70,12]"},
		{"Attention", "query:f32:[1,1,70,64] key:f32:[1,1,130,64] value:f32:[1,1,130,64]"},
		{"Attention", "query:f16:[1,1,70,72] key:f16:[1,1,110,72] value:f16:[1,1,110,72]"},
	} {
		call := optest.Words{Op: row.op}.Call(t, row.words)
		p, err := plan.Build(runner.Ranking(runner.Survey(lib.Find(row.op), call, s.File.Environment.Info))[0].Request)
		if err != nil {
			t.Fatal(err)
		}
		entries, err := s.Try(t.Context(), call, []*plan.Plan{p}, false)
		if err != nil {
			t.Fatal(err)
		}
		if e := entries[0]; e.Variant != "tiled" || e.Status != result.Pass {
			t.Errorf("%s: %s with %v: %s %s", call.Case.Signature(), e.Variant, p.Tunables, e.Status, e.Reason)
		}
	}
}
