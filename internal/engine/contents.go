package engine

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor"
)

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
	for first := 0; first < s.Count() && stored.Err == nil; first += perChunk(s.Tensor) {
		if first > 0 { // the browser would otherwise hold every chunk at once
			if err := h.Idle(); err != nil {
				return err
			}
		}
		data := stored.chunk(s.Tensor, first, min(first+perChunk(s.Tensor), s.Count()))
		s.buffer.Write(s.DType.Bytes(first), append(data, make([]byte, -len(data)&3)...))
	}
	return stored.Err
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
