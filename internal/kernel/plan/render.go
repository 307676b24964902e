package plan

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/wgsl"
)

const (
	// maxPieces also stops a loop that writes nothing.
	maxPieces = 2 << 20
	// mark encloses "line file" in a template's output, at the start of each source line.
	mark = "\x00"
)

// renderer executes a shader's template, and the templates that it includes.
type renderer struct {
	variant *manifest.Variant
	data    map[string]any // text/template reads only native values
	depth   int
	pieces  int
}

// render executes a shader's template.
func render(v *manifest.Variant, shader string, scope formula.Scope) (wgsl.Source, error) {
	r := &renderer{variant: v, data: nativeScope(scope)}
	marked, err := r.include(shader)
	if err != nil {
		return wgsl.Source{}, errors.New(tidyTemplateError(err.Error()))
	}
	var code strings.Builder
	var origins []wgsl.Origin
	var at wgsl.Origin
	for line := range strings.Lines(marked) {
		var text strings.Builder
		origin := at
		for i, part := range strings.Split(line, mark) {
			if i%2 == 0 {
				text.WriteString(part)
				continue
			}
			number, file, _ := strings.Cut(part, " ")
			at.Line, _ = strconv.Atoi(number)
			if at.File = file; strings.TrimSpace(text.String()) == "" {
				origin = at
			}
		}
		code.WriteString(text.String())
		origins = append(origins, origin)
	}
	return wgsl.Source{Code: code.String(), Origins: origins}, nil
}

// Source reads a shader or an included file as text. It also gives the file's name for messages.
func Source(v *manifest.Variant, name string) (source, shown string, err error) {
	data, shown, err := v.ReadFile(name)
	return text(data), shown, err
}

func text(data []byte) string {
	return strings.NewReplacer("\ufeff", "", mark, " ").Replace(string(jsondoc.Decode(data)))
}

// include executes a file. Each argument, NAME=TEXT, then replaces a name throughout it.
func (r *renderer) include(name string, arguments ...string) (string, error) {
	if r.depth++; r.depth > wgsl.MaxIncludes {
		return "", fmt.Errorf("includes nest deeper than %d", wgsl.MaxIncludes)
	}
	defer func() { r.depth-- }()
	source, shown, err := Source(r.variant, name)
	if err != nil {
		return "", err
	}
	t, err := template.New(shown).Option("missingkey=error").Funcs(arithmetic).Funcs(template.FuncMap{"include": r.include}).Parse(source)
	if err != nil {
		return "", err
	}
	for _, defined := range t.Templates() {
		markLines(defined.Root, source, shown)
	}
	out := limitedBuilder{file: shown, pieces: &r.pieces}
	if err := t.Execute(&out, r.data); err != nil {
		return "", err
	}
	return substitute(out.String(), arguments)
}

func substitute(marked string, arguments []string) (string, error) {
	if len(arguments) == 0 {
		return marked, nil
	}
	replacements := map[string]string{}
	for _, argument := range arguments {
		name, with, ok := strings.Cut(argument, "=")
		if name = strings.TrimSpace(name); !ok || !wgsl.Mentions(name)[name] {
			return "", fmt.Errorf("the argument %q is not of the form NAME=TEXT", argument)
		}
		replacements[name] = strings.TrimSpace(with)
	}
	parts := strings.Split(marked, mark)
	for i := 0; i < len(parts); i += 2 {
		parts[i] = wgsl.Substitute(parts[i], replacements)
	}
	return strings.Join(parts, mark), nil
}

var arithmetic = template.FuncMap{
	"add": func(a, b int) int { return a + b },
	"sub": func(a, b int) int { return a - b },
	"mul": func(a, b int) int { return a * b },
	"div": func(a, b int) int { return a / b },
	"mod": func(a, b int) int { return a % b },
	"min": func(a, b int) int { return min(a, b) },
	"max": func(a, b int) int { return max(a, b) },
}

// markLines makes every piece of a template's text say where it stands in the source.
func markLines(list *parse.ListNode, source, file string) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch n := node.(type) {
		case *parse.TextNode:
			line := 1 + strings.Count(source[:n.Pos], "\n")
			var marked []byte
			for i, part := range strings.SplitAfter(string(n.Text), "\n") {
				marked = fmt.Appendf(marked, "%s%d %s%s%s", mark, line+i, file, mark, part)
			}
			n.Text = marked
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		}
		markLines(branch.List, source, file)
		markLines(branch.ElseList, source, file)
	}
	// So that every turn of a loop writes a piece, if only an empty one.
	list.Nodes = slices.Insert(list.Nodes, 0, parse.Node(&parse.TextNode{NodeType: parse.NodeText}))
}

var templateNoise = regexp.MustCompile(`template: |executing "[^"]*" `)

func tidyTemplateError(message string) string {
	return strings.ReplaceAll(templateNoise.ReplaceAllString(message, ""), "map has no entry for key", "unknown name")
}

// limitedBuilder stops a template whose loop runs away.
type limitedBuilder struct {
	strings.Builder
	file   string
	pieces *int // shared with the files that it includes
}

func (b *limitedBuilder) Write(p []byte) (int, error) {
	if b.Len() > wgsl.MaxBytes {
		return 0, fmt.Errorf("%s: the template writes more than the limit of %d MiB", b.file, wgsl.MaxBytes>>20)
	}
	if *b.pieces++; *b.pieces > maxPieces {
		return 0, fmt.Errorf("%s: the template's loops take more than the limit of %d steps", b.file, maxPieces)
	}
	return b.Builder.Write(p)
}

func nativeScope(scope formula.Scope) map[string]any {
	data := make(map[string]any, len(scope))
	for name, v := range scope {
		data[name] = native(v)
	}
	return data
}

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
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = native(item)
		}
		return items
	case formula.Record:
		return nativeScope(v.Fields)
	}
	return v.Str
}
