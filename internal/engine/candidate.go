package engine

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// candidate is a kernel on its way to a verdict on one call.
type candidate struct {
	verdict
	kernel kernel
	// instance is the kernel on the present data, and held what that has on the GPU.
	instance *instance
	held     cleanup

	accuracy   *manifest.Accuracy
	sanitizing protocol.Sanitizing
	// isReference marks the plain variant itself, which cannot vouch for its own result.
	isReference bool
	weak        weakOutputs
	// copied marks the outputs that are copies or constants, and so are never rounded.
	copied map[string]bool
}

// newCandidate starts to compile a plan. Plain may be nil.
func (h *harness) newCandidate(p, plain *plan.Plan, sanitizing protocol.Sanitizing) *candidate {
	isReference := plain != nil && p.Variant == plain.Variant && maps.Equal(p.Tunables, plain.Tunables)
	return &candidate{kernel: h.compile(&p.Program), accuracy: p.Accuracy, sanitizing: sanitizing, isReference: isReference}
}

func (c *candidate) isPeer() bool {
	_, ok := c.kernel.(peerKernel)
	return ok
}

// takesPart reports whether a round is meant for the candidate. Other data tells nothing about one that has no reference.
func (c *candidate) takesPart(round *check.Round) bool {
	switch {
	case round.Data == nil || round.Occasion.Kind == result.FirstCall:
		return true
	case c.unvouched != nil, round.OursOnly && c.isPeer(), round.ExactOnly && c.accuracy != nil:
		return false
	}
	return round.Occasion.Kind != result.StrongerData || round.Mends(c.weak.weakness(round.Occasion.Tensor))
}

// occasion completes a round's with what the candidate's reference lacked.
func (c *candidate) occasion(round *check.Round) result.Occasion {
	occasion := round.Occasion
	if weak := c.weak[occasion.Tensor]; weak != nil {
		occasion.Weakness = weak.onOwnData
	}
	return occasion
}

// startAfresh gives the kernel new scratch. The old instance goes last, so that the peer keeps its compiled shaders.
func (c *candidate) startAfresh(tensors slots) (err error) {
	old := c.held
	defer old.free()
	c.held = nil
	c.instance, err = c.kernel.bind(&c.held, tensors)
	return err
}

// noteFirstCall records what a pass on the case's own data is worth.
func (c *candidate) noteFirstCall(r *references) (err error) {
	for _, s := range slices.Concat(r.outputs, c.instance.scratch) {
		if s.unguarded {
			c.Notes = append(c.Notes, fmt.Sprintf("%s fills the binding limit, so it has no guard words", s.Name))
		}
	}
	c.copied = map[string]bool{}
	for name, t := range r.truth {
		c.copied[name] = !slices.ContainsFunc(t.elements, func(e op.Element) bool { return !e.Exact })
	}
	if c.weak, err = findWeakOutputs(r, c); err != nil {
		return err
	}
	if c.Check.Digest, err = r.digestAll(r.outputs); err != nil {
		return err
	}
	return c.measureError(r)
}

// noteOtherData records what a pass on other data adds.
func (c *candidate) noteOtherData(r *references, occasion result.Occasion) error {
	if occasion.Kind == result.SpecialData {
		return nil
	}
	if err := c.weak.add(r, c.accuracy); err != nil {
		return err
	}
	if occasion.Kind != result.StrongerData {
		c.Check.RandomData = true
		return nil
	}
	if c.weak.weakness(occasion.Tensor) != "" {
		return nil
	}
	c.Check.RestsOn = append(c.Check.RestsOn, occasion)
	return c.measureError(r)
}

func (c *candidate) measureError(r *references) error {
	measured, err := r.errorAgainstPlain()
	c.Check.RelativeError = max(c.Check.RelativeError, measured)
	return err
}
