package interp

import "iter"

// pages is an array of any length, of which only the parts in use take memory.
type pages[T any] []*[pageLength]T

const pageLength = 1 << 10

func (p pages[T]) get(i int) (value T) {
	if page := i / pageLength; page < len(p) && p[page] != nil {
		return p[page][i%pageLength]
	}
	return value
}

func (p *pages[T]) at(i int) *T {
	page := uint(i) / pageLength
	if page >= uint(len(*p)) || (*p)[page] == nil {
		p.add(page)
	}
	return &(*p)[page][uint(i)%pageLength]
}

func (p *pages[T]) add(page uint) {
	*p = append(*p, make(pages[T], max(int(page)+1-len(*p), 0))...)
	(*p)[page] = new([pageLength]T)
}

func (p pages[T]) all() iter.Seq2[int, *T] {
	return func(yield func(int, *T) bool) {
		for number, page := range p {
			for i := 0; page != nil && i < pageLength; i++ {
				if !yield(number*pageLength+i, &page[i]) {
					return
				}
			}
		}
	}
}
