package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/wgsl"
)

// subgroupSizes are all that WGSL allows.
var subgroupSizes = []int{4, 8, 16, 32, 64, 128}

// sanitizing asks for a plan's hazards, or is nil if the run does not want them.
func (s *Session) sanitizing(call *op.Call, p *plan.Plan) protocol.Sanitizing {
	var variant library.Variant // which a replayed plan may lack
	if o := s.Library.Find(call.Case.Op); o != nil {
		variant, _ = o.Variant(p.Variant)
	}
	isBuiltin := variant.Variant != nil && !variant.IsUsers()
	if s.Sanitize == result.SanitizeOff || isBuiltin && s.Sanitize != result.SanitizeAll {
		return nil
	}
	d := s.device()
	own := protocol.SanitizedProgram{SubgroupSizes: []int{cmp.Or(d.SubgroupMin, 32)}, Origins: originsOf(p)}
	for size := 2 * own.SubgroupSizes[0]; size <= d.SubgroupMax; size *= 2 {
		own.SubgroupSizes = append(own.SubgroupSizes, size)
	}
	// Matrix units come with their own size of subgroup.
	if variant.Variant == nil || !slices.Contains(p.Features, device.Subgroups) || slices.Contains(p.Features, device.SubgroupMatrix) {
		return protocol.Sanitizing{own}
	}
	return withOtherSubgroups(own, p, plan.Request{Call: call, Variant: variant, Device: d})
}

// withOtherSubgroups plans a variant for each other size of subgroup, and adds those that it admits.
func withOtherSubgroups(own protocol.SanitizedProgram, p *plan.Plan, r plan.Request) protocol.Sanitizing {
	all, hashes := protocol.Sanitizing{own}, []string{p.Hash()}
	if defaults, err := plan.Choose(r); err != nil || !maps.Equal(defaults.Tunables, p.Tunables) { // and else they may follow the device
		r.Tunables = p.Tunables
	}
	if again, err := plan.Build(r); err != nil || again.Hash() != hashes[0] {
		return all // it is replayed, and its files have changed since
	}
	for _, size := range subgroupSizes {
		if slices.Contains(own.SubgroupSizes, size) {
			continue
		}
		r.Device.SubgroupMin, r.Device.SubgroupMax = size, size
		other, err := plan.Build(r)
		if err != nil {
			continue
		}
		i := slices.Index(hashes, other.Hash())
		if i < 0 {
			i, hashes = len(all), append(hashes, other.Hash())
			all = append(all, protocol.SanitizedProgram{Program: &other.Program, Origins: originsOf(other)})
		}
		all[i].SubgroupSizes = append(all[i].SubgroupSizes, size)
	}
	return all
}

func originsOf(p *plan.Plan) (origins [][]wgsl.Origin) {
	sent := map[string]bool{}
	for _, step := range p.AllSteps() {
		if sent[step.Code] {
			step.Origins = nil
		}
		sent[step.Code], origins = true, append(origins, step.Origins)
	}
	return origins
}

// sanitizeWinner gives the best entry of a search its hazards, if it has not been sanitized as a user's variant.
func (s *Session) sanitizeWinner(ctx context.Context, call *op.Call, best *result.Entry) error {
	if s.Sanitize == result.SanitizeOff || best.Status != result.Pass || best.Sanitized != nil {
		return nil
	}
	checking := s.untimed()
	checking.Sanitize = result.SanitizeAll
	entries, err := checking.Try(ctx, call, []*plan.Plan{best.Plan}, false)
	switch {
	case err != nil:
	case entries[0].Status == result.Fail:
		*best = entries[0]
	default:
		best.Hazards, best.Sanitized = entries[0].Hazards, entries[0].Sanitized
	}
	return err
}

// untimed is a session on the same engine that only checks, and has no peer and no coming cases.
func (s *Session) untimed() *Session {
	other := &Session{Options: s.Options, Library: s.Library, File: s.File, engine: s.engine}
	other.Timed, other.PeerURL = false, ""
	return other
}
