package wgsl

import (
	"fmt"

	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// Word is four bytes of a buffer.
type Word struct {
	// Name is the scalar that begins there, such as "p.scale[2]". It is "" for padding.
	Name string
	Kind scalar.Kind
}

// TypeOf is the type that a top-level variable holds, or nil if that cannot be worked out.
func (m *Module) TypeOf(variable string) *types.Type {
	v, isVariable := m.checker.Declaration(variable).(*syntax.Variable)
	if !isVariable {
		return nil
	}
	t, _ := m.checker.TypeOf(v)
	return t
}

// Layout tells what each word of a top-level variable holds, up to the last that holds anything.
// It gives nil if the type cannot be worked out, or is larger than any uniform. An array without a length counts as empty.
func (m *Module) Layout(variable string) []Word {
	const mostBytes = 64 << 10
	t := m.TypeOf(variable)
	if t == nil || t.Size > mostBytes {
		return nil
	}
	return appendWords(nil, variable, t, 0)
}

func appendWords(words []Word, name string, t *types.Type, offset int) []Word {
	switch t.Class {
	case types.Struct:
		for _, f := range t.Fields {
			words = appendWords(words, name+"."+f.Name, f.Type, offset+f.Offset)
		}
	case types.Vector, types.Matrix, types.Array:
		for i := range t.Len {
			words = appendWords(words, fmt.Sprintf("%s[%d]", name, i), t.Elem, offset+i*t.Stride())
		}
	default:
		if gap := offset/4 - len(words); gap >= 0 { // and else it is the second half of a word
			words = append(append(words, make([]Word, gap)...), Word{name, t.Kind})
		}
	}
	return words
}
