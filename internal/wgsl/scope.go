package wgsl

import "example.com/wgslbench/internal/text/formula"

// scope has the names of one block. A name that is no constant has the unknown value, and hides those outside.
type scope struct {
	names map[string]value
	outer func(name string) value
}

func (s *scope) lookup(name string) value {
	if v, ok := s.names[name]; ok {
		return v
	}
	return s.outer(name)
}

func (s *scope) inner() *scope { return &scope{map[string]value{}, s.lookup} }

// scope is the top level, where constants may come in any order. Given has those that the harness will declare.
func (m *Module) scope(given formula.Scope) *scope {
	s := &scope{names: map[string]value{}}
	s.outer = func(name string) value {
		d, declared := m.declared[name]
		if !declared {
			return fromFormula(given[name])
		}
		if s.names[name] = (value{}); d.keyword == "const" { // unknown while it is worked out, which ends a circle
			s.names[name] = s.initial(d.rest)
		}
		return s.names[name]
	}
	return s
}

// initial evaluates what follows a declared name: perhaps a type, then "=" and an expression.
func (s *scope) initial(c cursor) value {
	annotation := c.through("=")
	v := evaluate(c, s.lookup)
	if annotation.accept(":") && v.typ != list {
		return v.as(scalarTypes[annotation.peek().Text])
	}
	return v
}
