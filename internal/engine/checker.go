package engine

import (
	"cmp"
	"errors"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// checker takes the candidates for one call through check.Sequence. A candidate leaves at its first fault.
type checker struct {
	*operands
	refs *references
	task *protocol.Task

	candidates []*candidate
	// plainIsCut says why there is no plain: the device cut its loops short.
	plainIsCut bool
	// timedAlone says that the outputs still hold what the only candidate's last timed call left.
	timedAlone bool
	dumps      dumper
}

// checkCall gives every candidate its verdict on a task's call.
func (h *harness) checkCall(task *protocol.Task, stored *storedData, sources referenceSources, candidates []*candidate) {
	contract, call, err := withReference(task.Call)
	k := &checker{task: task, candidates: candidates}
	if err == nil {
		err = h.Catch(func() error { return k.setUp(h, call, stored, sources) })
		defer k.free()
	}
	if err != nil {
		for _, c := range candidates {
			c.endWithError(err)
		}
		return
	}
	if k.refs.plainIsCut() {
		k.refs.plainKernel, k.refs.plain, k.refs.plainFault, k.plainIsCut = nil, nil, nil, true
	}
	for _, round := range check.Sequence(contract, call) {
		k.runRound(&round)
	}
	for _, c := range lists.Filter(candidates, (*candidate).isOpen) {
		c.unvouched = cmp.Or(c.unvouched, c.weak.cause(call))
		c.conclude(task.TimeUnchecked)
	}
}

// setUp loads the case's own data, and computes its references.
func (k *checker) setUp(h *harness, call *op.Call, stored *storedData, sources referenceSources) error {
	kernels := lists.Map(k.candidates, func(c *candidate) kernel { return c.kernel })
	if sources.plainKernel != nil {
		kernels = append(kernels, sources.plainKernel)
	}
	k.operands = h.newOperands(call, stored, kernels...)
	k.refs = newReferences(k.operands, sources)
	return k.refs.compute(k.inputs, false)
}

func (k *checker) free() {
	for _, c := range k.candidates {
		c.held.free()
	}
	k.refs.plainHeld.free()
	k.held.free()
}

func (k *checker) runRound(round *check.Round) {
	chosen := lists.Filter(k.candidates, func(c *candidate) bool { return c.isOpen() && c.takesPart(round) })
	if len(chosen) == 0 {
		return
	}
	var shared error
	if round.Occasion.Kind != result.FirstCall {
		shared = k.Catch(func() error { return k.beginRound(round, chosen) })
	}
	for _, c := range chosen {
		err := shared
		if err == nil {
			err = k.Catch(func() error { return k.check(c, round) })
		}
		if failure, wrong := errors.AsType[*result.Failure](err); wrong {
			failure.Occasion = cmp.Or(failure.Occasion, c.occasion(round))
		}
		c.endWithError(err)
	}
}

// beginRound does what a round's candidates share.
func (k *checker) beginRound(round *check.Round, chosen []*candidate) error {
	var changed []*slot
	if round.Data != nil {
		changed = k.switchTo(round.Data.Call)
	}
	if err := k.setGuards(round.Guard); err != nil {
		return err
	}
	switch {
	case round.Data != nil:
		k.refs.plainHeld.free()
		k.refs = newReferences(k.operands, k.refs.referenceSources)
		k.refs.madeUp = true
		return k.refs.compute(changed, round.Data.Sampled)
	case round.AfterTiming:
		timed := lists.Filter(chosen, func(c *candidate) bool { return c.deservesTime(k.task) })
		k.timedAlone = len(timed) == 1 && len(k.candidates) == 1
		return callTimer{k.operands, k.task}.time(timed)
	}
	var withScratch []*instance
	for _, c := range chosen {
		if round.AfterDecoy && c.instance.hasScratch() {
			withScratch = append(withScratch, c.instance)
		}
	}
	return k.runOnDecoys(withScratch)
}

// check is one candidate's part of a round.
func (k *checker) check(c *candidate, round *check.Round) error {
	switch {
	case round.Occasion.Kind == result.FirstCall:
		return k.sanitize(c, k.checkFirstCall(c))
	case round.Data == nil:
		k.callAgain(c.instance, round)
		_, err := k.verify(c, round.AfterDecoy)
		k.blameOverread(c, err)
		return err
	case k.whyUnvouched(c) != nil:
		return nil
	}
	if _, err := k.callAfresh(c); err != nil {
		return err
	}
	return c.noteOtherData(k.refs, c.occasion(round))
}

func (k *checker) checkFirstCall(c *candidate) error {
	took, err := c.kernel.ready()
	if err != nil {
		return err
	}
	c.CompileUs, c.Check, c.unvouched = float64(took.Microseconds()), &result.Check{}, k.whyUnvouched(c)
	if *c.Check, err = k.callAfresh(c); err != nil {
		return err
	}
	return c.noteFirstCall(k.refs)
}

func (k *checker) callAfresh(c *candidate) (result.Check, error) {
	if err := c.startAfresh(k.tensors); err != nil {
		return result.Check{}, err
	}
	k.poison(check.Poison, k.outputs...)
	k.Run(c.instance.call()...)
	return k.verify(c, false)
}

func (k *checker) callAgain(in *instance, round *check.Round) {
	switch {
	case round.AfterDecoy:
		for _, s := range k.outputs {
			k.poison(check.LaterPoison(s.DType), s)
		}
		k.Run(slices.Concat(in.prepare, in.call())...)
	case !k.timedAlone:
		k.poison(check.Poison, k.outputs...)
		k.Run(in.call()...)
		if in.hasScratch() {
			k.Run(in.call()...)
		}
	}
}

// verify judges what a call left, and keeps the worst share of the bound.
func (k *checker) verify(c *candidate, later bool) (result.Check, error) {
	v := &verifier{references: k.refs, outputs: k.outputs, scratch: c.instance.scratch, later: later, accuracy: c.accuracy}
	var err error
	if own, ok := c.kernel.(*compiled); ok {
		v.program = own.Program
		err = v.verify()
	} else {
		err = verifyPeer(v, &c.Entry)
	}
	c.Check.WorstShare = max(c.Check.WorstShare, v.evidence.WorstShare)
	if k.task.Dump && (isFailure(err) || err == nil && c.Dump == nil) {
		err = cmp.Or(k.dumps.take(k.refs, &c.Outcome), err)
	}
	return v.evidence, err
}

// blameOverread tries a kernel that failed afresh. If it passes with NaN after its inputs, and
// fails once more with the present guards, the failure says that it reads past an input's end.
func (k *checker) blameOverread(c *candidate, err error) {
	failure, wrong := errors.AsType[*result.Failure](err)
	if !wrong {
		return
	}
	passesWith := func(guard check.Guard) bool {
		if k.setGuards(guard) != nil {
			return false
		}
		_, err := k.callAfresh(c)
		return err == nil
	}
	guard := k.guard
	withNaN, withGuard := passesWith(check.NaNGuard), passesWith(guard)
	if withNaN && !withGuard {
		failure.Occasion.Kind = map[check.Guard]result.OccasionKind{check.LeastGuard: result.LeastAfterInputs, check.GreatestGuard: result.GreatestAfterInputs}[guard]
	}
}

// whyUnvouched says why no reference can vouch for a candidate's outputs on the present data, or is nil.
func (k *checker) whyUnvouched(c *candidate) *result.Cause {
	for _, s := range k.outputs {
		switch {
		case s.Data != nil || s.Count() == 0:
		case k.plainIsCut:
			return &result.Cause{Kind: result.ReferenceCut}
		case k.refs.truth != nil:
		case c.isReference:
			return &result.Cause{Kind: result.IsReference, Tensor: s.Name}
		case k.refs.plain == nil:
			return &result.Cause{Kind: result.NoReference, Tensor: s.Name}
		}
	}
	return nil
}
