package runner

import (
	"context"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

// Shrink returns a smallest form of a random case that a variant still fails, after at most so many tries.
// Nothing that it runs enters the file.
func (s *Session) Shrink(ctx context.Context, failing random.Case, variant string, tries int) random.Case {
	o := s.Library.Find(failing.Op)
	dump := s.Dump
	s.Dump = nil
	defer func() { s.Dump = dump }()

	redraw := func(limits []int) (random.Case, error) { return o.Finish(failing.Again(limits...)) }
	return random.Shrink(failing, tries, redraw, func(c random.Case) bool {
		call := o.BindDrawn(c)
		if call == nil || call.Case.Unsupported != "" || ctx.Err() != nil {
			return false
		}
		on, request := s, plan.Request{Call: call, Device: s.device()}
		request.Variant, _ = o.Variant(variant)
		p, err := plan.Build(request)
		if fallback, exists := s.Fallback(); plan.IsUnfit(err) && exists && request.Variant.IsUsers() {
			on, request.Device = s.onFallback(), fallback
			p, err = plan.Build(request)
		}
		if err != nil {
			return false
		}
		entries, err := on.Try(ctx, call, []*plan.Plan{p}, false)
		return err == nil && entries[0].Status == result.Fail
	})
}
