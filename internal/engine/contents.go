package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor"
)

// chunkBytes is the most of a tensor that Go holds at once.
const chunkBytes = 4 << 20

// chunks calls visit for each run of elements that fits chunkBytes.
func chunks(t *casefile.Tensor, visit func(first, end int) error) error {
	perChunk := chunkBytes * 8 / t.DType.Bits()
	for first := 0; first < t.Count(); first += perChunk {
		if err := visit(first, min(first+perChunk, t.Count())); err != nil {
			return err
		}
	}
	return nil
}

// chunkReader gives the packed bytes of a tensor's elements from first up to end.
type chunkReader func(first, end int) ([]byte, error)

// visitPairs visits each element of a buffer, with its counterpart in another tensor.
func visitPairs(s *slot, readOther chunkReader, visit func(i int, own, other float64)) error {
	return chunks(s.Tensor, func(first, end int) error {
		own, errOwn := s.readChunk(first, end)
		other, errOther := readOther(first, end)
		if err := cmp.Or(errOwn, errOther); err != nil {
			return err
		}
		for i := range end - first {
			visit(first+i, s.DType.Decode(s.DType.Get(own, i)), s.DType.Decode(s.DType.Get(other, i)))
		}
		return nil
	})
}

// load gives an input its contents: on the GPU where a recipe or another buffer allows, else from Go.
func (h *harness) load(s *slot, stored *storedData) error {
	if recipe, ok := s.Data.Recipe(s.DType); ok {
		h.fill(s, recipe)
		if s.Count()*s.DType.Bits()%32 != 0 {
			writeGuard(s, stored)
		}
		return nil
	}
	defer writeGuard(s, stored)
	if source := stored.bufferOf(s.Tensor); source != nil {
		h.Run(gpu.Copy{From: gpu.Resource{Buffer: source, Size: 4 * s.words()}, To: gpu.Whole(s.buffer)})
		return nil
	}
	return chunks(s.Tensor, func(first, end int) error {
		data := stored.chunk(s.Tensor, first, end)
		s.buffer.Write(s.DType.Bytes(first), append(data, make([]byte, -len(data)&3)...))
		if end < s.Count() {
			return cmp.Or(h.Idle(), stored.Err) // the browser would otherwise hold every chunk at once
		}
		return stored.Err
	})
}

// writeGuard writes an input's guard words, and the part of its last word that holds no element.
func writeGuard(s *slot, stored *storedData) {
	wholeWords := s.Count() * s.DType.Bits() / 32
	var data []byte
	for len(data) < s.buffer.Size()-4*wholeWords {
		data = binary.LittleEndian.AppendUint32(data, s.guard)
	}
	if first := wholeWords * 32 / s.DType.Bits(); first < s.Count() {
		last := stored.chunk(s.Tensor, first, s.Count())
		for i := range s.Count() - first {
			s.DType.Put(data, i, s.DType.Get(last, i))
		}
	}
	if len(data) > 0 {
		s.buffer.Write(4*wholeWords, data)
	}
}

// checkLoaded compares sampled elements of an input with Go's. If they differ,
// no verdict on a kernel could be trusted.
func (h *harness) checkLoaded(s *slot, stored *storedData) error {
	const samples = 256
	indices := check.Sample(s.Shape, samples)
	got, err := h.elements(s, indices)
	if err != nil {
		return err
	}
	want := s.Data.Elements(s.DType, s.Count(), stored.Read)
	for i, index := range indices {
		if got[i] != want(index) {
			return cmp.Or(stored.Err, fmt.Errorf("harness fault, not the kernel's: input %s%v is %s on the GPU but %s in Go",
				s.Name, tensor.Shape(s.Shape.Coords(index)), check.Spell(s.DType, got[i]), check.Spell(s.DType, want(index))))
		}
	}
	return nil
}
