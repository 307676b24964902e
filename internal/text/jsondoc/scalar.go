package jsondoc

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

func unquote(literal hujson.Literal) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// Text reads a string.
func (n Node) Text() string {
	if !n.expect('"', "text") {
		return ""
	}
	return unquote(n.value.Value.(hujson.Literal))
}

// Texts reads a list of strings.
func (n Node) Texts() []string {
	return lists.Map(n.Items(), Node.Text)
}

// Choice reads one of the given words, in any case, and returns it as listed.
func (n Node) Choice(what string, choices ...string) string {
	word := n.Text()
	for _, choice := range choices {
		if spell.Fold(word) == spell.Fold(choice) {
			return choice
		}
	}
	if n.IsText() {
		n.Errorf("unknown %s %q%s", what, word, spell.Hint(word, choices))
	}
	return ""
}

// Bool reads true or false.
func (n Node) Bool() bool {
	if n.Present() && n.kind() != 't' && n.kind() != 'f' {
		n.mismatch("true or false")
	}
	return n.kind() == 't'
}

// Digits gives a number as it is written, quoted or not, so that a 64-bit
// integer or "NaN" arrives whole. True and false are 1 and 0.
func (n Node) Digits() string {
	switch n.kind() {
	case '0':
		return string(n.value.Value.(hujson.Literal))
	case '"':
		return strings.TrimSpace(n.Text())
	case 't':
		return "1"
	case 'f':
		return "0"
	}
	return ""
}

// Float reads a finite number, or gives the default if there is none.
func (n Node) Float(otherwise float64) float64 {
	if !n.Present() {
		return otherwise
	}
	f, err := strconv.ParseFloat(n.Digits(), 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		n.mismatch("a finite number")
		return otherwise
	}
	return f
}

// Int reads a whole number, which may be written as 2048.0, or gives the default.
func (n Node) Int(otherwise int) int {
	i, err := formula.Num(n.Float(float64(otherwise))).Int()
	if err != nil {
		n.mismatch("a whole number")
		return otherwise
	}
	return i
}

// Ints reads a list of whole numbers.
func (n Node) Ints() []int {
	return lists.Map(n.Items(), func(item Node) int { return item.Required().Int(0) })
}

// Version checks a file's format number against the newest that can be read.
// A file that gives none is of format 1.
func (n Node) Version(newest int) {
	if v := n.Int(1); v < 1 || v > newest {
		n.Errorf("format %d is unknown; this wgslbench reads up to format %d", v, newest)
	}
}

// DType reads the name of an element type.
func (n Node) DType() tensor.DType { return n.DTypeNamed(n.Text()) }

// DTypeNamed is DType for a name that was worked out from the node's text.
func (n Node) DTypeNamed(name string) tensor.DType {
	t, ok := tensor.ParseDType(name)
	if !ok && n.IsText() {
		names := lists.Map(tensor.DTypes(), tensor.DType.String)
		n.Errorf("unknown type %q%s", name, spell.Hint(name, names))
	}
	return t
}

// Value reads any JSON value for use in expressions.
func (n Node) Value() formula.Value {
	switch n.kind() {
	case '0':
		return formula.Num(n.Float(0))
	case '"':
		return formula.Str(n.Text())
	case 't', 'f':
		return formula.Bool(n.Bool())
	case '[':
		return formula.ListOf(n.Items(), Node.Value)
	case '{':
		return formula.Nested(n.Scope())
	}
	return formula.Value{}
}

// Scope reads an object's fields for use in expressions.
func (n Node) Scope() formula.Scope {
	scope := formula.Scope{}
	for _, m := range n.Members() {
		if m.Present() {
			scope[m.Name] = m.Value()
		}
	}
	return scope
}

// Expr reads an expression, given as text or as a plain value. It is nil if absent or faulty.
func (n Node) Expr() *formula.Expr {
	if !n.Present() {
		return nil
	}
	source := n.Value().String()
	if n.IsText() {
		source = n.Text()
	}
	e, err := formula.Parse(source)
	if err != nil {
		n.Errorf("bad expression %.80q: %v", source, err)
	}
	return e
}
