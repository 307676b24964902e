// Package memo keeps a value that is costly to make, for as long as what it was made from stays the same.
package memo

// Last is the last value that was made. Its zero value has none.
type Last[Source comparable, Value any] struct {
	source *Source
	value  Value
}

// Get calls build unless the last value was made from this source.
func (m *Last[Source, Value]) Get(source Source, build func() Value) Value {
	if m.source == nil || *m.source != source {
		m.source, m.value = &source, build()
	}
	return m.value
}
