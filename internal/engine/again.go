package engine

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/tensor/gen"
)

// checkAgain looks for kernels that were right only on their first call. Unless
// one was timed alone, the outputs do not hold its own last result.
func (j *job) checkAgain(t *trial, timedAlone bool) {
	j.eachUndecided("after repeated calls", func(c *candidate) error {
		if !timedAlone {
			t.poison(check.Poison, t.outputs...)
			j.Run(slices.Concat(c.instance.program, c.instance.program)...)
		}
		return t.verify(c, false)
	})
	j.forAllUndecided(func() error { return t.runOnDecoyInputs(j.undecided()) })
	j.eachUndecided("on a later call", func(c *candidate) error {
		for _, s := range t.outputs {
			t.poison(check.LaterPoison(s.DType), s)
		}
		j.Run(slices.Concat(c.instance.prepare, c.instance.program)...)
		return t.verify(c, true)
	})
}

// runOnDecoyInputs starts the kernels that have scratch afresh on other inputs, and then
// puts the real ones back. One that saves work by keeping results from call to
// call, and so was timed for less than it must do, now keeps the wrong ones.
func (t *trial) runOnDecoyInputs(candidates []*candidate) error {
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool {
		return !slices.ContainsFunc(c.instance.scratch, func(s *slot) bool { return s.Count() > 0 })
	})
	if len(candidates) == 0 {
		return nil
	}
	var changed []*slot
	for _, name := range slices.Sorted(maps.Keys(t.tensors)) {
		s := t.tensors[name]
		// Which integers a defined operator can take is not known here.
		if slices.Contains(t.outputs, s) || !s.DType.IsFloat() && t.call.Reference == nil {
			continue
		}
		decoy := t.call.Random(s.Tensor)
		decoy.Seed = ^gen.SeedFor(name)
		if recipe, ok := decoy.Recipe(s.DType); ok {
			t.fill(s, recipe)
			changed = append(changed, s)
		}
	}
	for _, c := range candidates {
		t.poison(check.Poison, c.instance.scratch...)
		t.Run(slices.Concat(c.instance.prepare, c.instance.program)...)
	}
	for _, s := range changed {
		if err := t.load(s, t.files); err != nil {
			return err
		}
	}
	return nil
}
