// Package formula evaluates the expressions of case files and manifests.
//
// The language is a small part of Python's. expr-lang parses it once the
// constructs that differ are rewritten. The tree is evaluated here, since
// Python's truth values and remainders differ from that library's, and since
// the work must be bounded.
package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// MaxLength is the longest expression, in bytes.
const MaxLength = 4096

// The middle of a < b < c is evaluated twice, so each such level doubles the cost.
const maxChains = 4

// Expr is a parsed expression.
type Expr struct {
	Source string
	root   ast.Node
}

// Parse reads an expression.
func Parse(source string) (*Expr, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("the expression has %d bytes; the limit is %d", len(source), MaxLength)
	}
	r := rewriter{tokens: token.FindAllString(source, -1)}
	if len(r.tokens) == 0 {
		return nil, errors.New("the expression is empty")
	}
	if slices.ContainsFunc(r.tokens, func(t string) bool { return t == "//" || t == "/*" }) {
		// The parser would take the rest for a comment.
		return nil, errors.New("there is no // or /* operator; for whole division write floor(a / b)")
	}
	rewritten := r.conditional()
	if r.err == nil && len(r.tokens) > 0 {
		r.err = fmt.Errorf("unexpected %q", r.tokens[0])
	}
	if r.err != nil {
		return nil, r.err
	}
	tree, err := parser.Parse(rewritten)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, errors.New(strings.Replace(syntax.Message, "unexpected token EOF", "the expression ends too early", 1))
	} else if err != nil {
		return nil, err
	}
	return &Expr{Source: source, root: tree.Node}, nil
}

var token = regexp.MustCompile(`"[^"]*"|'[^']*'|(?:\d+\.?\d*|\.\d+)[eE][-+]?\d+|[\w.]+|[<>=!]=|\*\*|&&|\|\||//|/\*|\S`)

var looserThanNot = []string{"and", "or", "&&", "||", "?", ":"}

// rewriter turns `x if c else y` into `c ? x : y`, and brackets the operand of
// `not`, which binds more loosely in Python.
type rewriter struct {
	tokens []string
	chains int // how deep comparisons such as a < b < c nest in what was last read
	err    error
}

func (r *rewriter) accept(t string) bool {
	if len(r.tokens) == 0 || r.tokens[0] != t {
		return false
	}
	r.tokens = r.tokens[1:]
	return true
}

func (r *rewriter) conditional() string {
	value := r.until()
	if !r.accept("if") {
		return value
	}
	condition := r.until()
	if !r.accept("else") {
		r.err = errors.New(`"if" has no "else"`)
	}
	return "((" + condition + ") ? (" + value + ") : (" + r.conditional() + "))"
}

// until copies tokens up to the end of the operand, or to one of the extra stops.
func (r *rewriter) until(stops ...string) string {
	var out []string
	beside, comparisons, equalities, chained := r.chains, 0, 0, false
	r.chains = 0
	for len(r.tokens) > 0 {
		t := r.tokens[0]
		if t == "if" || t == "else" || t == "," || t == ")" || t == "]" || slices.Contains(stops, t) {
			break
		}
		r.tokens = r.tokens[1:]
		switch {
		case t == "(":
			t += r.list(")")
		case t == "[":
			t += r.list("]")
		case t == "not" && r.accept("in"):
			t = "not in"
		case t == "not":
			t = "not (" + r.until(looserThanNot...) + ")"
		case t == "True" || t == "False":
			t = strings.ToLower(t)
		case slices.Contains(looserThanNot, t):
			comparisons, equalities = 0, 0
		case t == "==" || t == "!=":
			equalities++
		case t[0] == '<' || t[0] == '>':
			comparisons++
			chained = chained || comparisons > 1
		}
		if equalities > 0 && equalities+comparisons > 1 {
			// The parser would compare with the first comparison's truth, where Python chains them.
			r.err = errors.New(`== and != cannot be chained with another comparison; join them with "and"`)
		}
		out = append(out, t)
	}
	if chained {
		r.chains++
	}
	r.chains = max(r.chains, beside)
	if r.chains > maxChains {
		r.err = fmt.Errorf("chained comparisons nest deeper than the limit of %d", maxChains)
	}
	return strings.Join(out, " ")
}

func (r *rewriter) list(closer string) string {
	items := []string{r.conditional()}
	for r.accept(",") {
		items = append(items, r.conditional())
	}
	if !r.accept(closer) && r.err == nil {
		r.err = fmt.Errorf("%q is missing", closer)
	}
	return strings.Join(items, ", ") + closer
}
