package engine

import (
	"fmt"
	"maps"
	"slices"
	"sync"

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
	contract, call, err := withReference(task.Call)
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
	j.compileAhead()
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

// compileAhead waits for the task's own shaders first, which would otherwise share the compiler with those of later tasks.
func (j *job) compileAhead() {
	if len(j.Ahead) == 0 {
		return
	}
	for _, c := range j.candidates {
		_, _ = c.ready() // its first call meets the same error
	}
	for i := range j.Ahead {
		j.pipelines.get(&j.Ahead[i])
	}
}

// withReference gives a call back the float64 reference that could not travel, and finds the contract that has it.
// That runs only if an element is wanted which the task did not bring. A call that is defined in data has neither.
func withReference(sent *op.Call) (*op.Operator, *op.Call, error) {
	if sent.Origin == op.InData {
		return nil, sent, nil
	}
	contract := library.Builtin(sent.Case.Op)
	if contract == nil {
		return nil, nil, fmt.Errorf("the engine has no operator %s", sent.Case.Op)
	}
	reference := sync.OnceValue(func() op.Reference {
		bound, faults := contract.Bind(sent.Case)
		if bound == nil {
			panic("its contract refuses the case, so it is of another version than its caller: " + faults[0].Message)
		}
		return bound.Reference
	})
	call := *sent
	call.Reference = func(in op.Inputs, output string) func(int) op.Element {
		element := sync.OnceValue(func() func(int) op.Element { return reference()(in, output) })
		return func(i int) op.Element { return element()(i) }
	}
	return contract, &call, nil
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
