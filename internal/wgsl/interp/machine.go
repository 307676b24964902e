package interp

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/wgsl/types"
)

// Buffer is the contents of a buffer.
type Buffer struct {
	Data []byte
	// doubts has, for each word, what a Watch doubts of it.
	doubts pages[doubt]
}

// Binding fills one slot of a shader with Size bytes of a buffer.
type Binding struct {
	Group, Index int
	Buffer       *Buffer
	Offset, Size int
	// Spare is how many of those, at the end, belong to no array. A Watch counts them as out of bounds.
	Spare int
}

// Order is the order in which the subgroups of a workgroup run.
type Order int

// The orders. But for the first, each subgroup runs as far as the next barrier before another begins.
const (
	Together Order = iota
	Forwards
	Backwards
)

// Dispatch is all that a shader runs on.
type Dispatch struct {
	Groups     [3]int
	Bindings   []Binding
	Immediates []uint32

	// SubgroupSize is a power of two from 4 to 128. A shader that demands a size gets that.
	SubgroupSize int
	Order        Order
	// ByColumns deals threads to lanes with x changing most slowly, and not most quickly.
	ByColumns bool

	// Watch, if set, gets the hazards. Profile, if set, gets the counts.
	Watch   *Watch
	Profile Profile
	// Interrupt, if set, is asked about every millisecond whether to go on. Run gives its error.
	Interrupt func() error
}

// Machine runs the workgroups of one dispatch, one at a time.
type Machine struct {
	*Shader
	dispatch Dispatch
	watch    *Watch
	memories []memory
	group    [3]int

	subgroup int
	// width is the number of lanes, which fills the last subgroup. ids has the local_invocation_id of each that holds a thread.
	width int
	ids   [][3]int
	cells []uint32 // the registers, from the lowest constant on
	wave
	spare [][]lane

	work, nextInterrupt int64
	paused              bool
	err                 error

	doubting
	racing
	matrices [3][]uint32
}

// Start prepares to run a dispatch.
func (s *Shader) Start(d Dispatch) (*Machine, error) {
	m := &Machine{Shader: s, dispatch: d, watch: d.Watch, subgroup: cmp.Or(s.SubgroupSize, d.SubgroupSize, 32)}
	m.width = s.Threads()
	if s.UsesSubgroups {
		m.width = (m.width + m.subgroup - 1) / m.subgroup * m.subgroup
	}
	for _, v := range s.variables {
		mem, err := d.memoryOf(v)
		if err != nil {
			return nil, err
		}
		m.memories = append(m.memories, mem)
	}
	m.cells = make([]uint32, (len(s.constants)+s.registers)*m.width)
	for i, bits := range s.constants {
		fill(m.row(register(-1-i)), bits)
	}
	size := s.WorkgroupSize
	for i := range s.Threads() {
		id := coordinates(i, size)
		if d.ByColumns {
			id = coordinates(i, [3]int{size[2], size[1], size[0]})
			id[0], id[2] = id[2], id[0]
		}
		m.ids = append(m.ids, id)
	}
	if m.watch != nil {
		m.startWatching()
	}
	return m, nil
}

func (d *Dispatch) memoryOf(v *variable) (memory, error) {
	t := v.Type.Elem
	var b Binding
	switch v.Type.Space {
	case types.InWorkgroup:
		b = Binding{Buffer: &Buffer{Data: make([]byte, t.Size)}, Size: t.Size}
	case types.InImmediate:
		data, _ := binary.Append(nil, binary.LittleEndian, d.Immediates) // words always encode
		b = Binding{Buffer: &Buffer{Data: data}, Size: len(data)}
	default:
		i := slices.IndexFunc(d.Bindings, func(b Binding) bool { return b.Group == v.Group && b.Index == v.Binding })
		if i < 0 {
			return memory{}, fmt.Errorf("nothing is bound for %s, at @group(%d) @binding(%d)", v.Name, v.Group, v.Binding)
		}
		b = d.Bindings[i]
	}
	if b.Size < t.Size || b.Offset+b.Size > len(b.Buffer.Data) {
		return memory{}, fmt.Errorf("%s needs at least %d bytes, but gets %d from byte %d of %d", v.Name, t.Size, b.Size, b.Offset, len(b.Buffer.Data))
	}
	if v.measured {
		b.Spare = 0
	}
	return memory{variable: v, Binding: b, data: b.Buffer.Data[b.Offset:][:b.Size]}, nil
}

