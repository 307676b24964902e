package engine

import (
	"maps"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/program"
)

// ranNode is a node that has just run, each of its tensors in a buffer of its own.
type ranNode struct {
	*instance
	index   int
	call    *assignedCall
	outputs []*slot
}

// walk runs a step's nodes with no buffer reused, so it relies on none of the schedule's plan of memory.
type walk struct {
	*modelRun
	*assignment
	// live has the tensors so far by the graph's names, and holders their buffers.
	live    slots
	holders map[string]*cleanup
}

// walkNodes runs and visits each node. It returns the model's outputs, whose buffers it adds to held.
func (m *modelRun) walkNodes(a *assignment, held *cleanup, visit func(ranNode) error) (slots, error) {
	w := walk{modelRun: m, assignment: a, live: maps.Clone(m.sources), holders: map[string]*cleanup{}}
	defer func() {
		for _, holder := range w.holders {
			held.add(holder.free)
		}
	}()
	lastUse := w.lastUses()
	hasRun := make([]bool, len(a.calls))
	for i, node := range a.Nodes {
		run := func() error { return w.runNode(i, visit) }
		var err error
		// Asking for errors waits for the GPU, so only a call's first node asks. Its others run the same shaders on the same sizes.
		if hasRun[node.Call] {
			err = run()
		} else {
			err = m.catchOutOfMemory(m.task, run)
		}
		if err != nil {
			return nil, nodeError{err, i}
		}
		hasRun[node.Call] = true
		for _, place := range node.Tensors {
			if holder := w.holders[place.Tensor]; holder != nil && lastUse[place.Tensor] == i {
				holder.free()
			}
		}
	}
	outputs := slots{}
	for i := range m.task.Call.Case.Outputs {
		output := &m.task.Call.Case.Outputs[i]
		outputs[output.Name] = w.live[a.Results[output.Name].Tensor].seenAs(output)
	}
	return outputs, nil
}

// lastUses gives the last node that uses each tensor. The model's outputs outlive them all.
func (w walk) lastUses() map[string]int {
	last := map[string]int{}
	for i, node := range w.Nodes {
		for _, place := range node.Tensors {
			last[place.Tensor] = i
		}
	}
	for _, place := range w.Results {
		last[place.Tensor] = len(w.Nodes)
	}
	return last
}

func (w walk) runNode(index int, visit func(ranNode) error) error {
	var held cleanup
	defer held.free()
	node, places, tensors := ranNode{index: index, call: w.callOf(index)}, w.Nodes[index].Tensors, slots{}
	if _, err := node.call.kernel.ready(); err != nil {
		return err
	}
	c := node.call.Call.Case
	for _, input := range c.Inputs {
		tensors[input.Name] = w.inputOf(&held, input, places[input.Name])
	}
	for i := range c.Outputs {
		name := places[c.Outputs[i].Name].Tensor
		w.holders[name] = &cleanup{}
		s := w.newSlot(w.holders[name], &c.Outputs[i], outputGuard)
		w.live[name], tensors[s.Name], node.outputs = s, s, append(node.outputs, s)
	}
	w.poison(check.Poison, node.outputs...)
	var err error
	if node.instance, err = node.call.kernel.bind(&held, tensors); err != nil {
		return err
	}
	w.Run(node.instance.call()...)
	return visit(node)
}

// inputOf gives a node's input the contents that it has in this step. A view of a part of a tensor is copied, and has no Data.
func (w walk) inputOf(held *cleanup, t casefile.Tensor, place program.Place) *slot {
	whole := w.live[place.Tensor]
	if whole.Bytes() == t.Bytes() {
		t.Data = whole.Data
		return whole.seenAs(&t)
	}
	t.Data = nil
	part := w.newSlot(held, &t, inputGuard)
	w.poison(inputGuard, part)
	w.Run(gpu.Copy{From: gpu.Resource{Buffer: whole.buffer, Offset: place.Offset, Size: 4 * part.words()}, To: gpu.Whole(part.buffer)})
	return part
}
