package wgsl

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/text/formula"
)

const maxTurns = 1 << 16 // of all the loops in a shader together

// Unroll writes out each `@unroll for` as one block for each turn, in which the counter is a `const`.
// Of an `if` with a constant condition it keeps only the branch that is taken: inside such loops, where
// the other branch may not compile, and wherever it is written `@fold if`.
// Given has the constants that the harness declares.
func Unroll(s Source, given formula.Scope) (Source, error) {
	if !strings.Contains(s.Code, "@unroll") && !strings.Contains(s.Code, "@fold") {
		return s, nil
	}
	tokens := Scan(s.Code)
	u := unroller{in: s}
	u.statements(tokens, parse(tokens).scope(given).inner(), place{})
	return u.out.source(), u.err
}

type unroller struct {
	in    Source
	out   writer
	turns int
	err   error
}

// place is what surrounds a statement.
type place struct {
	unrolled bool
	// These say that the keyword would belong to an unrolled loop, which has nowhere to jump to.
	noBreak, noContinue bool
}

func (u *unroller) fail(at Token, format string, args ...any) {
	if u.err == nil {
		u.err = u.in.origin(at.Line).errorf(format, args...)
	}
}

func (u *unroller) write(at Token, text string) { u.out.write(text, u.in.origin(at.Line)) }

func (u *unroller) copy(tokens cursor) {
	for _, t := range tokens {
		u.write(t, t.Text)
	}
}

// statements rewrites the contents of a block, and notes in s the names that they declare.
func (u *unroller) statements(c cursor, s *scope, p place) {
	for len(c) > 0 && u.err == nil {
		switch t := c[0]; {
		case t.blank():
			u.copy(c[:1])
			c = c[1:]
		case c.accept("@", "unroll"):
			u.loop(t, &c, s, p)
		case c.accept("@", "fold", "if"):
			u.branches(t, &c, s, p, true)
		case p.unrolled && c.accept("if"):
			u.branches(t, &c, s, p, false)
		case t.Text == "break" && p.noBreak, t.Text == "continue" && p.noContinue:
			u.fail(t, "an unrolled loop cannot %s; put the rest of its body in an if", t.Text)
		default:
			u.plain(&c, s, p)
		}
	}
}

// plain copies one token, or all of a statement that opens a block.
func (u *unroller) plain(c *cursor, s *scope, p place) {
	switch t := (*c)[0]; t.Text {
	case "fn", "for", "while", "loop", "switch", "{":
		header, inner := c.until("{"), s.inner()
		u.copy(header)
		declareHeader(header, inner)
		if t.Text != "{" {
			p.noBreak, p.noContinue = false, p.noContinue && t.Text == "switch"
		}
		u.block(c, inner, p)
	default:
		u.write(c.take(), t.Text)
		if t.Text != "const" && t.Text != "let" && t.Text != "var" {
			return
		}
		ahead, v := *c, value{}
		name, _ := ahead.variable()
		if t.Text == "const" {
			v = s.initial(ahead.until(";"))
		}
		s.names[name] = v
	}
}

// declareHeader notes a function's parameters, or the counter of a loop.
func declareHeader(c cursor, s *scope) {
	for previous := ""; !c.done(); {
		t := c.take()
		if previous == "var" || previous == "let" || c.peek().Text == ":" {
			s.names[t.Text] = value{}
		}
		previous = t.Text
	}
}

// block rewrites the block in braces that c is at.
func (u *unroller) block(c *cursor, s *scope, p place) {
	open := c.take()
	if open.Text == "" {
		return // the compiler will say what is missing
	}
	u.write(open, open.Text)
	u.statements(c.until("}"), s, p)
	if end := c.take(); end.Text != "" {
		u.write(end, end.Text)
	}
}

// branches rewrites an if, from its condition on, with all its else branches.
func (u *unroller) branches(at Token, c *cursor, s *scope, p place, mustFold bool) {
	lead, settled := "", false
	for conditional := true; ; conditional = c.accept("if") {
		condition, holds := c.until("{"), truth(true)
		if conditional {
			holds = evaluate(condition, s.lookup)
		}
		switch {
		case settled || holds.isFalse():
			c.take()
			c.through("}")
		case holds.isTrue():
			u.write(at, lead)
			u.block(c, s.inner(), p)
			settled = true
		case mustFold:
			u.fail(at, "@fold needs a constant condition, but %s is not one", condition)
		default:
			u.write(at, lead+"if")
			u.copy(condition)
			u.block(c, s.inner(), p)
			lead = " else "
		}
		if !c.accept("else") {
			return
		}
	}
}

// loop writes out a for statement.
func (u *unroller) loop(at Token, c *cursor, outer *scope, p place) {
	if !c.accept("for", "(", "var") {
		u.fail(at, "@unroll must be followed by a loop such as for (var i = 0u; i < n; i++)")
		return
	}
	counter := c.take().Text
	start, condition, update := c.through(";"), c.through(";"), c.through(")")
	c.through("{")
	body := c.through("}")

	s := outer.inner()
	v := outer.initial(start)
	v = v.as(max(v.typ, i32))
	for first := true; u.err == nil; first = false {
		s.names[counter] = v
		switch goesOn := evaluate(condition, s.lookup); {
		case !v.isInteger() || !goesOn.isScalar():
			u.fail(at, "@unroll needs an integer counter with constant bounds, but cannot work out %s %s; %s; %s", counter, start, condition, update)
			return
		case goesOn.isFalse():
			return
		}
		if u.turns++; u.turns > maxTurns || u.out.code.Len() > MaxBytes {
			u.fail(at, "the unrolled loops pass the limit of %d turns or %d MiB", maxTurns, MaxBytes>>20)
		}
		if !first {
			u.write(at, "\n")
		}
		u.write(at, fmt.Sprintf("{ const %s = %d%s;", counter, int64(v.number), map[valueType]string{i32: "i", u32: "u"}[v.typ]))
		p.unrolled, p.noBreak, p.noContinue = true, true, true
		u.statements(body, s.inner(), p)
		u.write(at, "}")
		v = advance(counter, update, s).as(v.typ)
	}
}

// advance gives the counter's value after an update such as i++, i /= 2 or i = i + 4.
func advance(counter string, update cursor, s *scope) value {
	if !update.accept(counter) {
		return value{}
	}
	switch operator := update.take().Text; operator {
	case "++", "--":
		return binary(operator[:1], s.lookup(counter), value{typ: abstractInt, number: 1})
	case "=":
		return evaluate(update, s.lookup)
	default:
		return binary(strings.TrimSuffix(operator, "="), s.lookup(counter), evaluate(update, s.lookup))
	}
}
