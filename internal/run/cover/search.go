package cover

import (
	"context"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
)

// A search ends once it has wantedCases with Count different sizes among them, or after mostDraws.
const wantedCases, mostDraws = 400, 6000

// typicalDevices lists those to plan for, in order: one whose limits most adapters meet, a large GPU, and SwiftShader.
func typicalDevices(v library.Variant) []device.Info {
	modest, large, software := device.Desktop(), device.Desktop(), device.Desktop()
	modest.Limits = device.Baseline().Limits
	modest.Limits["maxComputeWorkgroupStorageSize"], modest.Limits["maxStorageBuffersPerShaderStage"] = 32<<10, 10
	modest.Limits["maxImmediateSize"] = large.Limits["maxImmediateSize"] // like a feature, a variant needs it for every case or for none
	software.Limits, software.Software, software.SubgroupMin, software.SubgroupMax = modest.Limits, true, 4, 4
	devices := []device.Info{modest, large, software}
	for i := range devices {
		devices[i].Features = slices.Concat(devices[i].Features, v.Features)
	}
	return devices
}

// candidate is a case whose values are not yet fitted to their range, which is the costly part of drawing.
type candidate struct {
	random.Case
	call *op.Call
}

// search finds cases that a variant accepts. A narrow variant accepts hardly any case that is drawn afresh.
// So most draws change a little of one that it has accepted or, until there is one, that met most of its conditions.
type search struct {
	operator *library.Operator
	variant  library.Variant
	device   device.Info
	seed     uint64

	accepted []*candidate
	seen     map[string]bool
	// sizes has those of the accepted cases, and alike counts these by sizes and traits.
	sizes map[string]bool
	alike map[string]int
	// closest is the latest case that meets the first `met` conditions, and a small one if there has been one.
	closest *candidate
	met     int
}

func (s *search) run(ctx context.Context) error {
	s.seen, s.sizes, s.alike = map[string]bool{}, map[string]bool{}, map[string]int{}
	for n := 0; n < mostDraws && (len(s.accepted) < wantedCases || len(s.sizes) < Count); n++ {
		sketch, err := s.operator.Sketch(s.next(n))
		if err != nil {
			return err
		}
		if call := s.operator.BindDrawn(sketch); call != nil && computesSomething(call) {
			s.consider(&candidate{sketch, call})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// computesSomething leaves out the empty cases, which few kernels are meant for. `test --random N` has them.
func computesSomething(call *op.Call) bool {
	c := call.Case
	return c.Unsupported == "" && c.Outputs[0].Count() > 0 && (len(c.Inputs) == 0 || c.Inputs[0].Count() > 0)
}

// next begins draw number n. The first are all fresh, and they are enough for a variant that is not narrow.
func (s *search) next(n int) *random.Drawer {
	const fresh, scatter = 800, 7919
	switch {
	case n < fresh || n%4 == 0 || s.closest == nil:
		return random.NewDrawer(s.operator.Name, s.seed, n)
	case len(s.accepted) == 0, n%4 == 1:
		return s.closest.Similar(n)
	}
	return s.accepted[n*scatter%len(s.accepted)].Similar(n)
}

func (s *search) consider(c *candidate) {
	all, before := len(s.variant.Requires), s.met
	if !s.meets(c, s.met) {
		return
	}
	for s.met < all && s.meets(c, s.met+1) {
		s.met++
	}
	if s.met > before || s.closest == nil || !isLarge(c.call) || isLarge(s.closest.call) {
		s.closest = c
	}
	sizes := fmt.Sprint(c.DrawnSizes())
	kind := fmt.Sprint(sizes, c.Traits)
	whole := fmt.Sprint(c.call.Case.Signature(), len(c.call.Case.Outputs), c.Traits)
	if s.met == all && !s.seen[whole] && s.alike[kind] < Count {
		s.accepted = append(s.accepted, c)
		s.seen[whole], s.sizes[sizes] = true, true
		s.alike[kind]++
	}
}

// meets reports whether a case meets the variant's first n conditions. A mistake in the manifest is no refusal, since it must show.
func (s *search) meets(c *candidate, n int) bool {
	variant, fewer := s.variant, *s.variant.Variant
	fewer.Requires, variant.Variant = fewer.Requires[:n], &fewer
	_, err := plan.Choose(plan.Request{Call: c.call, Variant: variant, Device: s.device})
	return !plan.IsUnfit(err)
}

// plans reports whether the variant's steps fit the device too. That takes far longer to tell.
func (s *search) plans(c *candidate) bool {
	_, err := plan.Build(plan.Request{Call: c.call, Variant: s.variant, Device: s.device})
	return !plan.IsUnfit(err)
}
