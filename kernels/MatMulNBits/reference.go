package matmulnbits

import (
	"math"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// unpack reads value i of those packed from byte first on. The low bits of a byte come first.
func (c call) unpack(bytes *gen.Reader, first, i int) float64 {
	bit := i * c.bits
	return float64(int(bytes.At(first+bit/8)) >> (bit % 8) & (1<<c.bits - 1))
}

func (c call) zeroPoint(zeros *gen.Reader, n, block int) float64 {
	switch {
	case zeros == nil:
		return float64(int(1) << (c.bits - 1))
	case c.packedZeros:
		return c.unpack(zeros, n*c.zeroBytes(), block)
	}
	return zeros.At(n*c.blocks() + block)
}

func (c call) reference(in op.Inputs, _ string) func(int) op.Element {
	a, codes, scales, zeros, bias := in("aT"), in("bT"), in("scalesT"), in("zeroPointsT"), in("biasT")
	blocks := c.blocks()
	return func(i int) op.Element {
		row, n := i/c.N*c.K, i%c.N
		// A right kernel may take the zero point out of the inner sum, so the bound counts its terms apart.
		var y, apart op.Sum
		for block := range blocks {
			scale, zero := scales.At(n*blocks+block), c.zeroPoint(zeros, n, block)
			for k := block * c.blockSize; k < min((block+1)*c.blockSize, c.K); k++ {
				scaled, code := a.At(row+k)*scale, c.unpack(codes, n*blocks*c.blockBytes(), k)
				y.Add(scaled * (code - zero))
				apart.Add(scaled * (code + math.Abs(zero)))
			}
		}
		e := op.Element{Value: y.Value}
		if bias != nil {
			e.Value += bias.At(n)
			apart.Add(bias.At(n))
		}
		e.Slack = apart.Element(c.K).Slack
		if c.half {
			e.Slack += y.HalfFactors()
		}
		return e
	}
}

// int8Reference widens the bound by what rounding A to int8 can do.
func (c call) int8Reference(in op.Inputs, output string) func(int) op.Element {
	exact := c.reference(in, output)
	a, codes, scales, zeros := in("aT"), in("bT"), in("scalesT"), in("zeroPointsT")
	return func(i int) op.Element {
		row, n := i/c.N*c.K, i%c.N
		var errors op.Int8Errors
		var activations, weights []float64
		for first := 0; first < c.K; first += c.roundedSteps() {
			block := first / c.blockSize
			scale, zero := scales.At(n*c.blocks()+block), c.zeroPoint(zeros, n, block)
			activations, weights = activations[:0], weights[:0]
			for k := first; k < min(first+c.roundedSteps(), c.K); k++ {
				activations = append(activations, a.At(row+k))
				weights = append(weights, (c.unpack(codes, n*c.blocks()*c.blockBytes(), k)-zero)*scale)
			}
			errors.AddBlock(activations, weights, scale)
		}
		e := exact(i)
		e.Slack += errors.Bound()
		return e
	}
}
