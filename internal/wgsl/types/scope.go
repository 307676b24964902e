package types

import (
	"errors"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// Scope has the names of one block.
type Scope struct {
	*Checker
	outer *Scope
	names map[string]*object
	// place is what surrounds the block's statements.
	place place
}

// Scope is a block just inside the top level.
func (c *Checker) Scope() *Scope { return &Scope{Checker: c} }

// Inner is a block within this one.
func (s *Scope) Inner() *Scope { return &Scope{Checker: s.Checker, outer: s, place: s.place} }

var hidden = &object{err: &syntax.Error{Message: "it is not a constant"}}

// Define declares a constant. A nil value declares a name that is none, and so hides any outside.
func (s *Scope) Define(name string, value *Expr) {
	if s.names == nil {
		s.names = map[string]*object{}
	}
	s.names[name] = hidden
	if value != nil {
		s.names[name] = &object{expr: value}
	}
}

// lookup gives the meaning of a name, or nil if nothing declares it.
func (s *Scope) lookup(name *syntax.Ident) *object {
	var o *object
	for block := s; block != nil && o == nil; block = block.outer {
		o = block.names[name.Name]
	}
	if o == nil {
		o = s.global(name.Name, name.Line())
	}
	if o == nil || o.err == nil {
		return o
	}
	cause, _ := errors.AsType[*syntax.Error](o.err)
	panic(cause)
}

// Constant works out a constant expression.
func (s *Scope) Constant(e syntax.Expr) (value *Expr, err error) {
	defer syntax.Catch(&err)
	return s.constant(e), nil
}

// Initial works out the value that a declaration gives its name, if that is a constant.
func (s *Scope) Initial(d *syntax.Variable) (value *Expr, err error) {
	defer syntax.Catch(&err)
	if d.Keyword == "const" {
		return s.constantOf(d), nil
	}
	return s.concrete(s.constantOf(d)), nil
}

func (s *Scope) constant(e syntax.Expr) *Expr {
	value := s.value(e)
	if value.Form != Constant {
		syntax.Fail(e.Line(), "this must be a constant expression")
	}
	return value
}

func (s *Scope) constantOf(d *syntax.Variable) *Expr {
	if d.Value == nil {
		syntax.Fail(d.Line(), "%s needs a value", d.Name)
	}
	value := s.constant(d.Value)
	if d.Type != nil {
		return s.convert(value, s.typeOf(d.Type))
	}
	return value
}

// count works out a whole number in a range.
func (s *Scope) count(e syntax.Expr, least, most int) int {
	value := s.constant(e)
	if !value.IsInteger() || value.Float() < float64(least) || value.Float() > float64(most) {
		syntax.Fail(e.Line(), "%s must be an integer from %d to %d", syntax.Spell(e), least, most)
	}
	return int(value.Float())
}

// Attribute works out an attribute with one whole number. It gives false if there is none, or it cannot be worked out.
func (s *Scope) Attribute(h *syntax.Header, name string) (n int, known bool) {
	var err error
	defer syntax.Catch(&err)
	n = s.attribute(h, name, -1)
	return n, n >= 0
}

func (s *Scope) attribute(h *syntax.Header, name string, otherwise int) int {
	if !h.Attributes.Has(name) {
		return otherwise
	}
	if len(h.Attributes[name]) != 1 {
		syntax.Fail(h.Line(), "@%s takes one number", name)
	}
	return s.count(h.Attributes[name][0], 0, maxTypeBytes)
}
