package engine

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// chunkBytes is the most of a tensor that Go holds at once.
const chunkBytes = 4 << 20

// files fetches parts of data files, and keeps the first failure.
type files struct {
	browser gpu.Browser
	urls    map[string]string
	err     error
}

func (f *files) read(path string, offset, n int) []byte {
	data, err := f.fetch(f.urls[path], offset, n)
	if err != nil {
		f.err = cmp.Or(f.err, fmt.Errorf("reading %s: %w", path, err))
		return make([]byte, n)
	}
	return data
}

func (f *files) fetch(url string, offset, n int) ([]byte, error) {
	if url == "" {
		return nil, errors.New("this browser cannot reach the file")
	}
	return f.browser.Fetch(url, offset, n)
}

// chunk gives the packed bytes of a tensor's data, for elements from first up to end.
func (f *files) chunk(t *casefile.Tensor, first, end int) []byte {
	if t.Data.Kind == gen.File && t.Data.Change.Kind == "" {
		return f.read(t.Data.Path, t.Data.At+t.DType.Bytes(first), t.DType.Bytes(end-first))
	}
	return t.Data.Elements(t.DType, t.Count(), f.read).Pack(t.DType, first, end)
}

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

// load gives an input its contents: on the GPU where a recipe allows, else from Go.
func (h *harness) load(s *slot, f *files) error {
	if recipe, ok := s.Data.Recipe(s.DType); ok {
		h.fill(s, recipe)
		if s.Count()*s.DType.Bits()%32 != 0 {
			writeGuard(s, f)
		}
		return nil
	}
	defer writeGuard(s, f)
	return chunks(s.Tensor, func(first, end int) error {
		data := f.chunk(s.Tensor, first, end)
		s.buffer.Write(s.DType.Bytes(first), append(data, make([]byte, -len(data)&3)...))
		if end < s.Count() {
			return cmp.Or(h.Idle(), f.err) // the browser would otherwise hold every chunk at once
		}
		return f.err
	})
}

// checkLoaded compares sampled elements of an input with Go's. If they differ,
// no verdict on a kernel could be trusted.
func (h *harness) checkLoaded(s *slot, f *files) error {
	const samples = 256
	indices := check.Sample(s.Shape, samples)
	got, err := h.elements(s, indices)
	if err != nil {
		return err
	}
	want := s.Data.Elements(s.DType, s.Count(), f.read)
	for i, index := range indices {
		if got[i] != want(index) {
			return cmp.Or(f.err, fmt.Errorf("harness fault, not the kernel's: input %s%v is %s on the GPU but %s in Go",
				s.Name, tensor.Shape(s.Shape.Coords(index)), check.Spell(s.DType, got[i]), check.Spell(s.DType, want(index))))
		}
	}
	return nil
}
