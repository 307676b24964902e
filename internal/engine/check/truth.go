package check

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

// Indices lists the elements of an output that are held to float64.
func (d DataSet) Indices(output *casefile.Tensor) []int {
	switch {
	case d.Sampled:
		return Sample(output.Shape, PrecisionSamples)
	case Small(d.Call):
		return lists.Indices(output.Count())
	}
	return Sample(output.Shape, Samples)
}

// Truths are float64 elements that were computed before a task was sent, since native Go is
// several times as fast as the engine, and can work ahead. They are packed, for JSON has no NaN.
type Truths map[string][]byte

// key tells an output on one set of data from all others of its task.
func (d DataSet) key(output *casefile.Tensor) string {
	inputs, _ := json.Marshal(d.Case.Inputs) // as they travel to the engine
	return fmt.Sprintf("%s %x", output.Name, sha256.Sum256(inputs))
}

// Elements gives the elements at an output's Indices. It computes them unless they were sent along.
func (t Truths) Elements(d DataSet, output *casefile.Tensor, indices []int, element func(int) op.Element) []op.Element {
	if len(t) > 0 {
		packed, sent := t[d.key(output)], make([]op.Element, len(indices))
		if n, err := binary.Decode(packed, binary.LittleEndian, sent); err == nil && n == len(packed) {
			return sent
		}
	}
	return lists.Map(indices, element)
}

// ComputeTruths covers the data that a right kernel is checked on. It leaves to the engine
// a call with many cheap elements, which would take longer to send, and one with data files.
func ComputeTruths(contract *op.Operator, call *op.Call) Truths {
	const mostSent = 1 << 14
	fromFile := func(t casefile.Tensor) bool { return t.Data.Kind == gen.File }
	if call.Origin == op.InData || Small(call) && call.Case.Outputs[0].Count() > mostSent || slices.ContainsFunc(call.Case.Inputs, fromFile) {
		return nil
	}
	truths := Truths{}
	for _, round := range Sequence(contract, call) {
		if round.Data == nil || round.Occasion.Kind == result.StrongerData {
			continue
		}
		d := *round.Data
		inputs := d.Readers(nil)
		for _, output := range d.Case.Outputs {
			elements := lists.Map(d.Indices(&output), d.Reference(inputs, output.Name))
			truths[d.key(&output)], _ = binary.Append(nil, binary.LittleEndian, elements) // their fields have fixed sizes
		}
	}
	return truths
}
