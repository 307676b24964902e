package engine

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/engine/check"
)

// checkAgain looks for kernels that were right only on their first call, or only with NaN after their inputs.
// One that was timed alone is judged on what its last timed call left.
func (j *job) checkAgain(t *trial, timedAlone bool) {
	j.eachUndecided("after repeated calls", func(c *candidate) error {
		if !timedAlone {
			t.poison(check.Poison, t.outputs...)
			j.Run(c.instance.program...)
		}
		if !timedAlone && c.instance.hasScratch() { // the next call runs prepare again, which may reset it
			j.Run(c.instance.program...)
		}
		return t.verifyAgain(c, false)
	})
	j.forAllUndecided(func() error { return cmp.Or(t.setGuards(check.GreatestGuard), t.runOnDecoyInputs(j.undecided())) })
	j.eachUndecided("on a later call", func(c *candidate) error {
		for _, s := range t.outputs {
			t.poison(check.LaterPoison(s.DType), s)
		}
		j.Run(slices.Concat(c.instance.prepare, c.instance.program)...)
		return t.verifyAgain(c, true)
	})
}

func (in *instance) hasScratch() bool {
	return slices.ContainsFunc(in.scratch, func(s *slot) bool { return s.Count() > 0 })
}

// runOnDecoyInputs starts the kernels that have scratch afresh on other inputs, and then
// puts the real ones back. One that saves work by keeping results from call to
// call, and so was timed for less than it must do, now keeps the wrong ones.
func (t *trial) runOnDecoyInputs(candidates []*candidate) error {
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return !c.instance.hasScratch() })
	if len(candidates) == 0 {
		return nil
	}
	var changed []*slot
	for _, s := range t.inputs {
		if recipe, ok := check.Decoy(t.call, s.Tensor); ok {
			t.fill(s, recipe)
			changed = append(changed, s)
		}
	}
	for _, c := range candidates {
		for _, s := range c.instance.scratch { // a maximum drops the NaN of scratch that was never written, but not this
			t.poison(check.GreatestGuard.Word(s.DType), s)
		}
		t.Run(slices.Concat(c.instance.prepare, c.instance.program)...)
	}
	for _, s := range changed {
		if err := t.load(s, t.files); err != nil {
			return err
		}
	}
	return nil
}
