// Package wgsl reads and rewrites the text of shaders: it follows macros, unrolls loops, and lists what a shader
// declares. It passes over what it cannot understand, and leaves judging that to a compiler.
//
// The packages below it are such a compiler, in three stages: syntax parses, types checks, and interp runs.
package wgsl

import (
	"strings"

	"example.com/wgslbench/internal/wgsl/syntax"
)

// Mentions is the set of names in code, outside its comments.
func Mentions(code string) map[string]bool {
	names := map[string]bool{}
	for t := range syntax.Words(code) {
		if t.Kind == syntax.Name {
			names[t.Text] = true
		}
	}
	return names
}

// Substitute replaces whole names, outside comments. A replacement is not searched again.
func Substitute(code string, replacements map[string]string) string {
	var out strings.Builder
	for _, t := range syntax.Scan(code) {
		if with, ok := replacements[t.Text]; ok && t.Kind == syntax.Name {
			t.Text = with
		}
		out.WriteString(t.Text)
	}
	return out.String()
}
