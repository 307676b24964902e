package jsondoc

import (
	"bytes"
	"fmt"
	"regexp"
)

var nonFinite = regexp.MustCompile(`^-?(NaN|Infinity)\b`)

// scan holds a file to its limits before the recursive parser sees it, and
// gives the offset at which one is passed. On the way it mends what the parser
// would refuse between tokens: the no-break spaces with which web pages indent,
// comments that start with #, and the bare NaN and Infinity that Python writes.
func scan(data []byte) (mended []byte, offset int, err error) {
	skipTo := func(i int, end string) int {
		if n := bytes.Index(data[i:], []byte(end)); n >= 0 {
			return i + n + len(end) - 1
		}
		return len(data)
	}
	depth, values, copied := 0, 0, 0
	for i := 0; i < len(data)-1; i++ {
		switch c, next := data[i], data[i+1]; {
		case c == '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case c == '/' && next == '/':
			i = skipTo(i, "\n")
		case c == '/' && next == '*':
			i = skipTo(i+2, "*/")
		case c == '#':
			for ; i < len(data) && data[i] != '\n'; i++ {
				data[i] = ' '
			}
		case c == 0xc2 && next == 0xa0:
			data[i], data[i+1] = ' ', ' '
		case c == 'N' && next == 'a', c == 'I' && next == 'n', c == '-' && next == 'I':
			if word := nonFinite.Find(data[i:min(i+16, len(data))]); word != nil {
				mended = fmt.Appendf(mended, "%s%q", data[copied:i], word)
				copied = i + len(word)
				i = copied - 1
			}
		case c == '{' || c == '[':
			values++
			depth++
			if depth > MaxDepth {
				return nil, i, fmt.Errorf("brackets nest deeper than the limit of %d", MaxDepth)
			}
		case c == '}' || c == ']':
			depth--
		case c == ',':
			values++
			if values > MaxValues {
				return nil, i, fmt.Errorf("the file has more than the limit of %d values; large tensors belong in data files", MaxValues)
			}
		}
	}
	if mended == nil {
		return data, 0, nil
	}
	return append(mended, data[copied:]...), 0, nil
}
