package jsondoc

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Clean undoes what editors, shells and web pages do to a JSON file. Every
// line keeps its number, so that messages point into the file as it was saved.
func Clean(data []byte) []byte {
	data = Decode(data)
	if start := bytes.TrimSpace(data); len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		return append(data, '\n') // a comment on the last line needs its end
	}
	lines := bytes.Split(data, []byte("\n"))
	keepFenced(lines)
	stripBars(lines)
	return append(bytes.Join(lines, []byte("\n")), '\n')
}

// Decode gives a text file as UTF-8 with plain line ends. It is UTF-8 already, unless a byte order mark says otherwise.
func Decode(data []byte) []byte {
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // it replaces what it cannot decode
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
}

// keepFenced blanks all but the inside of Markdown code fences.
func keepFenced(lines [][]byte) {
	isFence := func(line []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(line), []byte("```")) }
	inside, first := false, -1
	for i, line := range lines {
		if isFence(line) {
			inside, lines[i] = !inside, nil
			if first < 0 {
				first = i
				clear(lines[:first])
			}
		} else if first >= 0 && !inside {
			lines[i] = nil
		}
	}
}

// stripBars unwraps lines copied from a one-column table, if every line is one.
func stripBars(lines [][]byte) {
	bar := []byte("|")
	for _, line := range lines {
		line = bytes.TrimSpace(line)
		if len(line) > 0 && !bytes.HasPrefix(line, bar) {
			return
		}
	}
	for i, line := range lines {
		lines[i] = bytes.TrimSuffix(bytes.TrimPrefix(bytes.TrimSpace(line), bar), bar)
		if len(bytes.Trim(lines[i], " :-")) == 0 { // the rule under a table's header
			lines[i] = nil
		}
	}
}
