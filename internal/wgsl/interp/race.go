package interp

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/wgsl/types"
)

// racing is the part of a Machine that finds races, and threads that wait for ever.
// Atomics need no part in the first, since WGSL lets nothing else touch their memory.
type racing struct {
	// tick counts workgroups and barriers. groupTicks has its value at the start of each of groupIDs.
	tick       uint32
	groupTicks []uint32
	groupIDs   [][3]int
	// raced has the lines that were reported, and whether as more than a warning.
	raced map[site]bool

	lastAddress []uint32 // by pc
	stalls      int
	stalledAt   *instruction
}

// visit is one access. The thread of a subgroup matrix's is maxThreads plus the subgroup's number.
type visit struct {
	tick   uint32
	thread lane
	site   site
}

// cell has those accesses to a scalar or a vector that a later one can race with.
type cell struct {
	write, read visit
	// otherRead is by another thread than read, so that one of the two is by another than any given thread.
	otherRead visit
	// changed says that a write since the last barrier changed the value. repeated says that other threads wrote the same.
	changed, repeated bool
}

// shadow has the cells of a variable.
type shadow struct {
	cells pages[cell]
	// Visits from the tick since on have had no barrier after them. Those before others are by other workgroups.
	since, others uint32
	// repeats has the writes that only repeated another thread's, and under anyThread the last of each cell's.
	repeats map[repeatKey]visit
}

type repeatKey struct {
	address uint32
	thread  lane
}

const anyThread = ^lane(0)

func (s *shadow) isOpen(v visit) bool { return v.tick >= s.since || v.tick != 0 && v.tick < s.others }

func (s *shadow) races(v visit, thread lane) bool {
	if v.tick >= s.since {
		return v.thread != thread
	}
	return v.tick != 0 && v.tick < s.others
}

func (m *Machine) startWatching() {
	m.doubting = doubting{doubted: make([]bool, m.registers), doubts: make([][]doubt, m.registers), causeOf: map[*instruction][]uint32{}}
	m.raced = map[site]bool{}
	if m.UsesAtomics {
		m.lastAddress = make([]uint32, len(m.code)+1)
	}
	for i := range m.memories {
		if mem := &m.memories[i]; mem.Type.Writable {
			mem.shadow = &shadow{repeats: map[repeatKey]visit{}}
		}
	}
}

func (m *Machine) watchWorkgroup() {
	m.tick++
	m.groupTicks, m.groupIDs = append(m.groupTicks, m.tick), append(m.groupIDs, m.group)
	m.anyDoubt, m.stalls = false, 0
	clear(m.doubted)
	for _, mem := range m.memories {
		m.anyDoubt = m.anyDoubt || mem.Buffer.doubts != nil
		if mem.shadow == nil {
			continue
		}
		mem.shadow.since = m.tick
		clear(mem.shadow.repeats)
		if mem.Type.Space == types.InStorage {
			mem.shadow.others = m.tick
		}
	}
}

// order puts a barrier after all accesses so far to its address space.
func (m *Machine) order(orders int32) {
	space := map[int32]types.Space{ordersWorkgroup: types.InWorkgroup, ordersStorage: types.InStorage}[orders]
	m.tick++
	for _, mem := range m.memories {
		if mem.shadow != nil && mem.Type.Space == space {
			mem.shadow.since = m.tick
		}
	}
}

func (m *Machine) watchReads(in *instruction, mem *memory, offset uint32) {
	addresses, outside := m.row(in.a), m.doubtsOf(in.a)
	for _, l := range m.lanes {
		if outside == nil || !m.watch.isGrave(outside[l]) {
			m.watchRead(mem, (addresses[l]+offset)&in.access.cellMask, visit{m.tick, l, in.site})
		}
	}
	m.work += 4 * int64(len(m.lanes))
}

func (m *Machine) watchRead(mem *memory, address uint32, now visit) {
	s := mem.shadow
	c := s.cells.at(int(address >> mem.cellShift))
	if s.races(c.write, now.thread) {
		wroteTheSame := c.repeated && s.repeats[repeatKey{address, now.thread}].tick >= s.since
		m.reportRace(mem, address, c.write, "writes", now, "reads", wroteTheSame || !c.changed)
	}
	switch {
	case !s.isOpen(c.read):
		c.read, c.otherRead = now, visit{}
	case c.read.thread != now.thread:
		c.otherRead = now
	}
}

func (m *Machine) watchWrite(mem *memory, address uint32, now visit, changes bool) {
	s := mem.shadow
	c := s.cells.at(int(address >> mem.cellShift))
	for _, read := range [2]visit{c.read, c.otherRead} {
		if s.races(read, now.thread) {
			m.reportRace(mem, address, read, "reads", now, "writes", !changes)
		}
	}
	earlier := c.write
	if c.repeated && !s.races(earlier, now.thread) {
		earlier = s.repeats[repeatKey{address, anyThread}]
	}
	if s.races(earlier, now.thread) {
		m.reportRace(mem, address, earlier, "writes", now, "writes", !changes)
		if !changes {
			c.repeated = true
			s.repeats[repeatKey{address, now.thread}] = now
			if earlier == c.write {
				s.repeats[repeatKey{address, anyThread}] = now
			}
			return
		}
	}
	c.changed = changes || c.changed && s.isOpen(c.write)
	c.write, c.repeated = now, false
}

func (m *Machine) reportRace(mem *memory, address uint32, first visit, did string, second visit, does string, harmless bool) {
	if failed, reported := m.raced[second.site]; failed || reported && harmless {
		return
	}
	m.raced[second.site] = !harmless
	i, isStart := slices.BinarySearch(m.groupTicks, first.tick)
	if !isStart {
		i--
	}
	element, leaf := elementAt(mem.Name, mem.Type.Elem, int(address))
	message := fmt.Sprintf("%s %s %s at %s, and %s %s it at %s",
		m.describe(first.thread, m.groupIDs[i]), did, element, m.sites[first.site], m.describe(second.thread, m.group), does, m.sites[second.site])
	across := m.groupIDs[i] != m.group
	switch {
	case across:
		message += "; no barrier orders two workgroups, only another dispatch"
	case mem.Type.Space == types.InStorage:
		message += ", with no storageBarrier() between them"
	default:
		message += ", with no workgroupBarrier() between them"
	}
	switch {
	case harmless:
		message += "; all that is written is the same value"
	case leaf.Class == types.Vector:
		message += "; a write to a component touches the whole vector"
	}
	m.watch.Add(Hazard{Race, m.sites[second.site], message, harmless, m.sites[first.site], across})
}

// elementAt names the scalar or vector at an address.
func elementAt(name string, t *types.Type, address int) (string, *types.Type) {
	switch t.Class {
	case types.Array, types.Matrix:
		return elementAt(fmt.Sprintf("%s[%d]", name, address/t.Stride()), t.Elem, address%t.Stride())
	case types.Struct:
		for _, f := range slices.Backward(t.Fields) {
			if f.Offset <= address {
				return elementAt(name+"."+f.Name, f.Type, address-f.Offset)
			}
		}
	}
	return name, t
}
