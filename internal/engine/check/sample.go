package check

import (
	"maps"
	"math/rand/v2"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

const (
	// Samples is the least number of a large output's elements that are held to float64.
	Samples = 1024

	smallElements = 1 << 17
	smallProducts = 1 << 22
)

// Small reports whether Go can compute every output element of a call in about a tenth of a second.
func Small(call *op.Call) bool {
	elements := lists.Sum(call.Case.Outputs, func(t casefile.Tensor) int { return t.Count() })
	return call.Origin == op.InGo && elements <= smallElements && elements*call.Terms <= smallProducts
}

// Sample picks at least n elements in order, or all if there are no more. They
// lie on a grid of rows and columns, with the first and last of each, because a
// reference can then reuse what it read for a row or a column.
func Sample(shape tensor.Shape, n int) []int {
	count := shape.Count()
	if count <= n {
		return lists.Indices(count)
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
		return lists.Indices(size)
	}
	picked := map[int]bool{0: true, 1: true, size - 2: true, size - 1: true}
	for len(picked) < n {
		picked[random.IntN(size)] = true
	}
	return slices.Sorted(maps.Keys(picked))
}
