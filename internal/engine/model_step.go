package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/wgsl"
)

func bufferName(number int) string { return fmt.Sprintf("buffer %d of the step", number) }

// home names the buffer in which the timed step has one of the graph's tensors.
func (a *assignment) home(name string) string {
	if number, ok := a.BufferOf[name]; ok {
		return bufferName(number)
	}
	return cmp.Or(a.InPlace[name], name)
}

// inTimedStep is where the timed step has one of the graph's tensors, seen as t.
func (a *assignment) inTimedStep(name string, t *casefile.Tensor) *slot {
	return a.bound.tensors[a.home(name)].seenAs(t)
}

// asProgram joins the nodes' programs. What needs only the weights becomes the prepare steps.
func (a *assignment) asProgram() *program.Program {
	whole := &program.Program{}
	for number, bytes := range a.Buffers {
		whole.Scratch = append(whole.Scratch, *bytesTensor(bufferName(number), bytes))
	}
	for i, node := range a.Nodes {
		once, each := a.workOf(i)
		if node.Once {
			once, each = append(once, each...), nil
		}
		whole.Prepare = append(whole.Prepare, once...)
		a.addPart(whole, node.Call, each)
	}
	return whole
}

// workOf gives what a node does once beforehand, and what it does in every step.
// Unlike a case's time, the step's includes every start that a real runtime would have to restore.
func (a *assignment) workOf(index int) (once, each []program.Command) {
	node, call := a.Nodes[index], a.callOf(index)
	c, p := call.Call.Case, call.Plan
	bytes := map[string]int{}
	for _, t := range slices.Concat(c.Inputs, c.Outputs, p.Scratch) {
		bytes[t.Name] = t.Bytes()
	}
	inStep := func(commands ...program.Command) (moved []program.Command) {
		for _, command := range commands {
			command.Bindings = slices.Clone(command.Bindings)
			for i, b := range command.Bindings { // a shared buffer's size says nothing about the tensor's
				command.Bindings[i].Size, command.Bindings[i].Exact = b.SizeIn(bytes[b.Tensor]), false
			}
			moved = append(moved, command.Relocated(func(name string) program.Place {
				return program.Place{Tensor: a.home(node.Tensors[name].Tensor), Offset: node.Tensors[name].Offset}
			}))
		}
		return moved
	}
	if node.PrepareOnce {
		once = inStep(p.Prepare...)
	} else {
		each = inStep(p.Prepare...)
	}
	for _, start := range p.Start {
		restore := inStep(*startCommand(start, bytes[start.Tensor], bytes[start.From]))
		switch _, inPlace := a.InPlace[node.Tensors[start.Tensor].Tensor]; {
		case inPlace:
		case c.Tensor(start.Tensor) == nil && call.keepsScratch:
			once = append(once, restore...)
		default:
			each = append(each, restore...)
		}
	}
	return once, append(each, inStep(p.Steps...)...)
}

func (m *modelRun) bindStep(a *assignment) error {
	whole := a.asProgram()
	a.Model.Dispatches = len(whole.Steps)
	return a.bind(m.compile(whole), &m.held, m.sources)
}

// restoreSources loads again the inputs that any candidate's step writes over.
func (m *modelRun) restoreSources() error {
	overwritten := map[string]bool{}
	for _, c := range m.task.Candidates {
		if c.Step != nil {
			for _, name := range c.Step.InPlace {
				overwritten[name] = true
			}
		}
	}
	for name, s := range m.sources {
		if !overwritten[name] {
			continue
		}
		if err := m.load(s, m.stored); err != nil {
			return err
		}
	}
	return nil
}

// beginStep leaves nothing of an earlier step, so that no call can pass on what it wrote then.
func (m *modelRun) beginStep(a *assignment) error {
	m.prepare(a.bound)
	return m.restoreSources()
}

// checkStep runs the step as it is timed, and wants the very outputs of the checked one.
func (m *modelRun) checkStep(a *assignment) (err error) {
	if err := m.beginStep(a); err != nil {
		return err
	}
	if a.costed.costs == nil {
		a.costed, err = m.runCautiously(a.bound.steps)
	} else {
		for _, submission := range a.costed.submissions() {
			m.Run(submission...)
		}
	}
	if err == nil {
		err = m.compareOutputs(a, func(tensor.DType) casefile.Tolerance { return casefile.Tolerance{} })
	}
	if isFailure(err) {
		err = m.explainDifference(a, err)
	}
	return cmp.Or(err, m.restoreSources())
}

func (m *modelRun) compareOutputs(a *assignment, allowed func(tensor.DType) casefile.Tolerance) error {
	for _, output := range m.task.Call.Case.Outputs {
		want := a.checked[output.Name]
		rule := check.Rule{DType: want.DType, Tolerance: allowed(want.DType)}
		if err := m.differences(a.inTimedStep(a.Results[output.Name].Tensor, want.Tensor), want, rule, result.UnlikeChecked); err != nil {
			return err
		}
	}
	return nil
}

// orderTolerance is what a whole model's outputs may move by when atomics change the order of a sum.
func orderTolerance(t tensor.DType) casefile.Tolerance {
	if t == tensor.Float16 {
		return casefile.Tolerance{Abs: 0.02, Rel: 0.01}
	}
	return casefile.Tolerance{Abs: 1e-4, Rel: 1e-4}
}

// explainDifference runs both steps side by side, and blames the first node at which they part.
// Only a kernel that uses atomics may vary from run to run, and the model's outputs must then stay close.
func (m *modelRun) explainDifference(a *assignment, atOutputs error) error {
	nearly := m.compareOutputs(a, orderTolerance)
	if err := m.beginStep(a); err != nil {
		return err
	}
	var held cleanup
	defer held.free()
	_, err := m.walkNodes(a, &held, func(node ranNode) error {
		m.Run(a.commandsOf(node.index)...)
		for _, want := range node.outputs {
			got := a.inTimedStep(a.Nodes[node.index].Tensors[want.Name].Tensor, want.Tensor)
			if err := m.differences(got, want, check.Rule{DType: want.DType}, result.UnlikeChecked); err != nil {
				return err
			}
		}
		return nil
	})
	at, found := errors.AsType[nodeError](err)
	if !found {
		return atOutputs
	}
	usesAtomics := slices.ContainsFunc(a.callOf(at.node).Plan.AllSteps(), func(c program.Command) bool {
		names := wgsl.Mentions(c.Code)
		return names["atomicAdd"] || names["atomicCompareExchangeWeak"]
	})
	if !isFailure(err) || !usesAtomics || nearly != nil {
		return err
	}
	note := fmt.Sprintf("node %s varies from run to run, so the timed step gave nearly, and not exactly, the checked outputs", a.Nodes[at.node].Name)
	if !slices.Contains(a.Notes, note) {
		a.Notes = append(a.Notes, note)
	}
	return nil
}
