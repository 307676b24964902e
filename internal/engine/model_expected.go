package engine

import (
	"cmp"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// checkOutputs holds the checked step's outputs to the expected data, if there is any.
func (m *modelRun) checkOutputs(a *assignment) (err error) {
	var outputs []*slot
	var missed []expectedOutput
	var firstMiss error
	for _, t := range m.task.Call.Case.Outputs {
		s := a.checked[t.Name]
		outputs = append(outputs, s)
		if s.Data == nil {
			continue
		}
		output := expectedOutput{s, check.ExpectedRule(m.task.Call, s.Tensor, nil), a.unusedOf(s.Name)}
		tally := check.NewTally(s.Tensor, output.rule, check.Poison, result.UnlikeExpected)
		if err := output.addTo(tally, m.stored, withoutSlack); err != nil {
			return err
		}
		a.Check.ExpectedElements += s.Count()
		switch failure := tally.Failure(); {
		case failure == nil:
			a.Check.WorstShare, a.Check.RelativeError = max(a.Check.WorstShare, tally.Worst), max(a.Check.RelativeError, tally.Squares.RelativeError())
		case !s.DType.IsFloat():
			return failure
		default:
			missed, firstMiss = append(missed, output), cmp.Or(firstMiss, error(failure))
		}
	}
	if err := m.allowForRounding(a, missed, firstMiss); err != nil {
		return err
	}
	if a.Check.ExpectedElements > 0 { // they vouch for the nodes that nothing else could check
		a.Check.OnlyExpected, a.unvouched = a.unvouched, nil
	}
	a.Check.Digest, err = m.digestAll(outputs)
	return err
}

// allowForRounding gives outputs that missed their tolerance the width that rounding needs, if nobody chose that
// tolerance. If that is not enough either, it allows for the int8 activations that the model may permit.
func (m *modelRun) allowForRounding(a *assignment, missed []expectedOutput, miss error) error {
	if len(missed) == 0 {
		return nil
	}
	r := roundingCheck{m.harness, m.stored, func(held *cleanup, n *noiseMaker) (slots, error) {
		return m.walkNodes(a, held, func(node ranNode) (err error) {
			for _, s := range node.outputs {
				if !m.judged[node.call.key].copied[s.Name] {
					err = cmp.Or(err, n.add(s, node.call.Call, node.tensors))
				}
			}
			return err
		})
	}}
	if t := missed[0].Tolerance; t == nil || t.OrBound {
		miss = r.judge(missed, false, a.Check)
	}
	if isFailure(miss) && slices.ContainsFunc(a.calls, func(c *assignedCall) bool { return check.PermitsInt8(c.Call) }) {
		miss = r.judge(missed, true, a.Check)
	}
	return miss
}

// unusedOf gives the parts of a model's output that hold nothing, going by the node that writes it.
func (a *assignment) unusedOf(output string) *gen.NaNTails {
	for i, node := range a.Nodes {
		call := a.callOf(i).Call
		for _, t := range call.Case.Outputs {
			if node.Tensors[t.Name] == a.Results[output] {
				return call.Unused[t.Name]
			}
		}
	}
	return nil
}
