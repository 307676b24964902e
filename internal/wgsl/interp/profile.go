package interp

import (
	"slices"

	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/types"
)

// The model of a GPU that the counts rest on.
const (
	warpSize   = 32 // threads whose accesses are served together
	sectorSize = 32 // bytes of storage that are moved together
	banks      = 32 // of workgroup memory, four bytes wide
)

// Profile has the counts of each line.
type Profile map[wgsl.Origin]*Counts

func (p Profile) at(line wgsl.Origin) *Counts {
	if p[line] == nil {
		p[line] = &Counts{}
	}
	return p[line]
}

// Counts is the work of a line. A warp is 32 threads with consecutive lanes.
type Counts struct {
	// BytesAsked is what the threads read and write in storage. BytesUsed counts what several threads of a warp ask for once.
	// BytesMoved is the sectors that hold those.
	BytesAsked, BytesUsed, BytesMoved int64
	// WorkgroupAccesses counts a warp's access to workgroup memory once for every 128 bytes, which is the least that it can take.
	// BankConflicts is how many more turns they take, because different words lie in one bank.
	WorkgroupAccesses, BankConflicts int64
	// A multiply-add is two operations. A conversion between float16 and float32 is none.
	FloatOperations, IntegerOperations int64
	// Barriers counts each once for a workgroup.
	Barriers int64
	// Lanes has 32 for each operation or access of a warp, and IdleLanes those of them that took no part.
	Lanes, IdleLanes int64
}

// Add adds a multiple of other counts.
func (c *Counts) Add(other *Counts, factor float64) {
	from := other.fields()
	for i, field := range c.fields() {
		*field += int64(float64(*from[i])*factor + 0.5)
	}
}

func (c *Counts) fields() []*int64 {
	return []*int64{
		&c.BytesAsked, &c.BytesUsed, &c.BytesMoved, &c.WorkgroupAccesses, &c.BankConflicts,
		&c.FloatOperations, &c.IntegerOperations, &c.Barriers, &c.Lanes, &c.IdleLanes,
	}
}

// count is called before an instruction runs.
func (m *Machine) count(in *instruction) {
	o, a := in.operation, in.access
	if o == nil && a == nil || o != nil && o.kind != o.result && o.kind.IsFloat() && o.result.IsFloat() {
		return
	}
	counts := m.dispatch.Profile.at(m.sites[in.site])
	for _, lanes := range m.runsOf(warpSize) {
		counts.Lanes += warpSize
		counts.IdleLanes += int64(warpSize - len(lanes))
		if a != nil && a.matrix == nil {
			m.countAccess(counts, in, lanes)
		}
	}
	switch n := int64(len(m.lanes)); {
	case a != nil && a.matrix != nil:
		for first := range m.subgroups() {
			var pieces []piece
			m.eachElement(in, first, func(_ register, _ lane, address uint32, _ bool, _ doubt) {
				pieces = append(pieces, piece{address, a.matrix.width()})
			})
			counts.addPieces(&m.memories[a.variable], pieces)
		}
	case a != nil:
	case o.op == scalar.FMA:
		counts.FloatOperations += 2 * n
	case o.kind.IsFloat() && o.op != scalar.Select:
		counts.FloatOperations += n
	default:
		counts.IntegerOperations += n
	}
	m.work += 8 * int64(len(m.lanes))
}

// piece is bytes that a thread asks for.
type piece struct{ address, size uint32 }

// countAccess takes each scalar or vector of a value as an access of its own.
func (m *Machine) countAccess(counts *Counts, in *instruction, lanes []lane) {
	addresses := m.row(in.a)
	var room [warpSize]piece
	for _, leaf := range in.access.leaves {
		pieces := room[:0]
		for _, l := range lanes {
			pieces = append(pieces, piece{addresses[l] + leaf.offset, leaf.width * leaf.count})
		}
		counts.addPieces(&m.memories[in.access.variable], pieces)
		m.work += 24 * int64(len(lanes))
	}
}

// addPieces counts one access of a warp, whose pieces have one size.
func (c *Counts) addPieces(mem *memory, pieces []piece) {
	asked := int64(len(pieces)) * int64(pieces[0].size)
	slices.SortFunc(pieces, func(a, b piece) int { return int(a.address) - int(b.address) })
	pieces = slices.Compact(pieces)
	switch mem.Type.Space {
	case types.InStorage:
		c.BytesAsked += asked
		c.BytesUsed += int64(len(pieces)) * int64(pieces[0].size)
		eachUnit(pieces, sectorSize, func(uint32) { c.BytesMoved += sectorSize })
	case types.InWorkgroup:
		var inBank [banks]int64
		words := int64(0)
		eachUnit(pieces, 4, func(word uint32) {
			inBank[word%banks]++
			words++
		})
		least := (words + banks - 1) / banks
		c.WorkgroupAccesses += least
		c.BankConflicts += slices.Max(inBank[:]) - least
	}
}

// eachUnit visits, once each, the units of a size that sorted pieces touch.
func eachUnit(pieces []piece, size uint32, visit func(unit uint32)) {
	next := uint32(0)
	for _, p := range pieces {
		for next = max(next, p.address/size); next*size < p.address+p.size; next++ {
			visit(next)
		}
	}
}
