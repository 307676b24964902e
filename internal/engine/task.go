package engine

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// job is a task in progress.
type job struct {
	*harness
	*protocol.Task
	candidates []*candidate
	reference  kernel
}

// run compiles a task's kernels, and gives each its outcome.
func (h *harness) run(task *protocol.Task) ([]protocol.Outcome, error) {
	contract, call, err := bindTask(task)
	if err != nil {
		return nil, err
	}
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

	j.judge(contract, call)
	var outcomes []protocol.Outcome
	for _, c := range j.candidates {
		outcomes = append(outcomes, c.Outcome)
	}
	return outcomes, nil
}

// bindTask binds the task's case again, since a contract's functions do not travel.
// There is no contract for an operator that a manifest defines.
func bindTask(task *protocol.Task) (*op.Operator, *op.Call, error) {
	if d := task.Declared; d != nil {
		return nil, &op.Call{Case: task.Case, Tolerance: d.Tolerance, Bytes: d.Bytes, Valid: d.Valid}, nil
	}
	contract := library.Builtin(task.Case.Op)
	if contract == nil {
		return nil, nil, fmt.Errorf("the engine has no operator %s", task.Case.Op)
	}
	call, faults := contract.Bind(task.Case)
	if call == nil {
		return nil, nil, fmt.Errorf("the case is not valid: %s", faults[0].Message)
	}
	return contract, call, nil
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
