package wgsl

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// cursor walks through tokens, and looks past spaces and comments.
type cursor []syntax.Token

// peek gives the next token that means something. At the end its text is empty.
func (c cursor) peek() syntax.Token { return c.take() }

func (c *cursor) take() syntax.Token {
	i := slices.IndexFunc(*c, func(t syntax.Token) bool { return !t.IsBlank() })
	if i < 0 {
		*c = (*c)[len(*c):]
		return syntax.Token{}
	}
	t := (*c)[i]
	*c = (*c)[i+1:]
	return t
}

func (c cursor) done() bool { return c.peek().Text == "" }

// accept takes the next tokens if they have these texts.
func (c *cursor) accept(texts ...string) bool {
	ahead := *c
	for _, text := range texts {
		if ahead.take().Text != text {
			return false
		}
	}
	*c = ahead
	return true
}

// until takes the tokens before the first stop outside any brackets, or all if there is none. It leaves the stop.
func (c *cursor) until(stops ...string) cursor {
	end, depth := 0, 0
	for ; end < len(*c); end++ {
		t := (*c)[end]
		if t.Kind != syntax.Symbol {
			continue
		}
		if depth == 0 && slices.Contains(stops, t.Text) {
			break
		}
		switch t.Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
	taken := (*c)[:end]
	*c = (*c)[end:]
	return taken
}

// through is like until, but passes the stop.
func (c *cursor) through(stops ...string) cursor {
	taken := c.until(stops...)
	c.take()
	return taken
}

// declaredName is the name that follows "var", "let" or "const", after any address space.
func (c cursor) declaredName() string {
	if c.accept("<") {
		for c.peek().Kind == syntax.Name || c.peek().Text == "," {
			c.take()
		}
		c.accept(">")
	}
	return c.take().Text
}

func (c cursor) String() string {
	var text strings.Builder
	for _, t := range c {
		text.WriteString(t.Text)
	}
	return strings.TrimSpace(text.String())
}
