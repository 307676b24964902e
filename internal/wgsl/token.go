// Package wgsl reads and rewrites the text of shaders: it follows macros, unrolls loops, and lists what a shader
// declares. It passes over what it cannot understand, and leaves judging that to a compiler.
//
// The packages below it are such a compiler, in three stages: syntax parses, types checks, and interp runs.
package wgsl

import (
	"strings"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// Token is a piece of a shader.
type Token = syntax.Token

// The kinds of token.
const (
	Space   = syntax.Space
	Comment = syntax.Comment
	Name    = syntax.Name
	Number  = syntax.Number
	Symbol  = syntax.Symbol
)

// Scan splits any text into tokens, which joined give the text back.
func Scan(code string) []Token { return syntax.Scan(code) }

// Mentions is the set of names in code, outside its comments.
func Mentions(code string) map[string]bool {
	names := map[string]bool{}
	for t := range syntax.Words(code) {
		if t.Kind == Name {
			names[t.Text] = true
		}
	}
	return names
}

// Substitute replaces whole names, outside comments. A replacement is not searched again.
func Substitute(code string, replacements map[string]string) string {
	var out strings.Builder
	for _, t := range Scan(code) {
		if with, ok := replacements[t.Text]; ok && t.Kind == Name {
			t.Text = with
		}
		out.WriteString(t.Text)
	}
	return out.String()
}
