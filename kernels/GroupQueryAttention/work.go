package attention

import (
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
)

// seenBy is the number of keys that the token at a position sees.
func (c *call) seenBy(position int) int {
	if c.window > 0 {
		return min(position+1, c.window)
	}
	return position + 1
}

// seenBefore is the sum of seenBy over the positions before the given one.
func (c *call) seenBefore(position int) float64 {
	rising := float64(c.seenBy(position - 1))
	return rising*(rising+1)/2 + (float64(position)-rising)*rising
}

// countWork counts the queries, the output, the rows of the cache that must be read or written, and the bias of the keys seen.
func (c *call) countWork(b *op.Binder, dtype tensor.DType, lengths []int) {
	rows, scores := 0.0, 0.0
	for _, n := range lengths {
		past := n - c.S
		if c.inPlace {
			rows += float64(c.seenBy(past) - 1 + 2*c.S)
		} else {
			rows += float64(past + c.S + c.capacity)
		}
		scores += c.seenBefore(n) - c.seenBefore(past)
		b.Terms = max(b.Terms, c.seenBy(n-1))
	}
	b.LongSum = op.LongSum{Terms: b.Terms, Factors: []string{"valueT", "pastValueT"}, Linear: true, Zeros: []string{"queryT", "keyT"}}
	b.Bytes = 2*b.SizeOf("outputT") + 2*rows*float64(dtype.Bytes(c.G*c.D))
	if bias := b.Case.Tensor("attentionBiasT"); c.hasBias {
		b.Bytes += min(float64(bias.Bytes()), scores*float64(dtype.Bytes(bias.Shape[0]*bias.Shape[1]))/float64(max(c.B, 1)))
	}
	b.Flops, b.MatrixUnits = 4*scores*float64(c.H*c.D), c.float16
}
