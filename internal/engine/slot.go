package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

const (
	guardBytes = 256
	inputGuard = check.NaNGuardWord
	// An output's guard is an ordinary number in every type, so that adding to it shows too.
	outputGuard = 0x3c4b3d5a
)

// slot is a tensor in a buffer of its own. All words after the tensor's last are
// guard words. They lie inside the binding, since a write outside it leaves no trace.
type slot struct {
	*casefile.Tensor
	buffer    gpu.Buffer
	guard     uint32
	unguarded bool // the guard words would have crossed the binding limit
}

// slots are tensors by name.
type slots map[string]*slot

func (h *harness) newSlot(held *cleanup, t *casefile.Tensor, guard uint32) *slot {
	size := (t.Bytes()+15)&^15 + guardBytes
	s := &slot{Tensor: t, guard: guard, unguarded: size > h.Info.MaxBinding()}
	if s.unguarded {
		size -= guardBytes
	}
	s.buffer = held.keep(h.NewBuffer(size))
	return s
}

func (h *harness) cloneSlot(held *cleanup, s *slot) *slot {
	clone := h.newSlot(held, s.Tensor, s.guard)
	h.Run(gpu.Copy{From: gpu.Whole(s.buffer), To: gpu.Whole(clone.buffer)})
	return clone
}

// newSlots adds a buffer for each of some tensors to a set, and lists them.
func (h *harness) newSlots(held *cleanup, set slots, tensors []casefile.Tensor) (added []*slot) {
	for i := range tensors {
		s := h.newSlot(held, &tensors[i], outputGuard)
		set[s.Name], added = s, append(added, s)
	}
	return added
}

// seenAs is the same buffer as another tensor of no more bytes.
func (s *slot) seenAs(t *casefile.Tensor) *slot {
	view := *s
	view.Tensor = t
	return &view
}

// readChunk reads the packed bytes of the elements from first up to end.
func (s *slot) readChunk(first, end int) ([]byte, error) {
	return s.buffer.Read(s.DType.Bytes(first), (s.DType.Bytes(end-first)+3)&^3).Wait()
}

// words is the number of 32-bit words that hold elements.
func (s *slot) words() int { return (s.Bytes() + 3) / 4 }

func (h *harness) poison(poison uint32, targets ...*slot) {
	for _, s := range targets {
		h.fill(s, gen.Constant(poison))
	}
}

// checkGuards returns a failure if a word after any of the tensors was written.
func checkGuards(all []*slot) error { return judgeGuards(all, readGuards(all)) }

func readGuards(all []*slot) []gpu.Reading {
	readings := make([]gpu.Reading, len(all))
	for i, s := range all {
		if size := s.buffer.Size() - 4*s.words(); size > 0 {
			readings[i] = s.buffer.Read(4*s.words(), size)
		}
	}
	return readings
}

func judgeGuards(all []*slot, readings []gpu.Reading) (first error) {
	for i, s := range all {
		if readings[i] == nil {
			continue
		}
		data, err := readings[i].Wait()
		if err == nil {
			err = s.judgeGuard(data)
		}
		first = cmp.Or(first, err)
	}
	return first
}

func (s *slot) judgeGuard(data []byte) error {
	intact := make([]byte, 0, len(data))
	for len(intact) < len(data) {
		intact = binary.LittleEndian.AppendUint32(intact, s.guard)
	}
	t := s.DType
	f := &result.Failure{Tensor: s.Name, Shape: s.Shape, Kind: result.WrittenPastEnd, Compared: len(data) * 8 / t.Bits()}
	for i := range f.Compared {
		got, want := t.Get(data, i), t.Get(intact, i)
		if got == want {
			continue
		}
		f.Wrong++
		if f.Wrong <= check.ShownElements {
			f.Elements = append(f.Elements, result.WrongElement{
				Coords: s.Shape.Coords(32*s.words()/t.Bits() + i),
				Got:    check.Spell(t, got), Want: fmt.Sprintf("%s (the guard)", check.Spell(t, want)), Bound: "0",
			})
		}
	}
	if f.Wrong > 0 {
		return f
	}
	return nil
}

// bytesTensor stands for a buffer that has no type.
func bytesTensor(name string, bytes int) *casefile.Tensor {
	return &casefile.Tensor{Name: name, DType: tensor.Uint8, Shape: tensor.Shape{bytes}}
}

// bareSlot is a buffer that is not ours, or that stands for one which is not, and so has no guard words.
func bareSlot(name string, b gpu.Buffer) *slot {
	return &slot{Tensor: bytesTensor(name, b.Size()), buffer: b}
}
