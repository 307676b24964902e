package onnx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/tensor/datafile"
)

// decoder walks the protocol buffers of a file through a small window, so that a model
// with gigabytes of weights inside takes no memory. It keeps its first error, and then reads nothing more.
type decoder struct {
	file     datafile.File
	window   []byte
	windowAt int
	// held counts the bytes that were kept, against maxHeldBytes.
	held int
	err  error
}

// span is a range of the file's bytes.
type span struct{ at, end int }

func (s span) len() int { return s.end - s.at }

// field is a number, or else the span of a string, a message or a packed list.
type field struct {
	number protowire.Number
	kind   protowire.Type
	bits   uint64
	span
}

func (f field) int() int { return int(f.bits) }

func (d *decoder) fail(format string, args ...any) {
	d.err = cmp.Or(d.err, fmt.Errorf(format, args...))
}

// peek gives the bytes of a span. They are valid until the next call.
func (d *decoder) peek(s span) []byte {
	const windowBytes = 16 << 10
	if s.at < d.windowAt || s.end > d.windowAt+len(d.window) {
		d.window, d.windowAt = make([]byte, min(max(s.len(), windowBytes), d.file.Size-s.at)), s.at
		if _, err := io.ReadFull(io.NewSectionReader(d.file, int64(s.at), int64(len(d.window))), d.window); err != nil {
			d.fail("%w", err)
		}
	}
	return d.window[s.at-d.windowAt : s.end-d.windowAt]
}

// hold accounts for memory that the model will keep, and reports whether it is within the limit.
func (d *decoder) hold(bytes int) bool {
	d.held += bytes
	if d.held > maxHeldBytes {
		d.fail("its names, attributes and listed values take more than the limit of %d MiB", maxHeldBytes>>20)
	}
	return d.err == nil
}

func (d *decoder) text(f field) string {
	if !d.hold(f.len() + 16) {
		return ""
	}
	return string(d.peek(f.span))
}

// number reads one varint or fixed-size number from the start of a span, and moves the span past it.
func (d *decoder) number(s *span, kind protowire.Type) (bits uint64) {
	data, n := d.peek(span{s.at, min(s.at+binary.MaxVarintLen64, s.end)}), -1
	switch kind {
	case protowire.VarintType:
		bits, n = protowire.ConsumeVarint(data)
	case protowire.Fixed64Type:
		bits, n = protowire.ConsumeFixed64(data)
	case protowire.Fixed32Type:
		var word uint32
		word, n = protowire.ConsumeFixed32(data)
		bits = uint64(word)
	}
	if n < 0 {
		d.damaged(*s)
		return 0
	}
	s.at += n
	return bits
}

func (d *decoder) damaged(s span) {
	if s.end == d.file.Size && s.len() < binary.MaxVarintLen64 {
		d.fail("truncated: it ends within a field, after %d bytes", d.file.Size)
	}
	d.fail("damaged: byte %d starts no valid field", s.at)
}

// fields lists the fields of a message.
func (d *decoder) fields(s span) iter.Seq[field] {
	return func(yield func(field) bool) {
		for s.len() > 0 && d.err == nil {
			var f field
			f.number, f.kind = protowire.DecodeTag(d.number(&s, protowire.VarintType))
			if f.number < 1 {
				d.damaged(s)
			} else if f.kind != protowire.BytesType {
				f.bits = d.number(&s, f.kind)
			} else if n := d.number(&s, protowire.VarintType); n <= uint64(s.len()) {
				f.span, s.at = span{s.at, s.at + int(n)}, s.at+int(n)
			} else if s.end == d.file.Size {
				d.fail("truncated: a field needs %d bytes from offset %d, but the file has %d", n, s.at, d.file.Size)
			} else {
				d.damaged(s)
			}
			if d.err != nil || !yield(f) {
				return
			}
		}
	}
}

// numbers lists the items of a repeated field, which may be packed or stand alone.
func (d *decoder) numbers(f field, kind protowire.Type) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if f.kind != protowire.BytesType {
			_ = d.hold(8) && yield(f.bits)
			return
		}
		for f.len() > 0 && d.hold(8) && yield(d.number(&f.span, kind)) {
		}
	}
}
