// Package wgsl reads and rewrites the text of shaders. It understands enough to fill
// a shader's slots, unroll its loops and preprocess it; judging the shader is left to the browser.
package wgsl

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token. Keywords are names.
const (
	Space Kind = iota
	Comment
	Name
	Number
	Symbol
)

// Token is a piece of a shader. It never goes on past the end of a line.
type Token struct {
	Kind Kind
	Text string
	Line int // from 1
}

// Scan splits any text into tokens, which joined give the text back.
func Scan(code string) []Token {
	tokens, line := make([]Token, 0, len(code)*2/3), 1
	for code != "" {
		kind, n := next(code)
		if kind != Space && kind != Comment {
			tokens, code = append(tokens, Token{kind, code[:n], line}), code[n:]
			continue
		}
		for piece := range strings.Lines(code[:n]) {
			tokens = append(tokens, Token{kind, piece, line})
			if strings.HasSuffix(piece, "\n") {
				line++
			}
		}
		code = code[n:]
	}
	return tokens
}

// longSymbols has the longest first.
var longSymbols = strings.Fields("<<= >>= << >> <= >= == != && || ++ -- -> += -= *= /= %= &= |= ^=")

// next measures the token that code begins with.
func next(code string) (Kind, int) {
	first, size := utf8.DecodeRuneInString(code)
	switch {
	case unicode.IsSpace(first):
		return Space, span(code, unicode.IsSpace)
	case strings.HasPrefix(code, "//"):
		return Comment, span(code, func(r rune) bool { return r != '\n' })
	case strings.HasPrefix(code, "/*"):
		return Comment, blockComment(code)
	case isDigit(code[0]) || len(code) > 1 && first == '.' && isDigit(code[1]):
		return Number, number(code)
	case inName(first):
		return Name, span(code, inName)
	}
	if len(code) > 1 && strings.IndexByte("<>=&|+-", code[1]) >= 0 { // as in every long symbol
		for _, symbol := range longSymbols {
			if strings.HasPrefix(code, symbol) {
				return Symbol, len(symbol)
			}
		}
	}
	return Symbol, size
}

func span(code string, inside func(rune) bool) int {
	return len(code) - len(strings.TrimLeftFunc(code, inside))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// blockComment counts depth, since WGSL's block comments nest.
func blockComment(code string) int {
	for i, depth := 0, 0; i+1 < len(code); i++ {
		switch code[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(code)
}

func number(code string) int {
	exponents := "eE"
	if isHex(code) {
		exponents = "pP"
	}
	for i := 1; i < len(code); i++ {
		c := rune(code[i])
		sign := (c == '+' || c == '-') && strings.ContainsRune(exponents, rune(code[i-1]))
		if !sign && c != '.' && (c >= utf8.RuneSelf || !inName(c)) {
			return i
		}
	}
	return len(code)
}

func isHex(literal string) bool {
	return strings.HasPrefix(literal, "0x") || strings.HasPrefix(literal, "0X")
}

// Mentions is the set of names in code, outside its comments.
func Mentions(code string) map[string]bool {
	names := map[string]bool{}
	for code != "" {
		kind, n := next(code)
		if kind == Name {
			names[code[:n]] = true
		}
		code = code[n:]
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
