package recording

import (
	"slices"

	"example.com/wgslbench/internal/program"
)

// Source is a run of bytes that came from one variable, and so has its types.
type Source struct {
	// Variable is the zero one for bytes that no dispatch wrote. Offset is where they start in it.
	Variable     *Variable
	Offset, Size int
}

// Sources divides what a part of a buffer holds after the step by the dispatches that last wrote it, through any copies.
// A page may read back many tensors at once.
func (r *Recording) Sources(place program.Place, size int, shaders Shaders) []Source {
	return sourceSearch{r, shaders, len(r.Commands), false}.find(place, size)
}

type sourceSearch struct {
	*Recording
	shaders Shaders
	// end is the command before which to look.
	end int
	// byBinding takes all that a dispatch may write in place of its Writes, which lack what it wrote over the same values.
	byBinding bool
}

func (s sourceSearch) find(place program.Place, size int) []Source {
	if size == 0 {
		return nil
	}
	// first and count give the bytes that overlaps last found.
	var first, count int
	overlaps := func(other program.Place, n int) bool {
		first = max(other.Offset, place.Offset)
		count = min(other.Offset+n, place.Offset+size) - first
		return other.Tensor == place.Tensor && count > 0
	}
	around := func(middle ...Source) []Source {
		after := program.Place{Tensor: place.Tensor, Offset: first + count}
		return slices.Concat(s.find(place, first-place.Offset), middle, s.find(after, place.Offset+size-after.Offset))
	}
	for i := s.end - 1; i >= 0; i-- {
		c := &s.Commands[i]
		if c.Copy != nil && overlaps(c.Copy.To, c.Copy.Size) {
			from := program.Place{Tensor: c.Copy.From.Tensor, Offset: c.Copy.From.Offset + first - c.Copy.To.Offset}
			return around(sourceSearch{s.Recording, s.shaders, i, false}.find(from, count)...)
		}
		for _, w := range c.Writes {
			if overlaps(w.Place, w.Size) {
				return around(Source{&s.shaders.Variables(&c.Command)[w.Binding], first - c.Bindings[w.Binding].Offset, count})
			}
		}
		for j, b := range c.Bindings {
			if s.byBinding && b.Access == program.ReadWrite && overlaps(program.Place{Tensor: b.Tensor, Offset: b.Offset}, b.Size) {
				if v := &s.shaders.Variables(&c.Command)[j]; v.MayWrite {
					return around(Source{v, first - b.Offset, count})
				}
			}
		}
	}
	if s.byBinding {
		return []Source{{&Variable{}, place.Offset, size}}
	}
	s.byBinding = true
	return s.find(place, size)
}
