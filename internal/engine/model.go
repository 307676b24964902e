package engine

import (
	"cmp"
	"errors"
	"runtime/debug"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// modelRun is a task on a step of a model.
type modelRun struct {
	*harness
	task   *protocol.Task
	stored *storedData
	held   cleanup
	// sources are the weights and the step's inputs. All assignments share them.
	sources slots
	// judged has, for each call and plan that has had all the checks of a case, the candidate that it was there.
	judged map[string]*candidate
}

// assignment is the step with a variant chosen for each call, on its way to a verdict.
type assignment struct {
	wholeStep
	*protocol.Step
	calls []*assignedCall
	// checked has the outputs of the step whose nodes were checked, by the model's names.
	checked slots
}

// assignedCall is a distinct call of a step, with its shaders.
type assignedCall struct {
	protocol.StepCall
	kernel *compiled
	// plain is nil if the kernel is plain itself, or the call has none.
	plain *compiled
	// key identifies the call with its plan, across assignments.
	key string
	// keepsScratch says that it leaves its scratch as that started, which then needs no restoring.
	keepsScratch bool
}

// runModel gives each candidate its outcome. First every node runs in buffers of its own, and is checked
// on the inputs that it got. Then the step runs as one program that reuses buffers, and must give the same outputs.
func (h *harness) runModel(task *protocol.Task, stored *storedData) (outcomes []protocol.Outcome) {
	// WebAssembly's memory never shrinks, and the collector would let it double while a large weight is held.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2 * mostReadBack))
	m := &modelRun{harness: h, task: task, stored: stored, sources: slots{}, judged: map[string]*candidate{}}
	defer m.held.free()
	var assignments []*assignment
	for _, c := range task.Candidates {
		if c.Step != nil {
			assignments = append(assignments, h.newAssignment(c.Step))
		}
	}
	loadErr := m.loadSources()
	runStages(h, task, assignments, func(*assignment) error { return loadErr }, m.checkNodes, m.checkOutputs, m.bindStep, m.checkStep)
	steps := lists.Map(assignments, (*assignment).whole)
	if peer := task.Candidates[len(task.Candidates)-1].Peer; peer != nil {
		steps = append(steps, m.recordPeer(peer, assignments[0]))
	}
	if task.Timed {
		h.timeWholeSteps(task, steps)
		runStages(h, task, assignments, m.checkStep)
	}
	for _, a := range assignments {
		a.blameNode()
	}
	for _, s := range steps {
		s.conclude(task.TimeUnchecked)
		outcomes = append(outcomes, s.Outcome)
	}
	return outcomes
}

// newAssignment starts to compile all of a step's shaders, so that the browser can work on them side by side.
func (h *harness) newAssignment(step *protocol.Step) *assignment {
	a := &assignment{Step: step, checked: slots{}}
	a.nodes = make([]result.ModelNode, len(step.Nodes))
	a.Check, a.Model = &result.Check{}, a.untimedModel(len(step.Calls))
	for _, call := range step.Calls {
		c := &assignedCall{StepCall: call, kernel: h.compile(&call.Plan.Program), key: call.Call.Case.Signature() + call.Plan.Hash()}
		if call.Plain != nil && call.Plain.Variant != call.Plan.Variant {
			c.plain = h.compile(&call.Plain.Program)
		}
		a.calls = append(a.calls, c)
	}
	return a
}

// callOf is the call that a node makes.
func (a *assignment) callOf(node int) *assignedCall { return a.calls[a.Nodes[node].Call] }

func (a *assignment) nodeAt(node int) *result.NodeAt {
	call := a.callOf(node)
	return &result.NodeAt{Index: node, Name: a.Nodes[node].Name, Op: call.Call.Case.Op, Variant: call.Plan.Variant}
}

// loadSources looks for errors every so many bytes, so that it can tell how much the device held.
func (m *modelRun) loadSources() (err error) {
	const batchBytes = 64 << 20
	inputs := m.task.Call.Case.Inputs
	for next := 0; next < len(inputs) && err == nil; {
		err = m.catchOutOfMemory(m.task, func() (err error) {
			for bytes := 0; next < len(inputs) && bytes < batchBytes && err == nil; next++ {
				s := m.newSlot(&m.held, &inputs[next], inputGuard)
				m.sources[s.Name], bytes = s, bytes+s.Bytes()
				err = m.load(s, m.stored)
			}
			return err
		})
	}
	return err
}

// blameNode gives an assignment that an error ended its verdicts on the nodes back, and names the one at which it ended.
func (a *assignment) blameNode() {
	a.Model = cmp.Or(a.Model, a.untimedModel(len(a.Calls)))
	at, ok := errors.AsType[nodeError](a.err)
	if !ok {
		return
	}
	a.Cause.Node, a.nodes[at.node].Status = a.nodeAt(at.node), a.Status
	if f, node := a.Failure, a.Nodes[at.node]; f != nil {
		f.Node, f.Tensor = node.Name, cmp.Or(node.Tensors[f.Tensor].Tensor, f.Tensor)
	}
}
