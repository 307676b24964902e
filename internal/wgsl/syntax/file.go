package syntax

import "cmp"

// Parse reads a shader. After a mistake it goes on with the next declaration, so any text gives a file.
func Parse(code string) *File { return parseFile(code, true) }

// ParseHeaders is Parse, but passes over the functions' bodies.
func ParseHeaders(code string) *File { return parseFile(code, false) }

func parseFile(code string, withBodies bool) *File {
	p := newParser(Words(code), len(code)/3)
	f := &File{}
	for !p.done() {
		start := p.next
		err := p.global(f, withBodies)
		if err != nil {
			p.skipDeclaration(start)
		}
		if err := cmp.Or(p.slip, err); err != nil {
			f.Errors = append(f.Errors, err)
		}
	}
	return f
}

// skipDeclaration moves from the start of a declaration to its end, or to where another seems to begin.
func (p *parser) skipDeclaration(start int) {
	reached := p.next
	p.next = start
	for depth := 0; !p.done(); {
		switch p.take().Text {
		case "{":
			depth++
		case "}":
			depth--
			if depth <= 0 {
				return
			}
		case ";":
			if depth == 0 {
				return
			}
		}
		next := p.peek().Text
		if p.next >= reached && (next == "fn" || next == "@" && depth == 0) {
			return
		}
	}
}

func (p *parser) global(f *File, withBodies bool) (err error) {
	defer Catch(&err)
	p.depth, p.uses, p.slip = 0, nil, nil
	p.forget(0)
	start := p.next
	attributes := p.attributes()
	header := func() Header {
		p.take()
		return Header{p.at(), p.name(), attributes}
	}
	switch at, keyword := p.at(), p.peek().Text; keyword {
	case "fn":
		fn := &Function{Header: header()}
		f.Declarations = append(f.Declarations, fn)
		p.signature(fn)
		if withBodies {
			fn.Uses = map[string]bool{}
			p.uses = fn.Uses
			fn.Body = p.block()
		} else {
			p.skipDeclaration(start)
		}
		return nil
	case "struct":
		s := &Struct{Header: header()}
		p.expect("{")
		s.Members = p.typedNames("}")
		f.Declarations = append(f.Declarations, s)
		return nil
	case "var", "const", "override":
		f.Declarations = append(f.Declarations, p.variable(attributes))
	case "alias":
		a := &Alias{Header: header()}
		p.expect("=")
		a.Type = p.ident()
		f.Declarations = append(f.Declarations, a)
	case "const_assert":
		p.take()
		f.Asserts = append(f.Asserts, &Assert{at, p.expression()})
	case "enable", "requires", "diagnostic":
		p.directive(f)
		return nil
	case ";":
	default:
		p.unexpected("a declaration")
	}
	p.expect(";")
	return nil
}

func (p *parser) directive(f *File) {
	switch p.take().Text {
	case "enable":
		p.list(";", func() { f.Enables = append(f.Enables, p.name()) })
	case "requires":
		p.list(";", func() { p.name() })
	default:
		p.expect("(")
		p.expressions(")")
		p.expect(";")
	}
}

func (p *parser) attributes() Attributes {
	var all Attributes
	for p.accept("@") {
		if p.peek().Kind != Name {
			p.unexpected("an attribute")
		}
		if all == nil {
			all = Attributes{}
		}
		name := p.take().Text
		all[name] = nil
		if p.accept("(") {
			all[name] = p.expressions(")")
		}
	}
	return all
}

func (p *parser) signature(fn *Function) {
	p.expect("(")
	fn.Parameters = p.typedNames(")")
	for _, parameter := range fn.Parameters {
		p.declare(parameter.Name)
	}
	if p.accept("->") {
		p.attributes()
		fn.Result = p.ident()
	}
}

// typedNames reads parameters or members.
func (p *parser) typedNames(end string) (all []*Variable) {
	p.list(end, func() {
		attributes := p.attributes()
		v := &Variable{Header: Header{p.at(), p.name(), attributes}}
		p.expect(":")
		v.Type = p.ident()
		all = append(all, v)
	})
	return all
}

func (p *parser) variable(attributes Attributes) *Variable {
	v := &Variable{Keyword: p.take().Text}
	if v.Keyword == "var" && p.accept("<") {
		p.list(">", func() { v.Space = append(v.Space, p.name()) })
	}
	v.Header = Header{p.at(), p.name(), attributes}
	if p.accept(":") {
		v.Type = p.ident()
	}
	if p.accept("=") {
		v.Value = p.expression()
	}
	return v
}
