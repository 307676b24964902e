package gen

import (
	"math"

	"example.com/wgslbench/internal/tensor"
)

// Change is a small change to each element of any contents. The zero value is none.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Share, Seed and OneIn are for Nudge. With OneIn, it moves only about one element in that many.
	Share float64 `json:"share,omitempty"`
	Seed  uint64  `json:"seed,omitempty"`
	OneIn uint32  `json:"oneIn,omitempty"`
}

// ChangeKind names a change.
type ChangeKind string

// The kinds of change.
const (
	// FlushSubnormals makes float16 subnormals zero.
	FlushSubnormals ChangeKind = "flushSubnormals"
	// LiftSubnormals moves float16 subnormals away from zero by the least normal number.
	LiftSubnormals ChangeKind = "liftSubnormals"
	// Nudge moves each float up or down by a random part of Share of itself, and by at least one ulp.
	Nudge ChangeKind = "nudge"
	// FiniteBits clears the bit of packed data that a float16 or float32 in it needs to be 2 or more, infinite or NaN.
	FiniteBits ChangeKind = "finiteBits"
)

func (c Change) apply(t tensor.DType, element Elements) Elements {
	switch c.Kind {
	case FlushSubnormals, LiftSubnormals:
		return func(i int) uint64 {
			switch bits := element(i); {
			case bits&0x7c00 != 0 || bits&0x03ff == 0:
				return bits
			case c.Kind == FlushSubnormals:
				return bits & 0x8000
			default:
				return bits | 0x0400
			}
		}
	case Nudge:
		return c.nudged(t, element)
	case FiniteBits:
		return func(i int) uint64 { return element(i) & (0xbfffbfffbfffbfff >> (i * t.Bits() % 16)) }
	}
	return element
}

func (c Change) nudged(t tensor.DType, element Elements) Elements {
	key := seedKey(c.Seed)
	least, most := t.Range()
	return func(i int) uint64 {
		bits := element(i)
		value := t.Decode(bits)
		if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
			return bits
		}
		draw := random(key, uint32(i))
		if c.OneIn > 1 && mix(draw)%c.OneIn != 0 {
			return bits
		}
		part := float64(int32(draw)) / (1 << 31)
		step := max(math.Abs(value*part)*c.Share, t.ULP(value))
		return t.Encode(clamp(value+math.Copysign(step, part), least, most))
	}
}
