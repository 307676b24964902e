package engine

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// job is a task in progress.
type job struct {
	*harness
	*protocol.Task
	candidates []*candidate
	reference  kernel
}

// run checks each kernel on its first call, times those that pass, and checks
// them again as the timing left them and once more from fresh poison. A case
// with patterned data is then checked on random data too.
func (h *harness) run(task *protocol.Task) ([]protocol.Outcome, error) {
	call, twin, err := calls(task)
	if err != nil {
		return nil, err
	}
	defer h.pipelines.endTask()
	j := &job{harness: h, Task: task}
	if task.Reference != nil {
		j.reference = h.compile(task.Reference)
	} else if task.ONNXReference != nil {
		j.reference = cpuReference{caseModel{h, task.ONNXReference}}
	}
	for _, p := range task.Plans {
		isReference := task.Reference != nil && p.Variant == task.Reference.Variant && maps.Equal(p.Tunables, task.Reference.Tunables)
		j.candidates = append(j.candidates, &candidate{kernel: h.compile(p), accuracy: p.Accuracy, isReference: isReference})
	}
	for i := range task.Ahead {
		h.pipelines.get(&task.Ahead[i])
	}
	if task.Peer != nil {
		j.candidates = append(j.candidates, &candidate{kernel: peerKernel{caseModel{h, task.Peer}}})
	}

	j.runTrial(call, j.onOwnData)
	if twin != nil {
		j.runTrial(twin, j.onRandomData)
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
	contract := library.Builtin(task.Case.Op)
	if contract == nil {
		return nil, nil, fmt.Errorf("the engine has no operator %s", task.Case.Op)
	}
	call, faults := contract.Bind(task.Case)
	if call == nil {
		return nil, nil, fmt.Errorf("the case is not valid: %s", faults[0].Message)
	}
	return call, check.RandomTwin(call), nil
}

// undecided lists the candidates that have no verdict yet.
func (j *job) undecided() []*candidate {
	return slices.DeleteFunc(slices.Clone(j.candidates), func(c *candidate) bool { return c.Status != "" })
}

// eachUndecided runs a step for every undecided candidate, and settles those for which it fails.
func (j *job) eachUndecided(when string, step func(*candidate) error) {
	for _, c := range j.undecided() {
		c.settle(when, j.Catch(func() error { return step(c) }))
	}
}

// forAllUndecided runs a step that the undecided candidates share, and settles them all if it fails.
func (j *job) forAllUndecided(step func() error) {
	if open := j.undecided(); len(open) > 0 {
		err := j.Catch(step)
		for _, c := range open {
			c.settle("", err)
		}
	}
}

func (j *job) runTrial(call *op.Call, steps func(*trial)) {
	t := &trial{harness: j.harness, call: call, files: &files{browser: j.browser, urls: j.URLs}}
	defer t.held.free()
	var kernels []kernel
	for _, c := range j.undecided() {
		kernels = append(kernels, c.kernel)
	}
	j.forAllUndecided(func() error { return t.setUp(kernels, j.reference) })
	steps(t)
}

func (j *job) onOwnData(t *trial) {
	j.eachUndecided("", func(c *candidate) error {
		if err := t.firstCall(c); err != nil {
			return err
		}
		t.noteWeakChecks(c)
		return t.recordDigest(c)
	})
	timed := slices.DeleteFunc(j.undecided(), func(c *candidate) bool { return !j.Timed || c.Unchecked && !j.TimeUnchecked })
	if len(timed) > 0 {
		j.forAllUndecided(func() error { return j.time(t, timed) })
	}
	j.checkAgain(t, len(timed) == 1 && len(j.candidates) == 1)
}

func (j *job) onRandomData(t *trial) {
	j.eachUndecided("on random data, though the case's patterned data passes", func(c *candidate) error {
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