func coordinates(i int, size [3]int) [3]int {
	return [3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}
}

func fill[T any](row []T, value T) {
	for i := range row {
		row[i] = value
	}
}

// row has a register's value in every lane.
func (m *Machine) row(r register) []uint32 {
	return m.cells[(int(r)+len(m.constants))*m.width:][:m.width]
}

// span is the part of a row from the first active lane to the last.
func (m *Machine) span(r register) []uint32 {
	start := (int(r) + len(m.constants)) * m.width
	return m.cells[start+m.low : start+m.high]
}

// Work measures what the machine has done so far. A unit takes about a nanosecond.
func (m *Machine) Work() int64 { return m.work }

// Run runs one workgroup, by its number in the dispatch.
func (m *Machine) Run(workgroup int) error {
	m.group = coordinates(workgroup, m.dispatch.Groups)
	m.setInputs(workgroup)
	for i := range m.memories {
		if mem := &m.memories[i]; mem.Type.Space == types.InWorkgroup {
			clear(mem.data)
			mem.Buffer.Trust()
			m.work += int64(len(mem.data) / 16)
		}
	}
	if m.watch != nil {
		m.watchWorkgroup()
	}
	waves := m.newWaves()
	for m.err == nil {
		for i := range waves {
			m.wave = waves[i]
			m.execute()
			waves[i] = m.wave
		}
		m.poll()
		if !m.passBarrier(waves) {
			break
		}
	}
	return m.err
}

func (m *Machine) setInputs(workgroup int) {
	size, groups := m.WorkgroupSize, m.dispatch.Groups
	for name, first := range m.inputs {
		set := func(axis int, value func(lane int) int) {
			row := m.row(first + register(axis))
			for l := range m.ids {
				row[l] = uint32(value(l))
			}
		}
		global := func(l, axis int) int { return m.group[axis]*size[axis] + m.ids[l][axis] }
		for axis := range 3 {
			switch name {
			case "local_invocation_id":
				set(axis, func(l int) int { return m.ids[l][axis] })
			case "global_invocation_id":
				set(axis, func(l int) int { return global(l, axis) })
			case "workgroup_id":
				fill(m.row(first+register(axis)), uint32(m.group[axis]))
			case "num_workgroups":
				fill(m.row(first+register(axis)), uint32(groups[axis]))
			}
		}
		switch name {
		case "local_invocation_index":
			set(0, m.localIndex)
		case "global_invocation_index":
			set(0, func(l int) int { return global(l, 0) + (global(l, 1)+global(l, 2)*size[1]*groups[1])*size[0]*groups[0] })
		case "workgroup_index":
			fill(m.row(first), uint32(workgroup))
		case "subgroup_invocation_id":
			set(0, func(l int) int { return l % m.subgroup })
		case "subgroup_id":
			set(0, func(l int) int { return l / m.subgroup })
		case "subgroup_size":
			fill(m.row(first), uint32(m.subgroup))
		case "num_subgroups":
			fill(m.row(first), uint32(m.width/m.subgroup))
		}
		m.work += 4 * int64(m.width)
	}
}

func (m *Machine) localIndex(lane int) int {
	id, size := m.ids[lane], m.WorkgroupSize
	return id[0] + (id[1]+id[2]*size[1])*size[0]
}

// execute runs the present wave until it ends or comes to a barrier.
func (m *Machine) execute() {
	const decoding = 24 // what an instruction costs, apart from its lanes
	code := m.code
	for m.paused = m.err != nil; !m.paused; {
		if m.pc == m.wake {
			m.rejoin()
		}
		if m.pc == len(code) {
			return
		}
		in := &code[m.pc]
		m.pc++
		m.work += int64(decoding + m.high - m.low)
		if m.dispatch.Profile != nil {
			m.count(in)
		}
		in.run(m, in)
	}
}

func (m *Machine) poll() {
	const interval = 1 << 20
	if m.work < m.nextInterrupt || m.dispatch.Interrupt == nil {
		return
	}
	m.nextInterrupt = m.work + interval
	if err := m.dispatch.Interrupt(); err != nil {
		m.stop(err)
	}
}

func (m *Machine) stop(err error) {
	m.err, m.paused = cmp.Or(m.err, err), true
}

// fail stops a shader that does what WGSL forbids.
func (m *Machine) fail(in *instruction, message string) {
	m.stop(fmt.Errorf("%s: %s", m.sites[in.site], message))
}
