package graph

import (
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// weightMaker gives contents to the tensors that have none: absent weights, and the inputs of a step.
type weightMaker struct {
	generated map[string]bool
	// gains has the size of each call's outputs when its inputs are of unit size.
	gains map[*op.Call]float64
}

// fill gives a tensor the random contents that a call finds valid for one of its inputs, or any if there is no call.
func (w *weightMaker) fill(t *casefile.Tensor, call *op.Call, input string) {
	if t.Data != nil {
		return
	}
	spec := gen.Any(t.DType)
	if call != nil {
		spec = call.Random(call.Case.Tensor(input))
	}
	// A model's int64 are indices. The first call that knows their range fills them, and failing that they get what suits any table.
	if t.DType == tensor.Int64 && call == nil {
		spec = op.IndicesBelow(2)
	} else if t.DType == tensor.Int64 && call.Valid[input].Kind == "" {
		return
	}
	if w.generated == nil {
		w.generated, w.gains = map[string]bool{}, map[*op.Call]float64{}
	}
	t.Data, w.generated[t.Name] = new(spec.Seeded(gen.SeedFor(t.Name), t.DType, t.Count())), true
}

// fillInputs also keeps a product from making its input larger, or a few layers would overflow float16.
// Its first generated float weight is scaled down, and given both signs so that no common offset grows either.
func (w *weightMaker) fillInputs(node op.Node, sources map[string]*casefile.Tensor, constant map[string]bool) {
	scaled := !node.Call.LongSum.Linear
	for _, input := range node.Call.Case.Inputs {
		t := sources[node.Tensors[input.Name].Tensor]
		if t == nil {
			continue
		}
		w.fill(t, node.Call, input.Name)
		if scaled || !w.generated[t.Name] || !constant[t.Name] || !t.DType.IsFloat() {
			continue
		}
		reach := math.Sqrt(3) * rootMeanSquare(firstElements(&input)) / max(w.gain(node.Call), 1)
		t.Data, scaled = &gen.Spec{Kind: gen.Uniform, Seed: t.Data.Seed, Min: -reach, Max: reach}, true
	}
}

func (w *weightMaker) gain(call *op.Call) float64 {
	const samples = 16
	if gain, ok := w.gains[call]; ok {
		return gain
	}
	output := call.Case.Outputs[0]
	element := call.Reference(call.Readers(nil), output.Name)
	values := make([]float64, min(samples, output.Count()))
	for i := range values {
		values[i] = element(i).Value
	}
	w.gains[call] = rootMeanSquare(values)
	return w.gains[call]
}

func firstElements(t *casefile.Tensor) []float64 {
	const samples = 64
	values, element := make([]float64, min(samples, t.Count())), t.Data.Elements(t.DType, t.Count(), nil)
	for i := range values {
		values[i] = t.DType.Decode(element(i))
	}
	return values
}

func rootMeanSquare(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v * v
	}
	return math.Sqrt(sum / float64(max(len(values), 1)))
}
