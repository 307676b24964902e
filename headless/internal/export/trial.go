package export

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

const (
	// mostEmbedded keeps the page, which holds its data as base64, within what a browser will parse.
	mostEmbedded = 192 << 20
	// mostExpected elements of an output's expected data are embedded; beyond that they are sampled.
	mostExpected = 1 << 17
)

// trial is one set of inputs, and what is known of the outputs.
type trial struct {
	Inputs map[string]contents `json:"inputs"`
	Wanted []wanted            `json:"wanted"`
	// Scale, Abs and Rel are the check.Rule for the comparison with the reference.
	Scale float64 `json:"scale"`
	Abs   float64 `json:"abs"`
	Rel   float64 `json:"rel"`
}

// contents fills an input: from a recipe on the GPU, or with bytes that are repeated to its end.
type contents struct {
	Recipe []uint32 `json:"recipe,omitempty"`
	Bytes  []byte   `json:"bytes,omitempty"`
}

// wanted lists elements of an output, each as three float64: its index, its value and its bound.
type wanted struct {
	Output   string `json:"output"`
	Source   string `json:"source"`
	Elements []byte `json:"elements"`
	// AddBounds widens each bound by the one that the reference writes.
	AddBounds bool `json:"addBounds,omitempty"`
}

func (w *wanted) add(index int, value, bound float64) {
	for _, f := range []float64{float64(index), value, bound} {
		w.Elements = binary.LittleEndian.AppendUint64(w.Elements, math.Float64bits(f))
	}
}

// dataFiles reads parts of data files, and keeps the first failure.
type dataFiles struct{ err error }

func (d *dataFiles) read(path string, offset, n int) []byte {
	data := make([]byte, n)
	f, err := os.Open(path)
	if err == nil {
		_, err = f.ReadAt(data, int64(offset))
		_ = f.Close() // nothing was written
	}
	if err != nil {
		d.err = cmp.Or(d.err, fmt.Errorf("reading the data file %s: %w", path, err))
	}
	return data
}

func (d *dataFiles) elements(t *casefile.Tensor) gen.Elements {
	return t.Data.Elements(t.DType, t.Count(), d.read)
}

func newTrial(k Kernel, call *op.Call) (trial, error) {
	t, files := trial{Inputs: map[string]contents{}, Wanted: []wanted{}}, &dataFiles{}
	readers, embedded := map[string]*gen.Reader{}, 0
	for _, input := range call.Case.Inputs {
		readers[input.Name] = gen.NewReader(input.DType, input.Count(), files.elements(&input))
		if !k.Plan.Reads(input.Name) && (k.Reference == nil || !k.Reference.Reads(input.Name)) {
			continue
		}
		if recipe, ok := input.Data.Recipe(input.DType); ok {
			t.Inputs[input.Name] = contents{Recipe: recipe.Words()}
			continue
		}
		n := period(&input)
		if embedded += input.DType.Bytes(n); embedded > mostEmbedded {
			return t, fmt.Errorf("%s cannot be generated on the GPU, and takes the page's data above the limit of %d MiB", input.Name, mostEmbedded>>20)
		}
		t.Inputs[input.Name] = contents{Bytes: files.elements(&input).Pack(input.DType, 0, n)}
	}
	for _, output := range call.Case.Outputs {
		rule := check.RuleFor(call, output.DType, k.Plan.Accuracy)
		t.Scale, t.Abs, t.Rel = rule.Twice().Scale, rule.Tolerance.Abs, rule.Tolerance.Rel // alike for every output
		var truth func(int) op.Element
		if call.Reference != nil {
			truth = call.Reference(func(name string) *gen.Reader { return readers[name] }, output.Name)
			t.Wanted = append(t.Wanted, fromFloat64(call, &output, rule, truth))
		}
		if output.Data != nil {
			if rule = rule.Twice(); output.Tolerance != nil {
				rule, truth = check.NewRule(output.DType, *output.Tolerance, k.Plan.Accuracy), nil
			}
			t.Wanted = append(t.Wanted, fromExpected(call, &output, rule, truth, files.elements(&output)))
		}
	}
	return t, files.err
}

// period is a number of elements after which an input's bytes repeat.
func period(t *casefile.Tensor) int {
	switch t.Data.Kind {
	case gen.Cycle:
		return min(t.Count(), 2*t.Data.Period) // twice, for whole bytes of a 4-bit type
	case gen.LinearMod:
		return min(t.Count(), 2*int(min(t.Data.Mod, uint64(t.Count()))))
	}
	return t.Count()
}

func fromFloat64(call *op.Call, output *casefile.Tensor, rule check.Rule, truth func(int) op.Element) wanted {
	w, n := wanted{Output: output.Name, Source: "float64"}, check.Samples
	if check.Small(call) {
		n = output.Count()
	}
	for _, i := range check.Sample(output.Shape, n) {
		e := truth(i)
		w.add(i, e.Value, rule.Bound(e))
	}
	return w
}

// fromExpected takes each element's slack from truth, if there is one. Without,
// and without a tolerance in the file, the page adds the reference's bounds.
func fromExpected(call *op.Call, output *casefile.Tensor, rule check.Rule, truth func(int) op.Element, data gen.Elements) wanted {
	w, n := wanted{Output: output.Name, Source: "expected data", AddBounds: truth == nil && output.Tolerance == nil}, mostExpected
	if truth != nil && !check.Small(call) {
		n = check.Samples
	}
	for _, i := range check.Sample(output.Shape, n) {
		e := op.Element{Exact: true}
		if truth != nil {
			e = truth(i)
		}
		e.Value = output.DType.Decode(data(i))
		w.add(i, e.Value, rule.Bound(e))
	}
	return w
}
