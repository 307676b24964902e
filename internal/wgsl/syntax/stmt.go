package syntax

import "strings"

func (p *parser) block() *Block {
	scope := len(p.locals)
	b := p.openBlock()
	p.expect("}")
	p.forget(scope)
	return b
}

// openBlock reads a block as far as its end or a `continuing`, which still sees its names.
func (p *parser) openBlock() *Block {
	p.attributes()
	b := &Block{At: p.at()}
	p.expect("{")
	for p.peek().Text != "}" && p.peek().Text != "continuing" {
		if !p.accept(";") {
			b.List = append(b.List, p.statement())
		}
	}
	return b
}

func (p *parser) statement() Stmt {
	depth := p.depth
	p.deeper()
	p.attributes()
	s := p.compound()
	if s == nil {
		s = p.terminated()
		p.expect(";")
	}
	p.depth = depth
	return s
}

// compound reads a statement that ends in a brace, or gives nil.
func (p *parser) compound() Stmt {
	switch at := p.at(); {
	case p.peek().Text == "{":
		return p.block()
	case p.accept("if"):
		return p.ifStatement(at)
	case p.accept("switch"):
		return p.switchStatement(at)
	case p.accept("for"):
		return p.forStatement(at)
	case p.accept("while"):
		return &Loop{At: at, Condition: p.expression(), Body: p.block()}
	case p.accept("loop"):
		scope := len(p.locals)
		s := &Loop{At: at, Body: p.openBlock()}
		if p.accept("continuing") {
			s.Continuing = p.block()
		}
		p.expect("}")
		p.forget(scope)
		return s
	}
	return nil
}

// terminated reads a statement that a semicolon follows.
func (p *parser) terminated() Stmt {
	switch at, keyword := p.at(), p.peek().Text; keyword {
	case "return":
		p.take()
		if p.peek().Text == ";" {
			return &Return{At: at}
		}
		return &Return{at, p.expression()}
	case "break", "continue", "discard":
		p.take()
		if keyword == "break" && p.accept("if") {
			return &Jump{at, keyword, p.expression()}
		}
		return &Jump{At: at, Keyword: keyword}
	case "const_assert":
		p.take()
		return &Assert{at, p.expression()}
	}
	return p.simple()
}

// simple reads a statement that may stand in the header of a for.
func (p *parser) simple() Stmt {
	at := p.at()
	switch p.peek().Text {
	case "var", "let", "const":
		v := p.variable(nil)
		p.declare(v.Name)
		return v
	case "_":
		p.take()
		p.expect("=")
		return &Assign{At: at, Value: p.expression()}
	}
	target := p.unary()
	if call, isCall := target.(*Call); isCall {
		return call
	}
	switch operator := p.peek().Text; operator {
	case "++", "--":
		p.take()
		return &Assign{at, target, operator[:1], &Literal{at, "1"}}
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		p.take()
		return &Assign{at, target, strings.TrimSuffix(operator, "="), p.expression()}
	}
	p.unexpected("an assignment")
	return nil
}

func (p *parser) ifStatement(at At) *If {
	p.deeper()
	s := &If{At: at, Condition: p.expression(), Then: p.block()}
	switch {
	case !p.accept("else"):
	case p.accept("if"):
		s.Else = p.ifStatement(p.at())
	default:
		s.Else = p.block()
	}
	return s
}

func (p *parser) switchStatement(at At) *Switch {
	s := &Switch{At: at, Selector: p.expression()}
	p.attributes()
	p.expect("{")
	for !p.accept("}") {
		c := &Case{IsDefault: p.accept("default")}
		if !c.IsDefault {
			p.expect("case")
			p.selectors(c)
		}
		p.accept(":")
		c.Body = p.block()
		s.Cases = append(s.Cases, c)
	}
	return s
}

func (p *parser) selectors(c *Case) {
	for more := true; more; more = p.accept(",") && p.peek().Text != ":" && p.peek().Text != "{" {
		if p.accept("default") {
			c.IsDefault = true
		} else {
			c.Values = append(c.Values, p.expression())
		}
	}
}

func (p *parser) forStatement(at At) *Loop {
	scope := len(p.locals)
	s := &Loop{At: at}
	p.expect("(")
	if !p.accept(";") {
		s.Init = p.simple()
		p.expect(";")
	}
	if !p.accept(";") {
		s.Condition = p.expression()
		p.expect(";")
	}
	if !p.accept(")") {
		s.Update = p.simple()
		p.expect(")")
	}
	s.Body = p.block()
	p.forget(scope)
	return s
}
