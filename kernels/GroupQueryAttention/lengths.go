package attention

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// mostBatches bounds the time that checking each batch's length takes.
const mostBatches = 1 << 20

// bindLengths settles the present cache's size, and returns each batch's tokens, new ones included, and the most allowed.
// A case that leaves the lengths open has a cache that the new tokens just fill.
func (c *call) bindLengths(b *op.Binder, positions int) (lengths []int, total int) {
	seqlens, totalLength := b.Input("seqlensKT", tensor.Int32), b.Input("totalSequenceLengthT", tensor.Int32)
	if !slices.Equal(seqlens.Shape, tensor.Shape{c.B, 1}) {
		b.Shape(seqlens, c.B)
	}
	if c.B > mostBatches {
		b.BadTensor(seqlens, "shape", "has more than the limit of 2^20 batches")
	}
	if totalLength.Count() != 1 {
		b.BadTensor(totalLength, "shape", "must hold one number, not %s", totalLength.Shape)
	}
	if !b.OK() {
		return nil, 0
	}
	total = readIntegers(b, totalLength, max(c.P, c.S))[0]
	if b.OK() && total < c.S {
		b.BadTensor(totalLength, "data", "is %d, which is less than the %d new tokens", total, c.S)
	}
	if !b.OK() {
		return nil, 0
	}
	c.capacity, c.inPlace = max(c.P, total), c.P >= total && c.P > 0
	most := min(total, c.P+c.S)
	open := seqlens.Data == nil
	lengths = readIntegers(b, seqlens, most-1)
	for batch := 0; batch < c.B && b.OK(); batch++ {
		lengths[batch]++
		switch n := lengths[batch]; {
		case n < 0 || n > total:
			b.BadTensor(seqlens, "data", "batch %d has %d + 1 tokens, but totalSequenceLengthT allows 0 to %d", batch, n-1, total)
		case n-c.S > c.P:
			b.BadTensor(seqlens, "data", "batch %d has %d past tokens, but the past cache has %d rows", batch, n-c.S, c.P)
		case n > positions:
			b.BadTensor(b.Case.Tensor("cosCacheT"), "shape", "has %d positions, but batch %d has %d tokens", positions, batch, n)
		case n < c.S:
			b.Case.Unsupported = fmt.Sprintf("batch %d is a prompt of %d tokens padded to %d, which wgslbench does not support", batch, n, c.S)
		}
	}
	b.Valid["totalSequenceLengthT"] = constant(total)
	b.Valid["seqlensKT"] = gen.Spec{Kind: gen.Uniform, Min: float64(c.S - 1), Max: float64(min(most, positions) - 1)}
	if valid := b.Valid["seqlensKT"]; open && !valid.Flat() { // a model's step must get the lengths for which its work was counted
		seqlens.Open, b.Widest["seqlensKT"], b.Valid["seqlensKT"] = true, valid, *seqlens.Data
	}
	return lengths, total
}

// markUnusedRows tells the checker which rows of the caches hold no token.
func (c *call) markUnusedRows(b *op.Binder, lengths []int) {
	const mostHeads = 1 << 12
	if c.B*c.G > mostHeads {
		return
	}
	b.Unused = map[string]*gen.NaNTails{}
	mark := func(rows, fewer int, names ...string) {
		tails := &gen.NaNTails{Length: rows * c.D}
		for head := range c.B * c.G {
			tails.Kept = append(tails.Kept, (lengths[head/c.G]-fewer)*c.D)
		}
		if slices.ContainsFunc(lengths, func(n int) bool { return n-fewer < rows }) && rows > 0 {
			b.Unused[names[0]], b.Unused[names[1]] = tails, tails
		}
	}
	mark(c.P, c.S, "pastKeyT", "pastValueT")
	mark(c.capacity, 0, "presentKeyT", "presentValueT")
}

// readIntegers reads a small input of integers. If the case leaves them open, each becomes the given one.
func readIntegers(b *op.Binder, t *casefile.Tensor, otherwise int) []int {
	values := make([]int, t.Count())
	if t.Data == nil {
		t.Data = new(constant(otherwise))
	}
	if t.Data.Kind == gen.File {
		b.BadTensor(t, "data", "must be in the case file itself, since it decides what is computed")
		return values
	}
	element := t.Data.Elements(t.DType, t.Count(), nil)
	for i := range values {
		values[i] = int(t.DType.Decode(element(i)))
	}
	return values
}

func constant(n int) gen.Spec { return gen.Spec{Kind: gen.Uniform, Min: float64(n), Max: float64(n)} }
