package engine

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
)

// chunkBytes is the most of a tensor that Go holds at once.
const chunkBytes = 4 << 20

// cursor goes through a tensor's elements in order, and reads them a chunk at a time. After an error, it gives zeros.
type cursor struct {
	*casefile.Tensor
	// read gives the packed bytes of the elements from first up to end.
	read       func(first, end int) ([]byte, error)
	first, end int
	data       []byte
	err        error
}

// cursor is nil for no slot.
func (s *slot) cursor() *cursor {
	if s == nil {
		return nil
	}
	return &cursor{Tensor: s.Tensor, read: s.readChunk}
}

// cursor goes through a tensor's Data.
func (d *storedData) cursor(t *casefile.Tensor) *cursor {
	return &cursor{Tensor: t, read: func(first, end int) ([]byte, error) {
		data := d.chunk(t, first, end)
		return data, d.Err
	}}
}

func perChunk(t *casefile.Tensor) int { return chunkBytes * 8 / t.DType.Bits() }

func (c *cursor) bits(i int) uint64 {
	if (i < c.first || i >= c.end) && c.err == nil {
		c.first = i - i%perChunk(c.Tensor)
		c.end = min(c.first+perChunk(c.Tensor), c.Count())
		c.data, c.err = c.read(c.first, c.end)
	}
	if c.err != nil {
		return 0
	}
	return c.DType.Get(c.data, i-c.first)
}

func (c *cursor) value(i int) float64 { return c.DType.Decode(c.bits(i)) }

// noSlack marks an exact element, as all are that have no bounds.
const noSlack = -1

// slack reads one of plain's bounds, which may be nil. One that plain never wrote counts as none.
func (c *cursor) slack(i int) float64 {
	if c == nil || math.IsNaN(c.value(i)) {
		return noSlack
	}
	return c.value(i)
}

// element is a wanted one, with its slack in bounds.
func (c *cursor) element(i int, bounds *cursor) op.Element {
	return check.Stored(c.DType, c.bits(i), bounds.slack(i))
}

// errorOf is the first that any of the cursors met. They may be nil.
func errorOf(cursors ...*cursor) (err error) {
	for _, c := range cursors {
		if c != nil {
			err = cmp.Or(err, c.err)
		}
	}
	return err
}

// visitPairs visits each element of a buffer, with its counterpart in another tensor.
func visitPairs(s *slot, other *cursor, visit func(i int, own, other float64)) error {
	own := s.cursor()
	for i := range s.Count() {
		visit(i, own.value(i), other.value(i))
	}
	return errorOf(own, other)
}
