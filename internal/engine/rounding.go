package engine

import (
	"cmp"
	"math/rand/v2"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// roundingCheck holds outputs to expected values that are outside their tolerance, by what rounding does to a right computation.
type roundingCheck struct {
	*harness
	stored *storedData
	// noisyRun gives the outputs once more, by name, with noise wherever they were rounded.
	noisyRun func(held *cleanup, n *noiseMaker) (slots, error)
}

// judge adds to the evidence only if all the outputs pass. With int8, it allows for the activations that a call permits.
func (r roundingCheck) judge(outputs []expectedOutput, int8 bool, evidence *result.Check) error {
	spreads, err := r.measureSpreads(outputs, int8)
	if err != nil {
		return err
	}
	added := *evidence
	added.Rounding = &result.Rounding{Int8: int8}
	for i, s := range outputs {
		tally := check.NewTally(s.Tensor, s.rule, check.Poison, result.UnlikeExpected)
		judge := spreads[i].Judge(tally)
		err := visitPairs(s.slot, r.stored.cursor(s.Tensor), func(i int, got, want float64) {
			if !s.unused.Covers(i) {
				judge.Add(i, got, want)
			}
		})
		if err = cmp.Or(err, judge.Conclude(added.Rounding)); err != nil {
			return err
		}
		added.WorstShare = max(added.WorstShare, tally.Worst)
	}
	added.RelativeError = max(added.RelativeError, added.Rounding.Error)
	*evidence = added
	return nil
}

func (r roundingCheck) measureSpreads(outputs []expectedOutput, int8 bool) ([]*check.Spread, error) {
	n := &noiseMaker{harness: r.harness, int8: int8, seeds: rand.New(rand.NewPCG(1, 1))}
	n.shader = r.pipelines.get(harnessStep("noise.wgsl", 0, program.Uniform, program.ReadWrite))
	if err := n.shader.Wait(); err != nil {
		return nil, err
	}
	spreads := lists.Map(outputs, func(s expectedOutput) *check.Spread { return check.NewSpread(s.Shape) })
	var held cleanup
	defer held.free()
	for run := range check.NoisyRuns {
		noisy, err := r.noisyRun(&held, n)
		for i := 0; i < len(outputs) && err == nil; i++ {
			err = visitPairs(outputs[i].slot, noisy[outputs[i].Name].cursor(), func(element int, clean, noisy float64) {
				spreads[i].Add(run, element, clean, noisy)
			})
		}
		if err != nil {
			return nil, err
		}
		held.free()
	}
	return spreads, nil
}

// noiseMaker adds check.Noise to what calls have written.
type noiseMaker struct {
	*harness
	shader gpu.Pipeline
	seeds  *rand.Rand
	int8   bool
}

// add moves the elements of a call's output. Tensors has the call's inputs.
func (n *noiseMaker) add(output *slot, call *op.Call, tensors slots) error {
	if output.DType != tensor.Float16 && output.DType != tensor.Float32 {
		return nil
	}
	noise := check.RoundingNoise(call, output.DType)
	if activations := tensors[call.Case.Inputs[0].Name]; n.int8 && check.PermitsInt8(call) && activations.Count() > 0 {
		data, err := activations.readChunk(0, min(activations.Count(), chunkBytes/4))
		if err != nil {
			return err
		}
		noise.OfNeighbours += check.Int8Noise(call, activations.DType, data)
	}
	var held cleanup
	defer held.free()
	params := []uint32{
		uint32(output.Count()), flagWord(output.DType == tensor.Float16), n.seeds.Uint32(),
		floatWord(noise.OfElement), floatWord(noise.OfNeighbours), floatWord(noise.MostNeighbours), floatWord(noise.Absolute),
	}
	n.Run(n.toolDispatch(&held, n.shader, output.words(), params, output.buffer))
	return nil
}
