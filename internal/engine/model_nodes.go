package engine

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// checkNodes runs the step with every node checked, and keeps its outputs.
func (m *modelRun) checkNodes(a *assignment) (err error) {
	a.checked, err = m.walkNodes(a, &m.held, func(node ranNode) error {
		written := slices.Concat(node.outputs, node.scratch)
		guards := readGuards(written)
		err := cmp.Or(m.checkNode(a, node), judgeGuards(written, guards))
		if isFailure(err) && m.task.Dump {
			// Keeping every node's tensors would read the whole model back, so this one is checked once more.
			a.Dump = m.checkAsCase(node, true).Dump
		}
		if err != nil {
			return err
		}
		a.Check.WorstShare = max(a.Check.WorstShare, a.nodes[node.index].WorstShare)
		return m.studyScratch(node)
	})
	return err
}

// checkNode holds every element to plain's. The first node of each call also gets all the
// checks of a case, on the same inputs, and so does one that plain cannot vouch for.
func (m *modelRun) checkNode(a *assignment, node ranNode) error {
	disagreement := m.againstPlain(a, node)
	if disagreement != nil && !isFailure(disagreement) {
		return disagreement
	}
	earlier := m.judged[node.call.key]
	if earlier != nil && disagreement == nil && (node.call.plain != nil || earlier.Unchecked) {
		a.takeVerdict(node.index, earlier)
		return nil
	}
	c := m.checkAsCase(node, false)
	a.AddFindings(&c.Entry)
	if c.err != nil {
		return c.err
	}
	m.judged[node.call.key] = c
	a.takeVerdict(node.index, c)
	if c.Check == nil {
		return disagreement
	}
	a.takeEvidence(node.index, c.Check)
	if disagreement == nil {
		return nil
	}
	// Those checks excuse some differences from plain. That holds for this node only if it gave the same outputs.
	digest, err := m.digestAll(node.outputs)
	if err != nil || digest == c.Check.Digest {
		return err
	}
	return disagreement
}

// againstPlain returns a *result.Failure if the node's outputs are not within twice the bound of plain's.
func (m *modelRun) againstPlain(a *assignment, node ranNode) error {
	call := node.call
	if call.plain == nil {
		return nil
	}
	if _, err := call.plain.ready(); err != nil {
		return nil // the checks of a case say what is wrong with it
	}
	var held cleanup
	defer held.free()
	plain, _, err := m.bindApart(&held, call.plain, call.Call, node.tensors)
	if err != nil {
		return err
	}
	m.runSingly(plain.call())
	var pending []func() (comparison, error)
	for _, got := range node.outputs {
		rule := check.NewRule(got.DType, call.Call.Tolerance, call.Plan.Accuracy).Twice()
		pending = append(pending, m.startCompare(got, plain.tensors[got.Name], plain.tensors[plan.BoundName(got.Name)], rule))
	}
	var first error
	for _, wait := range pending {
		c, err := wait()
		if err == nil && first == nil && c.wrong > 0 {
			err = goingBy(manifest.Plain, m.describe(c, check.NewTally(c.got.Tensor, c.rule, check.Poison, result.UnlikeReference)))
		}
		first = cmp.Or(first, err)
		a.nodes[node.index].WorstShare = max(a.nodes[node.index].WorstShare, c.worst)
		a.Check.PlainElements += c.got.Count()
	}
	return first
}

// checkAsCase takes a node's kernel through check.Sequence, starting from the inputs that the node got.
func (m *modelRun) checkAsCase(node ranNode, dump bool) *candidate {
	stored := m.newStoredData(m.task.URLs)
	call, c := *node.call.Call, *node.call.Call.Case
	call.Case, c.Inputs = &c, slices.Clone(c.Inputs)
	for i := range c.Inputs {
		switch input, s := &c.Inputs[i], node.tensors[c.Inputs[i].Name]; {
		case input.Data.Kind == gen.Values: // a contract reads listed values, such as a step's lengths, from the case itself
		case s.Data == nil || s.Data.Kind == gen.File:
			input.Data = stored.contentsOf(s)
		default:
			input.Data = s.Data
		}
	}
	own := m.newCandidate(node.call.Plan, node.call.Plain, node.call.Sanitizing)
	m.checkCall(&protocol.Task{Call: &call, Dump: dump}, stored, m.compileReference(node.call.References), []*candidate{own})
	return own
}

// takeVerdict goes on past a node that nothing can check, since those after it still can be.
func (a *assignment) takeVerdict(node int, c *candidate) {
	a.nodes[node].Status = c.Status
	if c.Unchecked && a.unvouched == nil {
		a.unvouched = new(*c.Cause)
		a.unvouched.Node = a.nodeAt(node)
	}
}

func (a *assignment) takeEvidence(node int, evidence *result.Check) {
	a.nodes[node].WorstShare = max(a.nodes[node].WorstShare, evidence.WorstShare)
	a.Check.Float64Elements += evidence.Float64Elements
	a.Check.RelativeError = max(a.Check.RelativeError, evidence.RelativeError)
}

// studyScratch finds whether a call puts its started scratch back itself, as one does that counts its workgroups.
func (m *modelRun) studyScratch(node ranNode) error {
	if node.call.keepsScratch {
		return nil
	}
	for _, s := range node.started {
		if slices.Contains(node.outputs, s.slot) {
			continue
		}
		changed, err := m.changedBytes(s)
		if err != nil || changed > 0 || s.source != nil {
			return err
		}
	}
	node.call.keepsScratch = true
	return nil
}
