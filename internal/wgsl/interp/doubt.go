package interp

import (
	"encoding/binary"
	"fmt"
	"iter"
	"math"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

// doubt marks the bits of a scalar that another GPU may have otherwise. It follows the value through registers and memory,
// and becomes a hazard only where the value matters: in an output, an address or a branch.
type doubt struct {
	bits  uint32
	cause uint32 // in the Watch's causes
}

// whole spreads a doubt to all bits.
func (d doubt) whole() doubt {
	if d.bits != 0 {
		d.bits = math.MaxUint32
	}
	return d
}

// doubting is the part of a Machine that follows doubts. Until the first arises, it costs a test of anyDoubt.
type doubting struct {
	anyDoubt bool
	// doubts has a row for each register that is doubted.
	doubted []bool
	doubts  [][]doubt
	causeOf map[*instruction][]uint32
}

// doubtsOf gives nil if no lane of the register is in doubt.
func (m *Machine) doubtsOf(r register) []doubt {
	if !m.anyDoubt || r < 0 || !m.doubted[r] {
		return nil
	}
	return m.doubts[r]
}

func (m *Machine) doubtAt(r register, l lane) doubt {
	if !m.anyDoubt || r < 0 || !m.doubted[r] {
		return doubt{}
	}
	return m.doubts[r][l]
}

func (m *Machine) setDoubt(r register, l lane, d doubt) {
	switch {
	case m.anyDoubt && m.doubted[r]:
	case d.bits == 0:
		return
	case m.doubts[r] == nil:
		m.doubts[r] = make([]doubt, m.width)
	default:
		clear(m.doubts[r])
	}
	m.anyDoubt, m.doubted[r], m.doubts[r][l] = true, true, d
}

// trust takes all doubt from a register that gets a new value.
func (m *Machine) trust(r register) {
	switch {
	case !m.anyDoubt || !m.doubted[r]:
	case m.dispatch.Order == Together:
		m.doubted[r] = false
	default: // other waves have their values in it too
		clear(m.doubts[r][m.low:m.high])
	}
}

// newDoubt is one that arises at an instruction. Only the first of its kind there is put in words.
func (m *Machine) newDoubt(in *instruction, kind Kind, what func() string) doubt {
	for _, known := range m.causeOf[in] {
		if m.watch.causes[known].kind == kind {
			return doubt{math.MaxUint32, known}
		}
	}
	id := uint32(len(m.watch.causes))
	c := cause{kind: kind, at: m.sites[in.site], what: what()}
	if b := in.bound; b != nil {
		c.warned, c.finite = b.inHelper, b.variable != inRegisters && m.memories[b.variable].isFiniteInput()
	}
	m.watch.causes = append(m.watch.causes, c)
	m.causeOf[in] = append(m.causeOf[in], id)
	return doubt{math.MaxUint32, id}
}

// isGrave reports whether a doubt would make a kernel fail.
func (w *Watch) isGrave(d doubt) bool { return d.bits != 0 && w.causes[d.cause].kind != FiniteMath }

// graver joins two doubts under the cause that matters more.
func (w *Watch) graver(a, b doubt) doubt {
	if a.bits == 0 || !w.isGrave(a) && w.isGrave(b) {
		a.cause = b.cause
	}
	a.bits |= b.bits
	return a
}

// reachedBy reports the doubts of the active lanes.
func (m *Machine) reachedBy(doubts []doubt, in *instruction, how string) {
	for _, l := range m.lanes {
		if d := doubts[l]; d.bits != 0 && !m.watch.causes[d.cause].reported {
			m.watch.reached(d, fmt.Sprintf("%s at %s", how, m.sites[in.site]))
		}
	}
}

// readThrough is the doubt of a value that is read from an address.
func (m *Machine) readThrough(address, stored doubt) doubt {
	if address.bits == 0 {
		return stored
	}
	if c := &m.watch.causes[address.cause]; c.kind == Bounds && !c.warned {
		c.warned = true
		m.watch.Add(Hazard{Kind: Bounds, At: c.at, Message: "a read at " + c.what + "; the value is dropped", Warning: true})
	}
	return m.watch.graver(address, stored)
}

// mayWrite reports a write to an address that is in doubt, and tells whether to carry it out.
func (m *Machine) mayWrite(in *instruction, l lane) bool {
	d := m.doubtAt(in.a, l)
	if d.bits == 0 {
		return true
	}
	switch c := &m.watch.causes[d.cause]; {
	case c.reported:
	case c.kind == Bounds:
		m.watch.outside(d)
	default:
		m.watch.reached(d, "decides where a write goes at "+m.sites[in.site].String())
	}
	return !m.watch.isGrave(d)
}

// outside reports a write that is out of bounds.
func (w *Watch) outside(d doubt) {
	c := &w.causes[d.cause]
	c.reported = true
	w.Add(Hazard{Kind: Bounds, At: c.at, Message: "a write at " + c.what})
}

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
	k, data := mem.Type.Elem.Kind, mem.data
	if t := mem.Type.Elem; t.Class == types.Struct {
		k = t.Fields[len(t.Fields)-1].Type.Kind
	}
	finite := mem.Type.Space == types.InStorage && !mem.Type.Writable && k.IsFloat()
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

// fieldOf gives the word of a buffer that holds some bytes, and their bits in it.
func (mem *memory) fieldOf(address, width uint32) (word int, shift, mask uint32) {
	shift = address % 4 * 8
	return (mem.Offset + int(address)) / 4, shift, (1<<(8*width) - 1) << shift
}

func (mem *memory) doubtAt(address, width uint32) doubt {
	if mem.Buffer.doubts == nil {
		return doubt{}
	}
	word, shift, mask := mem.fieldOf(address, width)
	d := mem.Buffer.doubts.get(word)
	d.bits = d.bits & mask >> shift
	return d
}

func (m *Machine) storeDoubt(mem *memory, address, width uint32, d doubt) {
	if d.bits == 0 && mem.doubtAt(address, width).bits == 0 {
		return
	}
	word, shift, mask := mem.fieldOf(address, width)
	stored := mem.Buffer.doubts.at(word)
	stored.bits &^= mask
	d.bits = d.bits << shift & mask
	*stored = m.watch.graver(*stored, d)
}

// pages is an array of any length, of which only the parts in use take memory.
type pages[T any] []*[pageLength]T

const pageLength = 1 << 10

func (p pages[T]) get(i int) (value T) {
	if page := i / pageLength; page < len(p) && p[page] != nil {
		return p[page][i%pageLength]
	}
	return value
}

func (p *pages[T]) at(i int) *T {
	page := uint(i) / pageLength
	if page >= uint(len(*p)) || (*p)[page] == nil {
		p.add(page)
	}
	return &(*p)[page][uint(i)%pageLength]
}

func (p *pages[T]) add(page uint) {
	*p = append(*p, make(pages[T], max(int(page)+1-len(*p), 0))...)
	(*p)[page] = new([pageLength]T)
}

func (p pages[T]) all() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for number, page := range p {
			for i := 0; page != nil && i < pageLength; i++ {
				if !yield(number*pageLength+i, &page[i]) {
					return
				}
			}
		}
	}
}
