package wgsl

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl/scalar"
	"example.com/wgslbench/internal/wgsl/syntax"
	"example.com/wgslbench/internal/wgsl/types"
)

// The limits hold for all the loops of a shader together.
const (
	maxTurns  = 1 << 16
	maxBlocks = 256 // within one another
	// maxEffort counts each token that is passed over, in dropped branches too. One that is worked out counts as evaluationEffort.
	maxEffort        = 1 << 26
	evaluationEffort = 16
)

// Unroll writes out each `@unroll for` as one block for each turn, in which the counter is a `const`.
// Of an `if` with a constant condition it keeps only the branch that is taken: inside such loops, where
// the other branch may not compile, and wherever it is written `@fold if`.
// Given has the constants that the harness declares.
func Unroll(s Source, given formula.Scope) (Source, error) {
	if !strings.Contains(s.Code, "@unroll") && !strings.Contains(s.Code, "@fold") {
		return s, nil
	}
	checker := types.NewChecker(syntax.ParseHeaders(s.Code), types.Config{
		Given: func(name string) *types.Expr { return fromFormula(given[name]) },
		Loose: true,
	})
	u := unroller{in: s}
	u.statements(syntax.Scan(s.Code), checker.Scope(), place{})
	return u.out.source(), u.err
}

type unroller struct {
	in     Source
	out    writer
	turns  int
	effort int
	err    error
}

// place is what surrounds a statement.
type place struct {
	depth    int
	unrolled bool
	// These say that the keyword would belong to an unrolled loop, which has nowhere to jump to.
	noBreak, noContinue bool
}

func (u *unroller) fail(at syntax.Token, format string, args ...any) {
	if u.err == nil {
		u.err = u.in.origin(at.Line).errorf(format, args...)
	}
}

func (u *unroller) spend(at syntax.Token, effort int) {
	u.effort += effort
	if u.effort > maxEffort {
		u.fail(at, "the unrolled loops pass over more than the limit of %d million tokens", maxEffort>>20)
	}
}

// inside is the place one block further in.
func (u *unroller) inside(at syntax.Token, p place) place {
	p.depth++
	if p.depth > maxBlocks {
		u.fail(at, "blocks nest deeper than %d", maxBlocks)
	}
	return p
}

func (u *unroller) write(at syntax.Token, text string) { u.out.write(text, u.in.origin(at.Line)) }

func (u *unroller) copy(tokens cursor) {
	for _, t := range tokens {
		u.write(t, t.Text)
	}
}

// statements rewrites the contents of a block, and notes in s the names that they declare.
func (u *unroller) statements(c cursor, s *types.Scope, p place) {
	for len(c) > 0 && u.err == nil {
		switch t := c[0]; {
		case t.IsBlank():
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
func (u *unroller) plain(c *cursor, s *types.Scope, p place) {
	switch t := (*c)[0]; t.Text {
	case "fn", "for", "while", "loop", "switch", "{":
		header, inner := c.until("{"), s.Inner()
		u.copy(header)
		declareHeader(header, inner)
		if t.Text != "{" {
			p.noBreak, p.noContinue = false, p.noContinue && t.Text == "switch"
		}
		u.block(c, inner, p)
	default:
		ahead := *c
		u.write(c.take(), t.Text)
		switch {
		case p.depth == 0: // the checker knows these, in any order
		case t.Text == "const":
			declaration := ahead.until(";")
			u.spend(t, evaluationEffort*len(declaration))
			s.Define(c.declaredName(), initial(declaration, s))
		case t.Text == "let" || t.Text == "var":
			s.Define(c.declaredName(), nil)
		}
	}
}

// declareHeader notes a function's parameters, or the counter of a loop.
func declareHeader(c cursor, s *types.Scope) {
	for previous := ""; !c.done(); {
		t := c.take()
		if previous == "var" || previous == "let" || c.peek().Text == ":" {
			s.Define(t.Text, nil)
		}
		previous = t.Text
	}
}

// block rewrites the block in braces that c is at.
func (u *unroller) block(c *cursor, s *types.Scope, p place) {
	open := c.take()
	if open.Text == "" {
		return // the compiler will say what is missing
	}
	u.write(open, open.Text)
	contents := c.until("}")
	u.spend(open, len(contents))
	u.statements(contents, s, u.inside(open, p))
	if end := c.take(); end.Text != "" {
		u.write(end, end.Text)
	}
}

// branches rewrites an if, from its condition on, with all its else branches.
func (u *unroller) branches(at syntax.Token, c *cursor, s *types.Scope, p place, mustFold bool) {
	lead, settled := "", false
	for conditional := true; ; conditional = c.accept("if") {
		condition, taken, known := c.until("{"), true, true
		if conditional && !settled && u.err == nil {
			u.spend(at, evaluationEffort*len(condition))
			taken, known = holds(condition, s)
		}
		switch {
		case settled || known && !taken:
			c.take()
			c.through("}")
		case known:
			u.write(at, lead)
			u.block(c, s.Inner(), p)
			settled = true
		case mustFold:
			u.fail(at, "@fold needs a constant condition, but %s is not one", condition)
		default:
			u.write(at, lead+"if")
			u.copy(condition)
			u.block(c, s.Inner(), p)
			lead = " else "
		}
		if !c.accept("else") {
			return
		}
	}
}

// loop writes out a for statement.
func (u *unroller) loop(at syntax.Token, c *cursor, outer *types.Scope, p place) {
	if !c.accept("for", "(") || c.peek().Text != "var" {
		u.fail(at, "@unroll must be followed by a loop such as for (var i = 0u; i < n; i++)")
		return
	}
	start, condition, update := c.through(";"), c.through(";"), c.through(")")
	c.through("{")
	body := c.through("}")

	s := outer.Inner()
	v := initial(start, outer)
	start.accept("var")
	counter := start.declaredName()
	p = u.inside(at, p)
	for first := true; u.err == nil; first = false {
		s.Define(counter, v)
		u.spend(at, len(body)+evaluationEffort*(len(start)+len(condition)+len(update)))
		switch goesOn, known := holds(condition, s); {
		case v == nil || !v.IsInteger() || !known:
			u.fail(at, "@unroll needs an integer counter with constant bounds, but cannot work out %s; %s; %s", start, condition, update)
			return
		case !goesOn:
			return
		}
		u.turns++
		if u.turns > maxTurns || u.out.code.Len() > MaxBytes {
			u.fail(at, "the unrolled loops pass the limit of %d turns or %d MiB", maxTurns, MaxBytes>>20)
		}
		if !first {
			u.write(at, "\n")
		}
		u.write(at, fmt.Sprintf("{ const %s = %d%s;", counter, int64(v.Float()), map[scalar.Kind]string{scalar.I32: "i", scalar.U32: "u"}[v.Type.Kind]))
		p.unrolled, p.noBreak, p.noContinue = true, true, true
		u.statements(body, s.Inner(), p)
		u.write(at, "}")
		v = advance(counter, v.Type.Kind, update, s)
	}
}
