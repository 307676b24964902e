package gen

import (
	"math/bits"

	"example.com/wgslbench/internal/tensor"
)

// wideIntegers draws 64-bit integers. Over a narrow range they are the very
// values that a 32-bit tensor would have.
func (s Spec) wideIntegers(t tensor.DType) Elements {
	least, most := s.integerRange(t)
	base, key := t.Encode(least), seedKey(s.Seed)
	span := t.Encode(most) - base + 1
	return func(i int) uint64 {
		u := uint64(random(key, uint32(i))) << 32
		if span > 1<<32 {
			u |= uint64(random(^key, uint32(i)))
		}
		offset, _ := bits.Mul64(u, span)
		return base + offset
	}
}

// edges draws each half of a 64-bit integer by itself, so that two values often agree in one half and not in the other.
func (s Spec) edges(t tensor.DType) Elements {
	width, key := min(t.Bits(), 32), seedKey(s.Seed)
	if t == tensor.Bool {
		width = 1
	}
	ones := uint32(1<<width - 1)
	ends := []uint32{0, 1, ones >> 1, ones>>1 + 1, ones}
	part := func(key uint32, i int) uint64 {
		u := random(key, uint32(i))
		if u%4 == 0 {
			return uint64(mix(u+1) & ones)
		}
		return uint64(ends[u/4%uint32(len(ends))])
	}
	return func(i int) uint64 { return (part(^key, i)<<32 | part(key, i)) & t.Mask() }
}

// Choices is how many whole numbers of a type lie in the spec's range.
func (s Spec) Choices(t tensor.DType) float64 {
	least, most := s.integerRange(t)
	return most - least + 1
}

// distinct shuffles the range with a Feistel network over the next power of four.
// Applying it until the result is in range again keeps it one-to-one.
func (s Spec) distinct(t tensor.DType) Elements {
	least, _ := s.integerRange(t)
	span, key := uint64(min(s.Choices(t), 1<<52)), seedKey(s.Seed)
	half := (bits.Len64(span-1) + 1) / 2
	mask := uint64(1)<<half - 1
	return func(i int) uint64 {
		for n := uint64(i) % span; ; {
			for round := range uint32(4) {
				n = n&mask<<half | (n>>half^uint64(random(key+round, uint32(n&mask))))&mask
			}
			if n < span {
				return t.Encode(least + float64(n))
			}
		}
	}
}
