package interp

import (
	"encoding/binary"
	"fmt"
	"math"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

func (m *Machine) spreadDoubt(in *instruction) {
	m.trust(in.dst)
	if m.doubtsOf(in.a) == nil && m.doubtsOf(in.b) == nil && m.doubtsOf(in.c) == nil {
		return
	}
	a, b, c := m.row(in.a), m.row(in.b), m.row(in.c)
	for _, l := range m.lanes {
		if doubts := [3]doubt{m.doubtAt(in.a, l), m.doubtAt(in.b, l), m.doubtAt(in.c, l)}; doubts[0].bits|doubts[1].bits|doubts[2].bits != 0 {
			m.setDoubt(in.dst, l, m.watch.spread(in.operation, [3]uint32{a[l], b[l], c[l]}, doubts))
		}
	}
	m.work += 8 * int64(len(m.lanes))
}

// spread is the doubt of an operation's result. It follows single bits through masks and shifts,
// since packed data is read a word at a time, and part of the word is then dropped.
func (w *Watch) spread(o *operation, v [3]uint32, d [3]doubt) doubt {
	if d[0].bits|d[1].bits|d[2].bits == 0 {
		return doubt{}
	}
	result := w.graver(w.graver(d[0], d[1]), d[2])
	isZero := func(i int) bool { return v[i]|d[i].bits == 0 }
	vanishes := func(i, other int) bool {
		return d[i].bits != 0 && w.causes[d[i].cause].finite && v[other]<<1|d[other].bits == 0
	}
	switch {
	case o.op == scalar.Select && d[2].bits == 0:
		return d[v[2]&1]
	case o.op == scalar.Select && v[0] == v[1]:
		return w.graver(d[0], d[1])
	case o.op == scalar.And:
		result.bits &= (v[0] | d[0].bits) & (v[1] | d[1].bits)
	case o.op == scalar.Or:
		result.bits &= (^v[0] | d[0].bits) & (^v[1] | d[1].bits)
	case o.op == scalar.Xor:
	case (o.op == scalar.ShiftLeft || o.op == scalar.ShiftRight || o.op == scalar.ExtractBits) && d[1].bits|d[2].bits == 0:
		result.bits = uint32(o.one(uint64(d[0].bits), uint64(v[1]), uint64(v[2])))
	case o.op == scalar.Multiply && o.kind.IsInteger() && (isZero(0) || isZero(1)):
		return doubt{}
	case (o.op == scalar.Multiply || o.op == scalar.FMA) && o.kind == scalar.F32 && (vanishes(0, 1) || vanishes(1, 0)):
		return d[2].whole()
	case o.result == scalar.Bool:
		result.bits = 1
	case o.result == scalar.F16:
		result.bits = math.MaxUint16
	default:
		result.bits = math.MaxUint32
	}
	return result
}

func isFinite(bits uint32) bool { return bits&0x7f800000 != 0x7f800000 }

// isFiniteInput reports whether a variable is storage that cannot change, and is bound to finite floats only.
// A read out of its bounds gives one of those, or zero.
func (mem *memory) isFiniteInput() bool {
	return mem.Type.Space == types.InStorage && !mem.Type.Writable && mem.hasOnlyFiniteFloats()
}

func (mem *memory) hasOnlyFiniteFloats() bool {
	k, data := mem.Type.Elem.Kind, mem.data
	if t := mem.Type.Elem; t.Class == types.Struct {
		k = t.Fields[len(t.Fields)-1].Type.Kind
	}
	finite := k.IsFloat()
	for at := 0; finite && at < len(data); at += k.Size() {
		if k == scalar.F16 {
			finite = isFinite(widened()[binary.LittleEndian.Uint16(data[at:])])
		} else {
			finite = isFinite(binary.LittleEndian.Uint32(data[at:]))
		}
	}
	return finite
}

// doubtNonFinite doubts each ordinary result that a NaN or an infinity went into, and each power that WGSL leaves open.
func (m *Machine) doubtNonFinite(in *instruction) {
	o, a, b, results := in.operation, m.row(in.a), m.row(in.b), m.row(in.dst)
	for _, l := range m.lanes {
		x, y := a[l], b[l]
		isOpenPower := o.op == scalar.Pow && (float(x) < 0 && float64(float(y)) == math.Trunc(float64(float(y))) || float(x) == 0 && float(y) == 0)
		if isFinite(x) {
			x = y
		}
		var d doubt
		switch {
		case isOpenPower:
			d = m.newDoubt(in, Indeterminate, func() string { return fmt.Sprintf("WGSL leaves pow(%v, %v) open", float(a[l]), float(y)) })
		case isFinite(x) || o.result == scalar.F32 && !isFinite(results[l]):
			continue
		case o.result.IsInteger() && math.IsNaN(float64(float(x))):
			d = m.newDoubt(in, Indeterminate, func() string {
				return fmt.Sprintf("%s converts NaN to %s, which may give any integer", m.describe(l, m.group), o.result)
			})
		default:
			d = m.newDoubt(in, FiniteMath, func() string {
				return fmt.Sprintf("'%s' works on %v, which a compiler may assume never to occur", o.op, float(x))
			})
		}
		if o.result == scalar.Bool {
			d.bits = 1
		}
		m.setDoubt(in.dst, l, m.watch.graver(m.doubtAt(in.dst, l), d))
	}
	m.work += 4 * int64(len(m.lanes))
}
