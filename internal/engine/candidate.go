package engine

import (
	"cmp"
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
	// weak has the outputs whose references were too weak for a pass on the case's own data.
	weak map[string]*check.Survey
}

func (c *candidate) isPeer() bool {
	_, ok := c.kernel.(peerKernel)
	return ok
}

// settle ends a candidate on an error. Whatever time it had goes with it.
func (c *candidate) settle(when string, err error) {
	if err == nil {
		return
	}
	c.Outcome = protocol.Outcome{Entry: result.Entry{Status: result.Error, Reason: err.Error(), CompileUs: c.CompileUs}, Dump: c.Dump}
	if failure, ok := errors.AsType[*result.Failure](err); ok {
		failure.When = cmp.Or(failure.When, when)
		c.Status, c.Failure, c.Reason = result.Fail, failure, failure.Error()
	}
	if plan.IsUnfit(err) {
		c.Status = result.Skip
	}
	c.Diagnostics, _ = errors.AsType[compileError](err)
}

// firstCall checks a candidate on the case's own data, and records what a pass there is worth.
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
	if *c.Check, err = t.verify(c, c.instance, false); err != nil {
		return err
	}
	t.noteWeakChecks(c)
	return cmp.Or(t.measureAgainstPlain(c), t.findWeakOutputs(c), t.recordDigest(c))
}

// callAfresh checks a candidate with new scratch, on the data that the trial has now.
func (t *trial) callAfresh(c *candidate) error {
	var held cleanup
	defer held.free()
	in, err := c.bind(&held, t.tensors)
	if err != nil {
		return err
	}
	t.poison(check.Poison, t.outputs...)
	t.Run(in.program...)
	_, err = t.verify(c, in, false)
	return err
}

// verify judges what a call left, and keeps the worst share of the bound.
func (t *trial) verify(c *candidate, in *instance, later bool) (evidence result.Check, err error) {
	within := func(accuracy *manifest.Accuracy) error {
		v := &verifier{trial: t, outputs: t.outputs, scratch: in.scratch, later: later, accuracy: accuracy}
		if planned, ok := c.kernel.(*planKernel); ok {
			v.plan = planned.plan
		}
		err := v.verify()
		evidence = v.evidence
		return err
	}
	if c.isPeer() {
		evidence.WorstShare, err = t.verifyPeer(c, within)
	} else {
		err = within(c.accuracy)
	}
	c.Check.WorstShare = max(c.Check.WorstShare, evidence.WorstShare)
	if _, wrong := errors.AsType[*result.Failure](err); t.dumping && (wrong || err == nil && c.Dump == nil) {
		err = cmp.Or(t.dump(c), err)
	}
	return evidence, err
}

// measureAgainstPlain takes a candidate's error on a sample, where plain is the only reference.
func (t *trial) measureAgainstPlain(c *candidate) error {
	for _, s := range t.outputs {
		if t.truth != nil || s.Data != nil || !s.DType.IsFloat() {
			continue
		}
		wanted, errWanted := t.wantedSample(s)
		got, errGot := t.elements(s, wanted.indices)
		if err := cmp.Or(errWanted, errGot); err != nil {
			return err
		}
		var squares check.Squares
		for i, want := range wanted.elements {
			squares.Add(s.DType.Decode(got[i]), want.Value)
		}
		c.Check.RelativeError = max(c.Check.RelativeError, squares.RelativeError())
	}
	return nil
}

// uncheckable says why nothing can vouch for a candidate's outputs, or gives "".
func (t *trial) uncheckable(c *candidate) string {
	for _, s := range t.outputs {
		switch {
		case s.Data != nil || s.Count() == 0:
		case t.plainIsCut:
			return "unchecked: the reference variant plain " + result.LoopsAreCut + "; use another adapter, or split plain's work among threads"
		case t.truth != nil:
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
	digests, err := t.outputDigests()
	if err != nil {
		return err
	}
	sum := sha256.Sum256(digests)
	c.Check.Digest = hex.EncodeToString(sum[:8])
	return nil
}
