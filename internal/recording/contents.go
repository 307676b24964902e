package recording

import (
	"cmp"
	"encoding/binary"
	"slices"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
)

// Before gives what a part of a buffer held before a command, with no GPU. The index may be that after the last.
func (r *Recording) Before(index int, place program.Place, size int, read gen.Fetch) ([]byte, error) {
	data := make([]byte, size)
	// overlay fills the part of data that some bytes of the same buffer cover. Source counts from their start.
	overlay := func(first program.Place, n int, source func(offset, n int) ([]byte, error)) error {
		from, end := max(first.Offset, place.Offset), min(first.Offset+n, place.Offset+size)
		if first.Tensor != place.Tensor || from >= end {
			return nil
		}
		part, err := source(from-first.Offset, end-from)
		copy(data[from-place.Offset:], part)
		return err
	}
	put := func(c Contents) error {
		return overlay(c.Place, c.Size, func(offset, n int) ([]byte, error) {
			if c.Data == "" {
				return make([]byte, n), nil
			}
			return read(c.Data, offset, n)
		})
	}
	var err error
	for _, b := range r.Buffers {
		err = cmp.Or(err, put(b.Contents()))
	}
	for i := r.lastCovering(index, place, size); i < index && err == nil; i++ {
		c := &r.Commands[i]
		if c.Clear != nil {
			err = put(Contents{Place: c.Clear.Place, Size: c.Clear.Size})
		}
		if c.Copy != nil {
			err = overlay(c.Copy.To, c.Copy.Size, func(offset, n int) ([]byte, error) {
				return r.Before(i, program.Place{Tensor: c.Copy.From.Tensor, Offset: c.Copy.From.Offset + offset}, n, read)
			})
		}
		for _, w := range c.Writes {
			err = cmp.Or(err, put(w.Contents))
		}
	}
	return data, err
}

// FindGroups gives each indirect dispatch the numbers that it ran with.
func (r *Recording) FindGroups(read gen.Fetch) error {
	for i := range r.Commands {
		c := &r.Commands[i]
		if c.Indirect == nil {
			continue
		}
		counts, err := r.Before(i, *c.Indirect, program.IndirectBytes, read)
		if err != nil {
			return err
		}
		for axis := range c.Groups {
			c.Groups[axis] = int(binary.LittleEndian.Uint32(counts[4*axis:]))
		}
	}
	return nil
}

// lastCovering finds the last command before an index that wrote all of a part, so that those before it do not count. It is 0 if none did.
func (r *Recording) lastCovering(index int, place program.Place, size int) int {
	isWithin := func(first program.Place, n int) bool {
		return place.Tensor == first.Tensor && place.Offset >= first.Offset && place.Offset+size <= first.Offset+n
	}
	for i := index - 1; i > 0; i-- {
		c := &r.Commands[i]
		if c.Copy != nil && isWithin(c.Copy.To, c.Copy.Size) || slices.ContainsFunc(c.Writes, func(w Write) bool { return isWithin(w.Place, w.Size) }) {
			return i
		}
	}
	return 0
}
