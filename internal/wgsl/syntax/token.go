package syntax

import (
	"iter"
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
	// The parser tells the angle brackets of a template list from the operators.
	templateOpen
	templateClose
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

// IsBlank reports whether the token is a space or a comment.
func (t Token) IsBlank() bool { return t.Kind == Space || t.Kind == Comment }

// Words gives the tokens that are not blank.
func Words(code string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for rest, line := code, 1; rest != ""; {
			kind, n := next(rest)
			if kind == Space || kind == Comment {
				line += strings.Count(rest[:n], "\n")
			} else if !yield(Token{kind, rest[:n], line}) {
				return
			}
			rest = rest[n:]
		}
	}
}

// TokenLength measures the token that code begins with. A block comment counts whole.
func TokenLength(code string) int {
	_, n := next(code)
	return n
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
			depth, i = depth-1, i+1
			if depth == 0 {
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
