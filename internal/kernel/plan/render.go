package plan

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/wgsl"
)

// maxCalls is how deep {{template}} may nest.
const maxCalls = 64

// renderer executes a shader's template, and the templates that it includes.
type renderer struct {
	*builder
	shader *shader
	data   map[string]any

	parsed map[*sourceFile]*parsedTemplate
	paths  []string // by the numbers in the marks
	// including has the files that are being executed, the shader's own first.
	including []string
	calls     int
}

// render executes a shader's template.
func (b *builder) render(s *shader, name string) (wgsl.Source, error) {
	r := &renderer{builder: b, shader: s, data: map[string]any{}, parsed: map[*sourceFile]*parsedTemplate{}}
	for name, value := range b.env.Scope {
		if !b.perTurn[name] {
			r.data[name] = native(value)
		}
	}
	file, err := b.sources.read(fileRequest{name: name})
	if err != nil {
		return wgsl.Source{}, err
	}
	s.path = file.Path
	marked, err := r.execute(file)
	if err != nil {
		return wgsl.Source{}, errors.New(tidyTemplateError(err.Error()))
	}
	return r.unmark(marked), nil
}

// include executes a file. Each argument, NAME=TEXT, then replaces a name throughout it.
func (r *renderer) include(name string, arguments ...string) (string, error) {
	if len(r.including) >= wgsl.MaxIncludes {
		return "", fmt.Errorf("includes nest deeper than %d", wgsl.MaxIncludes)
	}
	file, err := r.sources.readForTemplate(r.including[len(r.including)-1], name)
	if err != nil {
		return "", err
	}
	marked, err := r.execute(file)
	if err != nil {
		return "", err
	}
	if marked, err = substitute(marked, arguments); err != nil {
		return "", err
	}
	return marked, r.budget.spendText(len(marked))
}

func (r *renderer) execute(file *sourceFile) (marked string, err error) {
	t, known := r.parsed[file]
	if !known {
		if t, err = parseTemplate(file, len(r.paths), r.functions()); err != nil {
			return "", err
		}
		r.parsed[file], r.paths = t, append(r.paths, file.Path)
		r.reveal(t.words)
	}
	r.including = append(r.including, file.Path)
	defer func() { r.including = r.including[:len(r.including)-1] }()
	out := output{renderer: r}
	err = t.Execute(&out, r.data)
	return out.text.String(), err
}

// reveal gives a template those of a repeat's values that it names, so that its shader depends on no others.
func (r *renderer) reveal(words []string) {
	for _, name := range words {
		r.shader.mentions[name] = true
		if r.perTurn[name] {
			r.data[name] = native(r.env.Scope[name])
		}
	}
}

func substitute(marked string, arguments []string) (string, error) {
	if len(arguments) == 0 {
		return marked, nil
	}
	replacements := map[string]string{}
	for _, argument := range arguments {
		name, with, ok := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		if !ok || !wgsl.Mentions(name)[name] {
			return "", fmt.Errorf("the argument %.100q is not of the form NAME=TEXT", argument)
		}
		replacements[name] = strings.TrimSpace(with)
	}
	size := len(marked)
	for _, name := range word.FindAllString(marked, -1) {
		size += len(replacements[name])
	}
	if size > wgsl.MaxBytes {
		return "", errLongText
	}
	parts := strings.Split(marked, originMark)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = wgsl.Substitute(parts[i], replacements)
	}
	return strings.Join(parts, originMark), nil
}

// unmark takes the marks out of a template's output. A line comes from where its first word does.
func (r *renderer) unmark(marked string) wgsl.Source {
	var code strings.Builder
	origins := []wgsl.Origin{}
	at := wgsl.Origin{File: r.shader.path, Line: 1}
	for line := range strings.Lines(marked) {
		origin, blank := at, true
		for i, part := range strings.Split(line, originMark) {
			if i%2 == 0 {
				code.WriteString(part)
				blank = blank && strings.TrimSpace(part) == ""
				continue
			}
			at = r.origin(part)
			if blank {
				origin = at
			}
		}
		origins = append(origins, origin)
	}
	return wgsl.Source{Code: code.String(), Origins: origins}
}

func (r *renderer) origin(mark string) wgsl.Origin {
	lineText, fileText, _ := strings.Cut(mark, " ")
	line, _ := strconv.Atoi(lineText)
	file, _ := strconv.Atoi(fileText)
	return wgsl.Origin{File: r.paths[min(max(file, 0), len(r.paths)-1)], Line: line} // a template can write marks of its own
}

var templateNoise = regexp.MustCompile(`template: |executing "[^"]*" `)

func tidyTemplateError(message string) string {
	return strings.ReplaceAll(templateNoise.ReplaceAllString(message, ""), "map has no entry for key", "unknown name")
}

// output collects what one file's template writes, and stops one that runs away.
type output struct {
	*renderer
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	err := o.budget.spendTemplateStep()
	switch {
	case err != nil:
	case o.text.Len()+len(p) > wgsl.MaxBytes:
		err = fmt.Errorf("the template writes more than the limit of %d MiB", wgsl.MaxBytes>>20)
	case string(p) == callMark && o.calls >= maxCalls:
		err = fmt.Errorf("templates call each other deeper than the limit of %d", maxCalls)
	case string(p) == callMark:
		o.calls++
	case string(p) == returnMark:
		o.calls--
	default:
		o.text.Write(p)
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", o.including[len(o.including)-1], err)
	}
	return len(p), nil
}
