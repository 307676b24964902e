package wgsl

import (
	"fmt"
	"strings"
)

// MaxBytes is the most that a shader may grow to.
const MaxBytes = 4 << 20

// Origin is a line of a file that a person wrote.
type Origin struct {
	File string
	Line int
}

// Source is a shader with, for each of its lines, the line that it came from.
type Source struct {
	Code    string
	Origins []Origin
}

// File is a shader that is as it was written.
func File(name, code string) Source {
	origins := make([]Origin, strings.Count(code, "\n")+1)
	for i := range origins {
		origins[i] = Origin{name, i + 1}
	}
	return Source{code, origins}
}

func (s Source) origin(line int) Origin { return s.Origins[min(line, len(s.Origins))-1] }

func (o Origin) String() string { return fmt.Sprintf("%s:%d", o.File, o.Line) }

func (o Origin) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", o, fmt.Sprintf(format, args...))
}

// writer builds a Source. A line comes from where its first word does.
type writer struct {
	code    strings.Builder
	origins []Origin
	midLine bool
	hasWord bool
}

// write adds text that has a line break at most at its end.
func (w *writer) write(text string, from Origin) {
	if !w.midLine {
		w.origins, w.hasWord = append(w.origins, from), false
	}
	if !w.hasWord && strings.TrimSpace(text) != "" {
		w.origins[len(w.origins)-1], w.hasWord = from, true
	}
	w.code.WriteString(text)
	w.midLine = !strings.HasSuffix(text, "\n")
}

func (w *writer) endLine(from Origin) {
	if w.midLine {
		w.write("\n", from)
	}
}

func (w *writer) source() Source { return Source{w.code.String(), w.origins} }
