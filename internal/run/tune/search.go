// Package tune searches a case's variants and tunables for the fastest that is
// right, and keeps what it finds in a tuning file.
package tune

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/text/spell"
)

const (
	batchSize = 16 // browsers compile a batch in parallel
	finalists = 3
	// leastGain is above what two runs of one kernel differ by.
	leastGain = 0.03
)

// Search is the tuning of one case.
type Search struct {
	// Starts has each variant that can run, with its default tunables. The first is the default.
	Starts []plan.Request
	// Try checks plans, and times in alternation those that pass.
	Try func(plans []*plan.Plan, quick bool) ([]result.Entry, error)
	// Spent reports that the time budget is used up.
	Spent func() bool
	// OnlyRivals leaves the default's tunables as they are, so that it is only the yardstick.
	OnlyRivals bool
	// Batch, if set, is how many candidates are tried at once.
	Batch int

	seen   map[string]bool
	queue  []*point
	points []*point
}

// Outcome is what a search found.
type Outcome struct {
	// Best is Default unless another was faster beyond noise, or the default did not pass.
	Default, Best result.Entry
	Tried         int
	// Rejected are the candidates that were wrong or did not compile.
	Rejected []result.Entry
	// Exhausted says that no candidate was left.
	Exhausted bool
}

type point struct {
	request  plan.Request
	plan     *plan.Plan
	entry    result.Entry
	expanded bool
}

// Run climbs from the fastest candidate so far to its neighbours, which differ in
// one tunable, and then from the next fastest. So a short budget is spent near
// the best, and a long one covers every combination that can be reached.
func (s *Search) Run() (Outcome, error) {
	s.seen = map[string]bool{}
	for _, start := range s.Starts {
		s.enqueue(start)
	}
	if len(s.queue) == 0 {
		return Outcome{}, errors.New("no variant can run the case")
	}
	s.queue[0].expanded = s.OnlyRivals
	var out Outcome
	for first := true; first || !s.Spent(); first = false {
		for len(s.queue) == 0 && s.expandBest() {
		}
		out.Exhausted = len(s.queue) == 0
		if out.Exhausted {
			break
		}
		batch := s.queue[:min(len(s.queue), cmp.Or(s.Batch, batchSize))]
		s.queue = s.queue[len(batch):]
		if err := s.try(batch, true); err != nil {
			return out, err
		}
		s.points = append(s.points, batch...)
	}
	return s.decide(out)
}

func (s *Search) enqueue(r plan.Request) {
	key := r.Variant.Name + " " + plan.TunableText(r.Tunables)
	if s.seen[key] {
		return
	}
	s.seen[key] = true
	p, err := plan.Build(r)
	if err != nil || s.seen[p.Hash()] { // a combination that the variant rules out, or that changes nothing
		return
	}
	s.seen[p.Hash()], s.queue = true, append(s.queue, &point{request: r, plan: p})
}

func (s *Search) try(batch []*point, quick bool) error {
	plans := lists.Map(batch, func(p *point) *plan.Plan { return p.plan })
	entries, err := s.Try(plans, quick)
	for i := range entries {
		batch[i].entry = entries[i]
	}
	return err
}

// fastest lists those of the points that passed, in order of time.
func fastest(points []*point) []*point {
	passed := lists.Filter(points, func(p *point) bool { return p.entry.Status == result.Pass })
	slices.SortStableFunc(passed, func(a, b *point) int { return cmp.Compare(a.entry.MedianUs, b.entry.MedianUs) })
	return passed
}

// expandBest queues the neighbours of the fastest point whose neighbours are not yet known.
func (s *Search) expandBest() bool {
	order := slices.Concat(fastest(s.points), s.points) // those that failed come last
	p, found := lists.Find(order, func(p *point) bool { return !p.expanded })
	if !found {
		return false
	}
	p.expanded = true
	for _, t := range p.request.Variant.Tunables {
		values := slices.Clone(t.Candidates)
		for name, more := range p.request.Call.Case.TunableSpace {
			if spell.Fold(name) == spell.Fold(t.Name) {
				values = append(values, more...)
			}
		}
		slices.Sort(values)
		for _, value := range values {
			neighbour := p.request
			neighbour.Tunables = maps.Clone(p.plan.Tunables)
			neighbour.Tunables[t.Name] = value
			s.enqueue(neighbour)
		}
	}
	return true
}

// decide times the finalists afresh beside the default, since the best of many quick times is also the luckiest.
func (s *Search) decide(out Outcome) (Outcome, error) {
	standard := s.points[0]
	rivals := fastest(s.points[1:])
	// A default that was wrong once gets no second try, which a race might pass.
	final := append(fastest(s.points[:1]), rivals[:min(len(rivals), finalists)]...)
	if err := s.try(final, false); err != nil {
		return out, err
	}
	out.Tried, out.Default, out.Best = len(s.points), standard.entry, standard.entry
	for _, p := range s.points {
		if p.entry.Broken() {
			out.Rejected = append(out.Rejected, p.entry)
		}
	}
	if ranked := fastest(final); len(ranked) > 0 {
		best, d := ranked[0].entry, standard.entry
		if d.Status != result.Pass || best.HighUs < d.LowUs && best.MedianUs < (1-leastGain)*d.MedianUs {
			out.Best = best
		}
	}
	return out, nil
}
