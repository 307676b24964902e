package gen

import "example.com/wgslbench/internal/tensor"

const (
	pageShift = 6
	pageSize  = 1 << pageShift
	mostPages = 1 << 13
)

// Reader gives a tensor's elements as numbers. A reference reads the same rows
// again and again, so recent pages are kept, in at most 4 MiB.
type Reader struct {
	dtype    tensor.DType
	count    int
	elements Elements
	pages    []page
}

type page struct {
	number int // one more than the page's index, so that 0 is empty
	// known has a bit for each value that has been computed. A walk down a column needs only one of a page.
	known  uint64
	values [pageSize]float64
}

// NewReader reads count elements of the given type.
func NewReader(t tensor.DType, count int, elements Elements) *Reader {
	return &Reader{dtype: t, count: count, elements: elements}
}

// At is the value of element i.
func (r *Reader) At(i int) float64 {
	if r.pages == nil {
		n := 1
		for n < mostPages && n*pageSize < r.count {
			n *= 2
		}
		r.pages = make([]page, n)
	}
	n := i >> pageShift
	// The odd multiple keeps rows a power of two apart from sharing a slot.
	p := &r.pages[(n+n/mostPages*1237)&(len(r.pages)-1)]
	if p.number != n+1 {
		p.number, p.known = n+1, 0
	}
	j := i & (pageSize - 1)
	if p.known>>j&1 == 0 {
		p.values[j], p.known = r.dtype.Decode(r.elements(i)), p.known|1<<j
	}
	return p.values[j]
}

// DType is the type of the elements.
func (r *Reader) DType() tensor.DType { return r.dtype }

// Bits gives element i as it is stored.
func (r *Reader) Bits(i int) uint64 { return r.elements(i) }

// Int gives element i of an integer tensor with all its digits, which At cannot for the widest.
func (r *Reader) Int(i int) int64 { return r.dtype.Int(r.elements(i)) }
