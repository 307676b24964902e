package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// checkOutputs holds the checked step's outputs to the expected data, if there is any.
func (m *modelRun) checkOutputs(a *assignment) (err error) {
	var outputs, missed []*slot
	var firstMiss error
	for _, output := range m.task.Call.Case.Outputs {
		s := a.checked[output.Name]
		outputs = append(outputs, s)
		if s.Data == nil {
			continue
		}
		a.Check.ExpectedElements += s.Count()
		err := m.againstExpected(a, a.Check, s, nil)
		if isFailure(err) && s.DType.IsFloat() {
			missed, firstMiss = append(missed, s), cmp.Or(firstMiss, err)
		} else if err != nil {
			return err
		}
	}
	if len(missed) > 0 {
		if err := m.allowForRounding(a, missed, firstMiss); err != nil {
			return err
		}
	}
	if a.Check.ExpectedElements > 0 { // they vouch for the nodes that nothing else could check
		a.Check.OnlyExpected, a.unvouched = a.unvouched, nil
	}
	a.Check.Digest, err = m.digestAll(outputs)
	return err
}

// allowForRounding gives outputs that missed their tolerance the width that rounding needs, if nobody chose that
// tolerance. If that is not enough either, it allows for the int8 activations that the model may permit.
func (m *modelRun) allowForRounding(a *assignment, missed []*slot, miss error) error {
	var withInt8 []bool
	if t := missed[0].Tolerance; t == nil || t.OrBound {
		withInt8 = append(withInt8, false)
	}
	if slices.ContainsFunc(a.calls, func(c *assignedCall) bool { return check.PermitsInt8(c.Call) }) {
		withInt8 = append(withInt8, true)
	}
	for _, int8 := range withInt8 {
		spreads, err := m.measureSpreads(a, missed, int8)
		if err != nil {
			return err
		}
		evidence := *a.Check
		evidence.Rounding = &result.Rounding{Int8: int8}
		miss = nil
		for i := 0; i < len(missed) && miss == nil; i++ {
			miss = m.againstExpected(a, &evidence, missed[i], spreads[i])
		}
		if !isFailure(miss) {
			*a.Check = evidence
			break
		}
	}
	return miss
}

// measureSpreads runs the step several times, with noise on all that a node has rounded.
func (m *modelRun) measureSpreads(a *assignment, outputs []*slot, int8 bool) ([]*check.Spread, error) {
	shader := m.pipelines.get(harnessStep("noise.wgsl", 0, program.Uniform, program.ReadWrite))
	if err := shader.Wait(); err != nil {
		return nil, err
	}
	var spreads []*check.Spread
	for _, s := range outputs {
		spreads = append(spreads, check.NewSpread(s.Shape))
	}
	var held cleanup
	defer held.free()
	seeds := rand.New(rand.NewPCG(1, 1))
	addNoise := func(node ranNode) error {
		for _, s := range node.outputs {
			if (s.DType == tensor.Float16 || s.DType == tensor.Float32) && !m.judged[node.call.key].copied[s.Name] {
				n := check.RoundingNoise(node.call.Call, s.DType, int8)
				params := []uint32{uint32(s.Count()), flagWord(s.DType == tensor.Float16), seeds.Uint32(), floatWord(n.OfElement), floatWord(n.OfNeighbours), floatWord(n.MostNeighbours)}
				m.Run(m.toolDispatch(&held, shader, s.words(), params, s.buffer))
			}
		}
		return nil
	}
	for range check.NoisyRuns {
		noisy, err := m.walkNodes(a, &held, addNoise)
		for i := 0; i < len(outputs) && err == nil; i++ {
			err = visitPairs(outputs[i], noisy[outputs[i].Name].readChunk, spreads[i].Add)
		}
		if err != nil {
			return nil, err
		}
		held.free()
	}
	return spreads, nil
}

// againstExpected holds each element to its tolerance, which a spread widens unless it is nil.
func (m *modelRun) againstExpected(a *assignment, evidence *result.Check, s *slot, spread *check.Spread) error {
	rule, unused := expectedRule(m.task.Call, s, nil), a.unusedOf(s.Name)
	tally := check.NewTally(s.Tensor, rule, check.Poison, result.UnlikeExpected)
	var err error
	if spread == nil {
		err = tallyExpected(s, m.stored, unused, tally, func(first, end int) (func(int) float64, error) { return readSlack(nil, first, end) })
	} else {
		widened := spread.Judge(tally)
		err = visitPairs(s, m.stored.reader(s.Tensor), func(i int, got, want float64) {
			if !unused.Covers(i) {
				widened.Add(i, got, want)
			}
		})
		err = cmp.Or(err, widened.Conclude(evidence.Rounding))
	}
	if failure := tally.Failure(); err == nil && failure != nil {
		return failure
	}
	if err == nil {
		evidence.WorstShare, evidence.RelativeError = max(evidence.WorstShare, tally.Worst), max(evidence.RelativeError, tally.Squares.RelativeError())
	}
	return err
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
