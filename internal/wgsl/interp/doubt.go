package interp

import (
	"fmt"
	"math"
)

// doubt marks the bits of a scalar that another GPU may have otherwise. It follows the value through registers and memory,
// and becomes a hazard only where the value matters: in an output, the address of a write, or a branch.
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
		if c := &m.watch.causes[known]; c.kind == kind && !c.picks {
			return doubt{math.MaxUint32, known}
		}
	}
	c := cause{kind: kind, at: m.sites[in.site], what: what()}
	if b := in.bound; b != nil {
		c.warned, c.finite = b.inHelper, b.variable != inRegisters && m.memories[b.variable].isFiniteInput()
	}
	return m.addCause(in, c)
}

// indexDoubt is that of an element which a value from out of bounds picks, as a code past the end picks an entry of a table.
func (m *Machine) indexDoubt(in *instruction, index doubt) doubt {
	c := m.watch.causes[index.cause]
	for _, known := range m.causeOf[in] {
		if other := &m.watch.causes[known]; other.picks && other.at == c.at {
			return doubt{math.MaxUint32, known}
		}
	}
	c.picks, c.finite = true, in.bound.variable != inRegisters && m.memories[in.bound.variable].hasOnlyFiniteFloats()
	return m.addCause(in, c)
}

func (m *Machine) addCause(in *instruction, c cause) doubt {
	id := uint32(len(m.watch.causes))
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
	case c.kind == Bounds && !c.picks:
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
