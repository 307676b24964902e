package check

import (
	"math/rand/v2"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const (
	// Samples is the least number of a large output's elements that are held to float64.
	Samples = 1024

	smallElements = 1 << 17
	smallProducts = 1 << 22
)

// Small reports whether Go can compute every output element of a call in about a tenth of a second.
func Small(call *op.Call) bool {
	elements := 0
	for _, t := range call.Case.Outputs {
		elements += t.Count()
	}
	return call.Reference != nil && elements <= smallElements && elements*call.Terms <= smallProducts
}

// All lists every index of a tensor.
func All(count int) []int {
	indices := make([]int, count)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Sample picks at least n elements in order, or all if there are no more. They
// lie on a grid of rows and columns, with the first and last of each, because a
// reference can then reuse what it read for a row or a column.
func Sample(shape tensor.Shape, n int) []int {
	count := shape.Count()
	if count <= n {
		return All(count)
	}
	random := rand.New(rand.NewPCG(uint64(count), uint64(n)))
	cols := shape.Last()
	rows := count / cols
	pickedRows := min(rows, max(32, (n+cols-1)/cols))
	columns := spread(random, cols, (n+pickedRows-1)/pickedRows)
	var indices []int
	for _, row := range spread(random, rows, pickedRows) {
		for _, col := range columns {
			indices = append(indices, row*cols+col)
		}
	}
	return indices
}

// spread picks n distinct numbers below size, in order, with those at both ends.
func spread(random *rand.Rand, size, n int) []int {
	if size <= max(n, 4) {
		return All(size)
	}
	picked := map[int]bool{0: true, 1: true, size - 2: true, size - 1: true}
	for len(picked) < n {
		picked[random.IntN(size)] = true
	}
	numbers := make([]int, 0, len(picked))
	for i := range picked {
		numbers = append(numbers, i)
	}
	slices.Sort(numbers)
	return numbers
}

// RandomTwin returns the call with random data in place of its patterned
// or flat inputs, or nil if it has none. On those, a kernel that reads the wrong
// element can still find the right value.
func RandomTwin(call *op.Call) *op.Call {
	twin, c := *call, *call.Case
	twin.Case, c.Inputs, c.Outputs = &c, slices.Clone(c.Inputs), slices.Clone(c.Outputs)
	changed := false
	for i := range c.Inputs {
		t := &c.Inputs[i]
		if !t.Data.Patterned() && !t.Data.Flat() || t.Count() < 2 || slices.Contains(call.Unread, t.Name) {
			continue
		}
		// Where only one value is valid, a flat input is as random as it can be.
		if random := randomLike(call, t); t.Data.Patterned() || !random.Flat() {
			t.Data, changed = new(random.Seeded(gen.SeedFor(t.Name), t.DType, t.Count())), true
		}
	}
	if !changed {
		return nil
	}
	for i := range c.Outputs {
		c.Outputs[i].Data, c.Outputs[i].Tolerance = nil, nil
	}
	return &twin
}

// randomLike keeps to the pattern's own range where the operator's valid values are not known.
func randomLike(call *op.Call, t *casefile.Tensor) gen.Spec {
	if _, known := call.Valid[t.Name]; known || call.Reference != nil {
		return call.Random(t)
	}
	element := t.Data.Elements(t.DType, t.Count(), nil)
	spec := gen.Spec{Kind: gen.Uniform, Min: t.DType.Decode(element(0)), Max: t.DType.Decode(element(0))}
	for i := range min(t.Count(), smallElements) {
		value := t.DType.Decode(element(i))
		spec.Min, spec.Max = min(spec.Min, value), max(spec.Max, value)
	}
	if width := spec.Max - spec.Min; t.DType.IsFloat() && (width == 0 || width-width != 0) {
		return gen.Spec{Kind: gen.Uniform, Min: 0.5, Max: 1.5} // a constant or a non-finite pattern has no range
	}
	return spec
}
