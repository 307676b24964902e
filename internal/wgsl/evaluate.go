package wgsl

// precedence is that of C. WGSL agrees with it wherever it allows two operators to meet.
var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// evaluate works out an expression, or gives the unknown value.
func evaluate(c cursor, lookup func(name string) value) value {
	const mostTokens = 4096 // which also bounds the recursion
	if len(c) > mostTokens {
		return value{}
	}
	e := expression{c, lookup}
	if v := e.above(0); e.done() {
		return v
	}
	return value{}
}

type expression struct {
	cursor
	lookup func(name string) value
}

// above reads as far as operators bind more tightly than the given level.
func (e *expression) above(level int) value {
	v := e.operand()
	for precedence[e.peek().Text] > level {
		operator := e.take().Text
		v = binary(operator, v, e.above(precedence[operator]))
	}
	return v
}

func (e *expression) operand() (v value) {
	switch t := e.take(); {
	case t.Text == "(":
		v = evaluate(e.through(")"), e.lookup)
	case t.Kind == Symbol:
		return unary(t.Text, e.operand())
	case t.Kind == Number:
		v = literal(t.Text)
	case t.Text == "true" || t.Text == "false":
		v = truth(t.Text == "true")
	case e.accept("("):
		var args []value
		for inside := e.through(")"); !inside.done(); {
			args = append(args, evaluate(inside.through(","), e.lookup))
		}
		v = call(t.Text, args)
	case t.Kind == Name:
		v = e.lookup(t.Text)
	}
	for {
		switch {
		case e.accept("."):
			e.take()
			v = value{}
		case e.accept("["):
			v = v.item(evaluate(e.through("]"), e.lookup))
		default:
			return v
		}
	}
}

func (v value) item(index value) value {
	if !index.isInteger() || index.number < 0 || index.number >= float64(len(v.items)) {
		return value{}
	}
	return v.items[int(index.number)]
}
