package interp

import (
	"errors"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/wgsl"
)

// Kind is the sort of a hazard. Result files keep these names.
type Kind string

// The kinds.
const (
	Race          Kind = "race"
	OtherOrder    Kind = "order"
	Bounds        Kind = "bounds"
	Subgroup      Kind = "subgroup"
	Indeterminate Kind = "indeterminate"
	FiniteMath    Kind = "finite-math"
)

// Hazard is something that WGSL leaves free to go wrong.
type Hazard struct {
	Kind    Kind
	At      wgsl.Origin
	Message string
	// Warning says that the result is right on all GPUs that are known.
	Warning bool
	// Earlier is the other access of a race.
	Earlier wgsl.Origin
	// AcrossWorkgroups says that another workgroup made it.
	AcrossWorkgroups bool
}

// Watch collects the hazards of the dispatches of one run, at most one of a kind on a line.
type Watch struct {
	Hazards []Hazard
	causes  []cause
}

// cause is why a value is in doubt.
type cause struct {
	kind Kind
	at   wgsl.Origin
	what string
	// finite says that the value, whatever it is, is no NaN and no infinity.
	finite bool
	// picks says that the value has become an index.
	picks bool
	// These keep the same finding from being worded again.
	reported, warned bool
}

// Failed reports whether there is a hazard that is more than a warning.
func (w *Watch) Failed() bool {
	return slices.ContainsFunc(w.Hazards, func(h Hazard) bool { return !h.Warning })
}

// Add notes a hazard, unless its line has one of the kind that is as grave.
func (w *Watch) Add(h Hazard) {
	i := slices.IndexFunc(w.Hazards, func(known Hazard) bool { return known.Kind == h.Kind && known.At == h.At })
	switch {
	case i < 0:
		w.Hazards = append(w.Hazards, h)
	case w.Hazards[i].Warning && !h.Warning:
		w.Hazards[i] = h
	}
}

// reached reports that a value in doubt has come to matter.
func (w *Watch) reached(d doubt, how string) {
	c := &w.causes[d.cause]
	if c.reported {
		return
	}
	c.reported = true
	message := fmt.Sprintf("%s, and the value %s", c.what, how)
	if c.kind == Bounds {
		message = "a read at " + message
	}
	w.Add(Hazard{Kind: c.kind, At: c.at, Message: message, Warning: c.kind == FiniteMath})
}

// Output reports what is in doubt in the first size bytes of an output.
func (w *Watch) Output(name string, b *Buffer, size int) {
	how := "reaches the output " + name
	for word, d := range b.doubts.all() {
		if left := size - 4*word; left > 0 && uint64(d.bits)&(1<<(8*min(left, 4))-1) != 0 {
			w.reached(*d, how)
		}
	}
}

// Trust forgets what is in doubt in a buffer.
func (b *Buffer) Trust() { b.doubts = nil }

// Copy moves bytes from another buffer, with what is in doubt of them. Offsets and the size are multiples of 4.
func (b *Buffer) Copy(offset int, from *Buffer, fromOffset, size int) {
	copy(b.Data[offset:][:size], from.Data[fromOffset:])
	for i := 0; i < size && (b.doubts != nil || from.doubts != nil); i += 4 {
		*b.doubts.at((offset + i) / 4) = from.doubts.get((fromOffset + i) / 4)
	}
}

// describe names a thread.
func (m *Machine) describe(thread lane, group [3]int) string {
	if int(thread) >= maxThreads {
		return fmt.Sprintf("subgroup %d of workgroup %s", thread-maxThreads, spellID(group, m.dispatch.Groups))
	}
	return fmt.Sprintf("thread %s of workgroup %s", spellID(m.ids[thread], m.WorkgroupSize), spellID(group, m.dispatch.Groups))
}

// spellID leaves out the last axes if they have one element.
func spellID(id, size [3]int) string {
	switch {
	case size[2] > 1:
		return fmt.Sprintf("(%d, %d, %d)", id[0], id[1], id[2])
	case size[1] > 1:
		return fmt.Sprintf("(%d, %d)", id[0], id[1])
	}
	return fmt.Sprint(id[0])
}

// maxStalls is how many atomic functions may follow one another while no memory changes and no address does.
const maxStalls = 1 << 16

// ErrNeverEnds is what Run gives after it has reported a thread that waits for ever.
var ErrNeverEnds = errors.New("a thread never ends")

// noteAddress counts it as progress if an access goes elsewhere than the last time.
func (m *Machine) noteAddress(addresses []uint32) {
	if m.lastAddress != nil && m.lastAddress[m.pc] != addresses[m.low] {
		m.lastAddress[m.pc], m.stalls = addresses[m.low], 0
	}
}

func (m *Machine) reportStall() {
	name := m.memories[m.stalledAt.access.variable].Name
	m.watch.Add(Hazard{Kind: OtherOrder, At: m.sites[m.stalledAt.site], Message: fmt.Sprintf(
		"%s waits for ever for %s to change; WebGPU promises neither an order of workgroups and subgroups, nor that another runs meanwhile",
		m.describe(m.lanes[0], m.group), name)})
	m.stop(ErrNeverEnds)
}

// FirstAtomic is the line of the shader's first atomic function that stores, or else of its first of any sort.
func (s *Shader) FirstAtomic() wgsl.Origin {
	isAtomic := func(in instruction) bool { return in.access != nil && in.access.update != "" }
	i := slices.IndexFunc(s.code, func(in instruction) bool { return isAtomic(in) && in.access.update == exchange })
	if i < 0 {
		i = slices.IndexFunc(s.code, isAtomic)
	}
	return s.sites[s.code[i].site]
}
