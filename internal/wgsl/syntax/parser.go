package syntax

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// maxDepth is how deep a tree may be. A chain such as a + b + c counts each operator.
const maxDepth = 1024

type parser struct {
	tokens []Token
	next   int
	depth  int
	// slip is the first mistake in a declaration that leaves its meaning clear, such as a reserved word for a name.
	slip error

	locals   []string // the names that the open blocks declare
	declared map[string]int
	uses     map[string]bool
}

func newParser(words iter.Seq[Token], capacity int) *parser {
	return &parser{tokens: findTemplates(words, capacity), declared: map[string]int{}}
}

// findTemplates tells which angle brackets hold a template list, by the rule of the specification,
// and splits a token such as >> where a list ends in it. An empty token follows the last.
func findTemplates(words iter.Seq[Token], capacity int) []Token {
	type candidate struct{ index, depth int }
	var open []candidate
	tokens, depth, line := make([]Token, 0, capacity+1), 0, 1
	dropInner := func() {
		for len(open) > 0 && open[len(open)-1].depth >= depth {
			open = open[:len(open)-1]
		}
	}
	for t := range words {
		line = t.Line
		if last := len(tokens) - 1; last >= 0 && tokens[last].Text == "--" && t.Text != ";" && t.Text != ")" { // as in a--b
			tokens[last].Text = "-"
			tokens = append(tokens, tokens[last])
		}
		for strings.HasPrefix(t.Text, ">") && len(open) > 0 && open[len(open)-1].depth == depth {
			tokens[open[len(open)-1].index].Kind = templateOpen
			tokens, open = append(tokens, Token{templateClose, ">", line}), open[:len(open)-1]
			t.Text = t.Text[1:]
		}
		switch t.Text {
		case "":
			continue
		case "<":
			if len(tokens) > 0 && tokens[len(tokens)-1].Kind == Name {
				open = append(open, candidate{len(tokens), depth})
			}
		case "(", "[":
			depth++
		case ")", "]":
			dropInner()
			depth = max(depth-1, 0)
		case "&&", "||":
			dropInner()
		case ";", "{", ":", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
			open, depth = open[:0], 0
		}
		tokens = append(tokens, t)
	}
	return append(tokens, Token{Line: line})
}

func (p *parser) peek() Token { return p.tokens[p.next] }
func (p *parser) at() At      { return At(p.peek().Line) }
func (p *parser) done() bool  { return p.next == len(p.tokens)-1 }

func (p *parser) take() Token {
	t := p.peek()
	if !p.done() {
		p.next++
	}
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().Text == text
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("'" + text + "'")
	}
}

func (p *parser) unexpected(wanted string) {
	if p.done() {
		Fail(p.peek().Line, "expected %s, but the text ends", wanted)
	}
	Fail(p.peek().Line, "expected %s, but found '%s'", wanted, p.peek().Text)
}

func (p *parser) note(line int, format string, args ...any) {
	if p.slip == nil {
		p.slip = &Error{line, fmt.Sprintf(format, args...)}
	}
}

func (p *parser) name() string {
	switch t := p.peek(); {
	case t.Kind != Name:
		p.unexpected("a name")
	case keywords[t.Text]:
		Fail(t.Line, "'%s' is a keyword, and cannot be a name", t.Text)
	case reserved[t.Text]:
		p.note(t.Line, "'%s' is a reserved word, and cannot be a name", t.Text)
	}
	return p.take().Text
}

// list reads items with commas between them, and perhaps after the last, and then the closing bracket.
func (p *parser) list(end string, item func()) {
	for !p.accept(end) {
		item()
		if !p.accept(",") {
			p.expect(end)
			return
		}
	}
}

func (p *parser) deeper() {
	p.depth++
	if p.depth > maxDepth {
		Fail(p.peek().Line, "expressions and statements nest deeper than %d", maxDepth)
	}
}

func (p *parser) declare(name string) {
	p.locals = append(p.locals, name)
	p.declared[name]++
}

// forget ends the scope of all but the first n local names.
func (p *parser) forget(n int) {
	for _, name := range p.locals[n:] {
		p.declared[name]--
	}
	p.locals = p.locals[:n]
}

// parseAll reads one thing from a piece of a shader.
func parseAll[T any](tokens []Token, read func(*parser) T) (node T, err error) {
	defer Catch(&err)
	p := newParser(slices.Values(slices.DeleteFunc(slices.Clone(tokens), Token.IsBlank)), len(tokens))
	whole := read(p)
	if !p.done() {
		p.unexpected("the end")
	}
	return whole, nil
}

// ParseExpr reads an expression. Operators that need brackets in WGSL have C's precedence here.
func ParseExpr(tokens []Token) (Expr, error) { return parseAll(tokens, (*parser).expression) }

// ParseSimple reads a declaration, an assignment or a call, without its semicolon.
func ParseSimple(tokens []Token) (Stmt, error) { return parseAll(tokens, (*parser).simple) }

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var keywords = wordSet(`alias break case const const_assert continue continuing default diagnostic discard else
	enable false fn for if let loop override requires return struct switch true var while _`)

var reserved = wordSet(`NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become cast
	catch class co_await co_return co_yield coherent column_major common compile compile_fragment concept const_cast consteval
	constexpr constinit crate debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends
	extern external fallthrough filter final finally friend from fxgroup get goto groupshared highp impl implements import inline
	instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept
	noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset partition pass
	patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless register reinterpret_cast
	require resource restrict self set shared sizeof smooth snorm static static_assert static_cast std subroutine super target
	template this thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe unsized use using
	varying virtual volatile wgsl where with writeonly yield`)
