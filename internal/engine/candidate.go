package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

// candidate is a kernel on its way to a verdict.
type candidate struct {
	kernel
	protocol.Outcome
	instance *instance
	accuracy *manifest.Accuracy
	// isReference marks the plain variant itself, which cannot vouch for its own result.
	isReference bool
}

// settle ends a candidate on an error. Whatever time it had goes with it.
func (c *candidate) settle(when string, err error) {
	if err == nil {
		return
	}
	c.Outcome = protocol.Outcome{Entry: result.Entry{Status: result.Error, Reason: err.Error(), CompileUs: c.CompileUs}}
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		failure.When = when
		c.Status, c.Failure, c.Reason = result.Fail, failure, failure.Error()
	}
	if plan.IsUnfit(err) {
		c.Status = result.Skip
	}
	c.Diagnostics, _ = errors.AsType[compileError](err)
}

func (t *trial) firstCall(c *candidate) error {
	took, err := c.ready()
	if err != nil {
		return err
	}
	c.CompileUs, c.Check = float64(took.Microseconds()), &result.Check{}
	if c.instance, err = c.bind(&t.held, t.tensors); err != nil {
		return err
	}
	t.poison(check.Poison, t.outputs...)
	t.Run(c.instance.program...)
	return t.verify(c, false)
}

func (t *trial) verify(c *candidate, later bool) error {
	within := func(accuracy *manifest.Accuracy) error { return t.verifyWithin(c, later, accuracy) }
	if _, isPeer := c.kernel.(peerKernel); isPeer {
		return t.verifyPeer(c, within)
	}
	return within(c.accuracy)
}

func (t *trial) verifyWithin(c *candidate, later bool, accuracy *manifest.Accuracy) error {
	v := &verifier{trial: t, outputs: t.outputs, scratch: c.instance.scratch, later: later, accuracy: accuracy}
	err := v.verify()
	v.evidence.WorstShare, v.evidence.Digest = max(v.evidence.WorstShare, c.Check.WorstShare), c.Check.Digest
	*c.Check = v.evidence
	return err
}

// uncheckable says why nothing can vouch for a candidate's outputs, or gives "".
func (t *trial) uncheckable(c *candidate) string {
	for _, s := range t.outputs {
		switch {
		case t.truth != nil || s.Data != nil || s.Count() == 0:
		case c.isReference:
			return fmt.Sprintf("unchecked: plain is the reference itself, and %s has no expected data", s.Name)
		case t.plain == nil:
			return fmt.Sprintf("unchecked: no plain variant can run the case, and %s has no expected data", s.Name)
		}
	}
	return ""
}

// noteWeakChecks records what weakens a candidate's check.
func (t *trial) noteWeakChecks(c *candidate) {
	c.Reason = t.uncheckable(c)
	c.Unchecked = c.Reason != ""
	for _, s := range slices.Concat(t.outputs, c.instance.scratch) {
		if s.unguarded {
			c.Notes = append(c.Notes, fmt.Sprintf("%s fills the binding limit, so it has no guard words", s.Name))
		}
	}
}

func (t *trial) recordDigest(c *candidate) error {
	var digests []byte
	for _, s := range t.outputs {
		digest, err := t.digest(s)
		if err != nil {
			return err
		}
		digests = append(digests, digest...)
	}
	sum := sha256.Sum256(digests)
	c.Check.Digest = hex.EncodeToString(sum[:8])
	return nil
}
