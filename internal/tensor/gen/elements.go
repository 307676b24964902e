package gen

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"example.com/wgslbench/internal/tensor"
)

// Elements gives the bits of any element of one tensor.
type Elements func(i int) uint64

// ReadFile returns exactly n bytes of a data file, from an offset. It keeps any
// failure to report itself, so that a reference's inner loop has no error path.
type ReadFile func(path string, offset, n int) []byte

// Fetch is ReadFile with its error.
type Fetch func(path string, offset, n int) ([]byte, error)

// Files makes a ReadFile of a Fetch. Err is its first failure.
type Files struct {
	Fetch Fetch
	Err   error
}

// Read gives zeros on a failure.
func (f *Files) Read(path string, offset, n int) []byte {
	data, err := f.Fetch(path, offset, n)
	if err != nil {
		f.Err = cmp.Or(f.Err, fmt.Errorf("reading the data file %s: %w", path, err))
		return make([]byte, n)
	}
	return data
}

// Elements returns the function that computes the tensor's elements. Only a
// spec of kind File uses read.
func (s Spec) Elements(t tensor.DType, count int, read ReadFile) Elements {
	base := s
	base.RowScales, base.NaNTails, base.Change = nil, nil, Change{}
	element := base.unaltered(t, count, read)
	if s.RowScales != nil {
		element = s.RowScales.apply(t, element)
	}
	if s.NaNTails != nil {
		element = s.NaNTails.apply(t, element)
	}
	return s.Change.apply(t, element)
}

func (s Spec) unaltered(t tensor.DType, count int, read ReadFile) Elements {
	if r, ok := s.Recipe(t); ok {
		return func(i int) uint64 { return uint64(r.Element(uint32(i))) }
	}
	switch s.Kind {
	case Values:
		return func(i int) uint64 { return t.Get(s.Packed, i) }
	case Cycle:
		return func(i int) uint64 { return t.Get(s.Packed, i%s.Period) }
	case Edges:
		return s.edges(t)
	case Distinct:
		return s.distinct(t)
	case File:
		return s.fileElements(t, count, read)
	case LinearMod:
		return func(i int) uint64 {
			hi, lo := bits.Mul64(uint64(i), s.Step)
			return t.Encode(float64(bits.Rem64(hi, lo, s.Mod)))
		}
	case Linspace:
		// The conversions keep a compiler from fusing the multiply and the add.
		return func(i int) uint64 {
			return t.Encode(s.Min + float64((s.Max-s.Min)*(float64(i)/float64(max(count-1, 1)))))
		}
	case Waves:
		return func(i int) uint64 {
			return t.Encode(s.Offset + float64(s.Scale*(math.Sin(float64(i)*s.SinStep)+math.Cos(float64(i)*s.CosStep))))
		}
	}
	if (s.Kind == Uniform || s.Kind == Whole) && !t.IsFloat() {
		return s.wideIntegers(t)
	}
	// What remains, float64 and normal integers, is converted from float32.
	single := s.Elements(tensor.Float32, count, nil)
	return func(i int) uint64 { return t.Encode(tensor.Float32.Decode(single(i))) }
}

func (s Spec) fileElements(t tensor.DType, count int, read ReadFile) Elements {
	const pageBytes, mostPages = 64 << 10, 512
	perPage := pageBytes * 8 / t.Bits()
	pages := map[int][]byte{}
	return func(i int) uint64 {
		n := i / perPage
		page, ok := pages[n]
		if !ok {
			if len(pages) == mostPages {
				clear(pages)
			}
			page = read(s.Path, s.At+n*pageBytes, min(pageBytes, t.Bytes(count)-n*pageBytes))
			pages[n] = page
		}
		return t.Get(page, i%perPage)
	}
}

// Pack writes elements from first up to end into bytes, as they lie in a buffer.
func (e Elements) Pack(t tensor.DType, first, end int) []byte {
	data := make([]byte, t.Bytes(end-first))
	for i := first; i < end; i++ {
		t.Put(data, i-first, e(i))
	}
	return data
}
