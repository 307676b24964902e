package engine

import (
	"fmt"
	"sync"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// run gives each of a task's candidates its outcome.
func (h *harness) run(task *protocol.Task) []protocol.Outcome {
	if task.Recording != nil {
		return h.replay(task)
	}
	stored := h.newStoredData(task.URLs)
	if task.IsModel() {
		return h.runModel(task, stored)
	}
	sources := h.compileReference(task.References)
	sources.sentTruths = task.Truths
	var candidates []*candidate
	for _, c := range task.Candidates {
		if c.Peer != nil {
			candidates = append(candidates, &candidate{kernel: peerKernel{runtimeModel{h, c.Peer}}})
		} else {
			candidates = append(candidates, h.newCandidate(c.Plan, task.Plain, c.Sanitizing))
		}
	}
	h.compileAhead(task.Ahead, candidates)
	h.checkCall(task, stored, sources, candidates)
	return lists.Map(candidates, func(c *candidate) protocol.Outcome { return c.Outcome })
}

// compileAhead waits for the task's own shaders first, which would otherwise share the compiler with those of later tasks.
func (h *harness) compileAhead(later []program.Command, own []*candidate) {
	if len(later) == 0 {
		return
	}
	for _, c := range own {
		_, _ = c.kernel.ready() // its first call meets the same error
	}
	for i := range later {
		h.pipelines.get(&later[i])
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
		if sent.Int8.Taken {
			bound = bound.WithInt8()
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
