package interp

import (
	"encoding/binary"
	"fmt"
)

// memory is a variable's bytes during a dispatch.
type memory struct {
	*variable
	Binding
	data []byte
	// shadow is nil unless threads can race for the variable, and that is watched.
	shadow *shadow
}

func (mem *memory) read(address, width uint32) uint32 {
	switch width {
	case 4:
		return binary.LittleEndian.Uint32(mem.data[address:])
	case 2:
		return uint32(binary.LittleEndian.Uint16(mem.data[address:]))
	}
	return uint32(mem.data[address])
}

func (mem *memory) write(address, width, value uint32) {
	switch width {
	case 4:
		binary.LittleEndian.PutUint32(mem.data[address:], value)
	case 2:
		binary.LittleEndian.PutUint16(mem.data[address:], uint16(value))
	default:
		mem.data[address] = byte(value)
	}
}

// lengths gives the number of elements that there is room for, and the number that an index may pick from.
func (m *Machine) lengths(b *bound) (room, valid uint32) {
	if b.length > 0 {
		return uint32(b.length), uint32(b.length)
	}
	mem := &m.memories[b.variable]
	room = uint32(mem.Size-b.offset) / b.stride
	return room, min(room, (uint32(max(mem.Size-mem.Spare-b.offset, 0))+b.stride-1)/b.stride)
}

func arrayLength(m *Machine, in *instruction) {
	room, _ := m.lengths(in.bound)
	fill(m.span(in.dst), room)
	m.trust(in.dst)
}

// indexInto adds an element's distance to an address. Like a browser, it clamps an index that is out of bounds.
func indexInto(m *Machine, in *instruction) {
	room, valid := m.lengths(in.bound)
	addresses, stride := m.span(in.dst), in.bound.stride
	bases, indices := m.span(in.a)[:len(addresses)], m.span(in.b)[:len(addresses)]
	highest := uint32(0)
	for i, index := range indices {
		addresses[i] = bases[i] + min(index, room-1)*stride
		highest = max(highest, index)
	}
	if m.watch != nil && (highest >= valid || m.anyDoubt) {
		m.watchIndex(in, valid, highest >= valid)
	}
}

// watchIndex puts an address in doubt if it is out of bounds. What follows from that is up to the access.
func (m *Machine) watchIndex(in *instruction, valid uint32, mayBeOutside bool) {
	m.trust(in.dst)
	if !mayBeOutside && m.doubtsOf(in.a) == nil && m.doubtsOf(in.b) == nil {
		return
	}
	indices := m.row(in.b)
	for _, l := range m.lanes {
		d := m.doubtAt(in.b, l)
		switch {
		case d.bits != 0 && m.watch.causes[d.cause].kind == Bounds:
			d = m.indexDoubt(in, d)
		case indices[l] >= valid && !m.watch.isGrave(d):
			d = m.newDoubt(in, Bounds, func() string {
				index := int64(indices[l])
				if in.bound.signed {
					index = int64(int32(index))
				}
				return fmt.Sprintf("index %d of %s, which has %d elements, in %s", index, in.bound.name, valid, m.describe(l, m.group))
			})
		}
		m.setDoubt(in.dst, l, m.watch.graver(m.doubtAt(in.a, l), d).whole())
	}
}

func load(m *Machine, in *instruction) {
	mem, addresses, dst := &m.memories[in.access.variable], m.row(in.a), in.dst
	for _, leaf := range in.access.leaves {
		for i := range leaf.count {
			to, offset := m.row(dst), leaf.offset+i*leaf.width
			switch {
			case in.a == zero:
				fill(to[m.low:m.high], mem.read(offset, leaf.width))
			case leaf.width == 4:
				data := mem.data[offset:]
				for _, l := range m.lanes {
					to[l] = binary.LittleEndian.Uint32(data[addresses[l]:])
				}
			default:
				for _, l := range m.lanes {
					to[l] = mem.read(addresses[l]+offset, leaf.width)
				}
			}
			if m.anyDoubt {
				m.loadDoubts(dst, in.a, mem, offset, leaf.width)
			}
			dst++
		}
		if mem.shadow != nil {
			m.watchReads(in, mem, leaf.offset)
		}
	}
	m.work += int64(in.n) * int64(len(m.lanes))
	m.noteAddress(addresses)
}

func (m *Machine) loadDoubts(dst, address register, mem *memory, offset, width uint32) {
	m.trust(dst)
	if m.doubtsOf(address) == nil && mem.Buffer.doubts == nil {
		return
	}
	addresses := m.row(address)
	for _, l := range m.lanes {
		m.setDoubt(dst, l, m.readThrough(m.doubtAt(address, l), mem.doubtAt(addresses[l]+offset, width)))
	}
}

func store(m *Machine, in *instruction) {
	a, addresses := in.access, m.row(in.a)
	mem, scalars := &m.memories[a.variable], a.scalars
	for _, leaf := range a.leaves {
		var rows [4][]uint32
		for i := range leaf.count {
			rows[i] = m.row(scalars[i])
		}
		for _, l := range m.lanes {
			if m.anyDoubt && !m.mayWrite(in, l) {
				continue
			}
			start, changed := addresses[l]+leaf.offset, false
			for i, row := range rows[:leaf.count] {
				address := start + uint32(i)*leaf.width
				changed = changed || mem.shadow != nil && mem.read(address, leaf.width) != row[l]
				mem.write(address, leaf.width, row[l])
				if m.anyDoubt {
					m.storeDoubt(mem, address, leaf.width, m.doubtAt(scalars[i], l))
				}
			}
			if mem.shadow != nil {
				m.watchWrite(mem, start&a.cellMask, visit{m.tick, l, in.site}, changed)
			}
		}
		scalars = scalars[leaf.count:]
	}
	m.work += int64(len(a.scalars)) * int64(len(m.lanes)) * 6
	m.noteAddress(addresses)
}

// atomically carries out an atomic function, for one thread after another.
func atomically(m *Machine, in *instruction) {
	a, addresses := in.access, m.row(in.a)
	mem, olds, operands := &m.memories[a.variable], m.row(in.dst), m.row(in.b)
	var o *operation
	if a.update != keep && a.update != exchange && a.update != compare {
		o = operationOf(a.update, a.kind)
	}
	m.trust(in.dst)
	m.stalls++
	m.stalledAt = in
	for _, l := range m.lanes {
		address := addresses[l] + a.leaves[0].offset
		old, oldDoubt := mem.read(address, 4), mem.doubtAt(address, 4)
		value, valueDoubt := old, oldDoubt
		switch {
		case o != nil:
			value = uint32(o.one(uint64(old), uint64(operands[l]), 0))
			valueDoubt = m.watch.spread(o, [3]uint32{old, operands[l]}, [3]doubt{oldDoubt, m.doubtAt(in.b, l)})
		case a.update == exchange:
			value, valueDoubt = operands[l], m.doubtAt(in.b, l)
		case a.update == compare && old == operands[l]:
			value, valueDoubt = m.row(in.c)[l], m.doubtAt(in.c, l)
		}
		olds[l] = old
		if m.anyDoubt {
			m.setDoubt(in.dst, l, m.readThrough(m.doubtAt(in.a, l), oldDoubt))
			if a.update == keep || !m.mayWrite(in, l) {
				continue
			}
			m.storeDoubt(mem, address, 4, valueDoubt)
		}
		if value != old || m.watch == nil {
			mem.write(address, 4, value)
			m.stalls = 0
		}
	}
	m.work += int64(len(m.lanes)) * 16
	m.noteAddress(addresses)
}
