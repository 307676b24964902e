package plan

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/wgsl"
)

// functions are what a template can call. Those of text/template that make text are replaced by ones with limits.
func (r *renderer) functions() template.FuncMap {
	return template.FuncMap{
		"include": r.include,

		"add": func(a, b int) int { return a + b },
		"sub": func(a, b int) int { return a - b },
		"mul": func(a, b int) int { return a * b },
		"div": func(a, b int) int { return a / b },
		"mod": func(a, b int) int { return a % b },
		"min": func(a, b int) int { return min(a, b) },
		"max": func(a, b int) int { return max(a, b) },

		"printf":   r.printf,
		"print":    r.limited(fmt.Sprint),
		"println":  r.limited(fmt.Sprintln),
		"html":     r.limited(template.HTMLEscaper),
		"js":       r.limited(template.JSEscaper),
		"urlquery": r.limited(template.URLQueryEscaper),
	}
}

var errLongText = fmt.Errorf("the text would be longer than the limit of %d MiB", wgsl.MaxBytes>>20)

func (r *renderer) limited(format func(...any) string) func(...any) (string, error) {
	return func(arguments ...any) (string, error) {
		if printedSize(arguments, wgsl.MaxBytes) > wgsl.MaxBytes {
			return "", errLongText
		}
		text := format(arguments...)
		return text, r.budget.spendText(len(text))
	}
}

// unbounded finds a verb that can make long text of a short argument.
var unbounded = regexp.MustCompile(`%[-+# 0-9.\[\]]*(\*|[1-9]\d\d)`)

func (r *renderer) printf(format string, arguments ...any) (string, error) {
	if unbounded.MatchString(strings.ReplaceAll(format, "%%", "")) {
		return "", errors.New("a width or a precision must be a number below 100")
	}
	uses := 1 + strings.Count(format, "[") // as in %[1]s
	if printedSize(arguments, wgsl.MaxBytes) > (wgsl.MaxBytes-len(format))/uses {
		return "", errLongText
	}
	text := fmt.Sprintf(format, arguments...)
	return text, r.budget.spendText(len(text))
}

// printedSize is about how long a value is as text. It stops counting soon after the limit.
func printedSize(value any, limit int) int {
	size := 16
	switch v := value.(type) {
	case string:
		size += len(v)
	case map[string]any:
		size += printedSize(slices.Collect(maps.Values(v)), limit)
	case []any:
		for i := 0; i < len(v) && size <= limit; i++ {
			size += printedSize(v[i], limit-size)
		}
	}
	return size
}

// native gives a value as text/template can read it.
func native(v formula.Value) any {
	switch v.Kind {
	case formula.Number:
		if v.Num == math.Trunc(v.Num) && math.Abs(v.Num) < 1<<62 {
			return int(v.Num)
		}
		return v.Num
	case formula.Boolean:
		return v.Truth()
	case formula.List:
		return lists.Map(v.Items, native)
	case formula.Record:
		fields := make(map[string]any, len(v.Fields))
		for name, field := range v.Fields {
			fields[name] = native(field)
		}
		return fields
	}
	return v.Str
}
