//go:build js && wasm

package engine

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// job is a task in progress.
type job struct {
	*gpu
	*protocol.Task
	candidates []*candidate
	reference  *planned
}

// run checks each kernel on its first call, times those that pass, and checks
// them again as the timing left them and once more from fresh poison. A case
// with patterned data is then checked on random data too.
func (g *gpu) run(task *protocol.Task) ([]protocol.Outcome, error) {
	call, twin, err := calls(task)
	if err != nil {
		return nil, err
	}
	j := &job{gpu: g, Task: task}
	if task.Reference != nil {
		j.reference = g.compile(task.Reference)
	}
	for _, p := range task.Plans {
		isReference := task.Reference != nil && p.Variant == task.Reference.Variant && maps.Equal(p.Tunables, task.Reference.Tunables)
		j.candidates = append(j.candidates, &candidate{kernel: g.compile(p), accuracy: p.Accuracy, isReference: isReference})
	}

	if task.Peer != nil {
		peer := &peerKernel{gpu: g, task: task}
		defer peer.close()
		j.candidates = append(j.candidates, &candidate{kernel: peer})
	}

	j.try(call, j.ownData)
	if twin != nil {
		j.try(twin, j.randomData)
	}
	var outcomes []protocol.Outcome
	for _, c := range j.candidates {
		if c.Status == "" {
			c.Status = result.Pass
		}
		if c.Unchecked && c.Status == result.Pass {
			c.Status, c.Check = result.Skip, nil
		}
		outcomes = append(outcomes, c.Outcome)
	}
	return outcomes, nil
}

// calls binds the task's case again, since a contract's functions do not travel.
func calls(task *protocol.Task) (call, twin *op.Call, err error) {
	if d := task.Declared; d != nil {
		call = &op.Call{Case: task.Case, Tolerance: d.Tolerance, Bytes: d.Bytes}
		if d.Twin != nil {
			twin = &op.Call{Case: d.Twin, Tolerance: d.Tolerance}
		}
		return call, twin, nil
	}
	contract := op.Builtin(task.Case.Op)
	if contract == nil {
		return nil, nil, fmt.Errorf("the engine has no operator %s", task.Case.Op)
	}
	call, faults := contract.Bind(task.Case)
	if call == nil {
		return nil, nil, fmt.Errorf("the case is not valid: %s", faults[0].Message)
	}
	return call, check.RandomTwin(call), nil
}

// open lists the candidates that have no verdict yet.
func (j *job) open() []*candidate {
	return slices.DeleteFunc(slices.Clone(j.candidates), func(c *candidate) bool { return c.Status != "" })
}

// each runs a step for every open candidate, and settles those for which it fails.
func (j *job) each(when string, step func(*candidate) error) {
	for _, c := range j.open() {
		c.settle(when, j.Catch(func() error { return step(c) }))
	}
}

// all runs a step that the open candidates share, and settles them all if it fails.
func (j *job) all(step func() error) {
	if open := j.open(); len(open) > 0 {
		err := j.Catch(step)
		for _, c := range open {
			c.settle("", err)
		}
	}
}

func (j *job) try(call *op.Call, steps func(*trial)) {
	t := &trial{gpu: j.gpu, call: call, files: &files{urls: j.URLs}}
	defer t.held.free()
	var kernels []kernel
	for _, c := range j.open() {
		kernels = append(kernels, c.kernel)
	}
	j.all(func() error { return t.setUp(kernels, j.reference) })
	steps(t)
}

func (j *job) ownData(t *trial) {
	j.each("", func(c *candidate) error {
		if err := t.firstCall(c); err != nil {
			return err
		}
		t.qualify(c)
		return t.recordDigest(c)
	})
	timed := slices.DeleteFunc(j.open(), func(c *candidate) bool { return !j.Timed || c.Unchecked && !j.TimeUnchecked })
	if len(timed) > 0 {
		j.all(func() error { return j.time(t, timed) })
	}
	j.checkAgain(t, len(timed) == 1 && len(j.candidates) == 1)
}

func (j *job) randomData(t *trial) {
	j.each("on random data, though the case's patterned data passes", func(c *candidate) error {
		if c.Unchecked || t.uncheckable(c) != "" {
			return nil
		}
		own := *c.Check
		err := t.firstCall(c)
		own.RandomData, own.WorstShare = true, max(own.WorstShare, c.Check.WorstShare)
		c.Check = &own
		return err
	})
}
