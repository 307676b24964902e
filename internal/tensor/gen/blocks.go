package gen

// blockFormat is a quantized block of GGUF: float16 scales, and then bytes that may have any value.
type blockFormat struct {
	bytes, scales uint32
	signed        bool
	// A scale's magnitude is from 2^exponent to four times that, as in real models.
	exponent int32
}

var blockFormats = map[Kind]blockFormat{
	Q40: {bytes: 18, scales: 1, signed: true, exponent: -7},
	Q80: {bytes: 34, scales: 1, exponent: -11},
	Q4K: {bytes: 144, scales: 2, exponent: -13},
}

// BlockBytes is the size of a quantized block, or 0 if the kind is not one of blocks.
func (k Kind) BlockBytes() int { return int(blockFormats[k].bytes) }

// setBlocks keeps a block's length in Span and its scales in Base, both in 16-bit halves.
// Base also has the mask of a scale's random bits, in its high half.
func (r *Recipe) setBlocks(f blockFormat) {
	randomBits := uint32(0x07ff)
	if f.signed {
		randomBits |= 0x8000
	}
	r.Method, r.Span, r.Base, r.Exponent = methodBlocks, f.bytes/2, randomBits<<16|f.scales, f.exponent
}

// blockElement cuts element i from the blocks' bytes, which are the same in a tensor of any type.
func (r Recipe) blockElement(i uint32) uint32 {
	perWord := 32 / r.Bits
	word := r.blockHalf(i/perWord*2) | r.blockHalf(i/perWord*2+1)<<16
	return word >> (i % perWord * r.Bits) & (0xffffffff >> (32 - r.Bits))
}

func (r Recipe) blockHalf(h uint32) uint32 {
	u := random(r.Key, h) & 0xffff
	if h%r.Span < r.Base&0xffff {
		return u&(r.Base>>16) + uint32(r.Exponent+15)<<10
	}
	return u
}
