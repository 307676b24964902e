package syntax

// precedence is that of C. WGSL agrees with it wherever it allows two operators to meet.
var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// mayHold reports whether an operand of the outer operator may be made with the inner one, without brackets.
func mayHold(outer, inner string) bool {
	switch outer {
	case "||", "&&":
		return inner == outer || precedence[inner] >= precedence["=="]
	case "|", "^", "&":
		return inner == outer
	case "<<", ">>":
		return false
	}
	return precedence[inner] >= precedence["<<"]
}

func (p *parser) expression() Expr {
	e, _ := p.above(0)
	return e
}

// above reads as far as operators bind more tightly than the given level. It also gives the last of them, if there is any.
func (p *parser) above(level int) (e Expr, operator string) {
	depth := p.depth
	e = p.unary()
	for p.peek().Kind == Symbol && precedence[p.peek().Text] > level {
		p.deeper()
		t := p.take()
		right, rightOperator := p.above(precedence[t.Text])
		for _, inner := range [2]string{operator, rightOperator} {
			if inner != "" && !mayHold(t.Text, inner) {
				p.note(t.Line, "mixing '%s' and '%s' needs brackets", inner, t.Text)
			}
		}
		e, operator = &Binary{At(t.Line), t.Text, e, right}, t.Text
	}
	p.depth = depth
	return e, operator
}

// unary deepens the tree. Its caller puts the depth back.
func (p *parser) unary() Expr {
	p.deeper()
	switch t := p.peek(); t.Text {
	case "-", "!", "~", "*", "&":
		p.take()
		return &Unary{At(t.Line), t.Text, p.unary()}
	}
	for e := p.primary(); ; p.deeper() {
		switch at := p.at(); {
		case p.accept("."):
			e = &Member{at, e, p.name()}
		case p.accept("["):
			e = &Index{at, e, p.expression()}
			p.expect("]")
		default:
			return e
		}
	}
}

func (p *parser) primary() Expr {
	switch t := p.peek(); {
	case t.Kind == Number || t.Text == "true" || t.Text == "false":
		return &Literal{At(t.Line), p.take().Text}
	case p.accept("("):
		e := p.expression()
		p.expect(")")
		return e
	case t.Kind != Name:
		p.unexpected("an expression")
	}
	ident := p.ident()
	if p.accept("(") {
		return &Call{ident.At, ident, p.expressions(")")}
	}
	return ident
}

func (p *parser) ident() *Ident {
	ident := &Ident{At: p.at(), Name: p.name()}
	if p.uses != nil && p.declared[ident.Name] == 0 {
		p.uses[ident.Name] = true
	}
	if p.peek().Kind == templateOpen {
		p.take()
		ident.Template = p.expressions(">")
	}
	return ident
}

func (p *parser) expressions(end string) (items []Expr) {
	p.list(end, func() { items = append(items, p.expression()) })
	return items
}
