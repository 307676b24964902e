// Package cover gives each user's variant random cases of its own: among those
// that it accepts, a few that between them have every attribute, input and kind of values.
package cover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/runner"
)

const (
	// Count is how many cases a variant gets.
	Count = 24
	// DefaultSeed is fixed, so that a verdict changes only with the kernel.
	DefaultSeed = 1
	// mostFailures ends a variant's cases. More would say little, and take long.
	mostFailures = 3
)

// Cases are the random cases of some variants. They do not depend on the device, so every browser and shard gets the same.
type Cases struct {
	Calls []*op.Call
	// Drawn has each of them by its ID, in the form that can be shrunk and saved.
	Drawn map[string]random.Case
	// Gaps lists the variants that got fewer than Count.
	Gaps []Gap

	variants map[*op.Call]string
	failures map[variantInLane]int
}

// Gap is a variant that got few cases or none.
type Gap struct {
	result.GivenVariant
	Cases int
	// NoRecipe says that its operator's manifest does not say how to draw. Otherwise the variant accepted too few.
	NoRecipe bool
}

type variantInLane struct {
	session     *runner.Session
	op, variant string
}

// Draw gives cases to those of the variants that something can check. It fails on a mistake in a manifest, or when the context ends.
func Draw(ctx context.Context, lib *library.Library, variants []result.GivenVariant, seed uint64) (*Cases, error) {
	c := &Cases{Drawn: map[string]random.Case{}, variants: map[*op.Call]string{}, failures: map[variantInLane]int{}}
	for _, given := range variants {
		o := lib.Find(given.Op)
		v, _ := o.Variant(given.Variant)
		if !hasReference(o, v) {
			continue
		}
		before := len(c.Calls)
		if o.Draw != nil {
			if err := c.drawFor(ctx, o, v, seed); err != nil {
				return nil, err
			}
		}
		if n := len(c.Calls) - before; n < Count {
			c.Gaps = append(c.Gaps, Gap{GivenVariant: given, Cases: n, NoRecipe: o.Draw == nil})
		}
	}
	return c, nil
}

// hasReference is false where only expected data can vouch for a variant.
func hasReference(o *library.Operator, v library.Variant) bool {
	plain, hasPlain := o.Reference()
	return o.IsBuiltin() || o.ONNX != nil || hasPlain && plain.Variant != v.Variant
}

func (c *Cases) drawFor(ctx context.Context, o *library.Operator, v library.Variant, seed uint64) error {
	var chosen []*candidate
	for _, d := range typicalDevices(v) {
		s := &search{operator: o, variant: v, device: d, seed: seed}
		if err := s.run(ctx); err != nil {
			return err
		}
		chosen = choose(s.accepted, s.plans)
		if len(chosen) > 0 {
			break
		}
	}
	for i, sketch := range chosen {
		sketch.Name = fmt.Sprintf("random-%s-%d", strings.ReplaceAll(v.Name, ":", "-"), i+1)
		drawn, err := o.Finish(sketch.Again())
		if err != nil {
			return err
		}
		call := o.BindDrawn(drawn)
		call.Case.Preset = suite.SoftwarePreset // they are all small enough
		c.Calls = append(c.Calls, call)
		c.Drawn[call.Case.ID()], c.variants[call] = drawn, v.Name
	}
	return nil
}

// Among adds the cases to others. Each follows the last of its operator, since reports have a table for each.
func (c *Cases) Among(calls []*op.Call) []*op.Call {
	calls = slices.Clone(calls)
	for _, call := range c.Calls {
		place := len(calls)
		for i, other := range calls {
			if other.Case.Op == call.Case.Op {
				place = i + 1
			}
		}
		calls = slices.Insert(calls, place, call)
	}
	return calls
}

// Run is Session.Run for any call. One of these cases runs on its own variant alone, unless that has
// failed enough. It leaves no skip in the results, since nobody asked for this very case.
func (c *Cases) Run(ctx context.Context, s *runner.Session, call *op.Call) ([]result.Entry, error) {
	variant, drawn := c.variants[call]
	if !drawn {
		return s.Run(ctx, call)
	}
	key := variantInLane{s, call.Case.Op, variant}
	if c.failures[key] >= mostFailures {
		return nil, nil
	}
	asked := s.Variant
	s.Variant = variant
	entries, err := s.Run(ctx, call)
	s.Variant = asked

	skipped := func(e result.Entry) bool { return e.Status == result.Skip && e.ID() == call.Case.ID() }
	s.File.Results = slices.DeleteFunc(s.File.Results, skipped)
	for _, e := range entries {
		switch e.Status {
		case result.Fail:
			c.failures[key]++
		case result.Error: // it may have waited out the time limit
			c.failures[key] = mostFailures
		}
	}
	return lists.Except(entries, skipped), err
}
