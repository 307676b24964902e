package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// Limits on a template's file.
const (
	maxActionBytes = 64 << 10
	maxNesting     = 256
)

// Control characters that no shader has, with which a template's text tells the renderer about itself.
const (
	// originMark encloses "line file" at the start of each source line. The file is a number.
	originMark = "\x00"
	// hiddenBrace stands for a "{" in a comment while the template is parsed.
	hiddenBrace = "\x01"
	// callMark and returnMark surround each {{template}}.
	callMark   = "\x02"
	returnMark = "\x03"
)

var withoutMarks = strings.NewReplacer(originMark, " ", hiddenBrace, " ", callMark, " ", returnMark, " ")

// parsedTemplate is a file that is ready to be executed.
type parsedTemplate struct {
	*template.Template
	// words has every name in its actions.
	words []string
}

var word = regexp.MustCompile(`\w+`)

// parseTemplate parses a file, which the marks in its text will call by the number.
func parseTemplate(file *sourceFile, number int, functions template.FuncMap) (*parsedTemplate, error) {
	text := withoutMarks.Replace(file.text)
	source, actions := hideComments(text)
	if len(actions) > maxActionBytes {
		return nil, fmt.Errorf("%s: the template's actions have more than the limit of %d KiB", file.Path, maxActionBytes>>10)
	}
	t, err := template.New(file.Path).Option("missingkey=error").Funcs(functions).Parse(source)
	if err != nil && strings.Contains(source, hiddenBrace+hiddenBrace) {
		return nil, fmt.Errorf("%w (note that an action in a WGSL comment is only text)", err)
	}
	if err != nil {
		return nil, err
	}
	m := marker{file: number}
	for offset := range len(source) {
		if source[offset] == '\n' {
			m.newlines = append(m.newlines, offset)
		}
	}
	for _, defined := range t.Templates() {
		if !m.mark(defined.Root, 0) {
			return nil, fmt.Errorf("%s: the template's actions nest deeper than the limit of %d", file.Path, maxNesting)
		}
	}
	return &parsedTemplate{t, lists.SortedSet(word.FindAllString(actions, -1))}, nil
}

// hideComments keeps the braces in WGSL's comments from opening actions. It also gives
// the text of the real ones, and stops early if that is over the limit.
func hideComments(source string) (hidden, actions string) {
	var all, inActions strings.Builder
	for source != "" && inActions.Len() <= maxActionBytes {
		length := 1 + indexOrEnd(source[1:], strings.IndexAny(source[1:], "{/"))
		piece := source[:length]
		switch {
		case strings.HasPrefix(source, "{{"):
			piece = source[:actionLength(source)]
			inActions.WriteString(piece)
		case strings.HasPrefix(source, "//"), strings.HasPrefix(source, "/*"):
			piece = strings.ReplaceAll(source[:syntax.TokenLength(source)], "{", hiddenBrace)
		}
		all.WriteString(piece)
		source = source[len(piece):]
	}
	return all.String(), inActions.String()
}

func indexOrEnd(text string, index int) int {
	if index < 0 {
		return len(text)
	}
	return index
}

// actionLength reaches to the first "}}" outside quotes and the template's own comment.
// Without one it takes all the rest, which the parser will refuse.
func actionLength(source string) int {
	i := len("{{")
	if strings.HasPrefix(source, "{{/*") || strings.HasPrefix(source, "{{- /*") {
		i = indexOrEnd(source, strings.Index(source, "*/"))
	}
	for i < len(source) {
		switch {
		case strings.HasPrefix(source[i:], "}}"):
			return i + len("}}")
		case strings.IndexByte("\"'`", source[i]) >= 0:
			quoted, err := strconv.QuotedPrefix(source[i:])
			if err != nil {
				return len(source)
			}
			i += len(quoted)
		default:
			i++
		}
	}
	return len(source)
}

// marker puts the marks into a parsed template.
type marker struct {
	file     int
	newlines []int // offsets
}

// mark reports false if the list nests too deep.
func (m marker) mark(list *parse.ListNode, depth int) bool {
	if list == nil || depth > maxNesting {
		return list == nil
	}
	// With an empty text first, every turn of a loop writes something, and so is counted.
	nodes := []parse.Node{textNode("")}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch n := node.(type) {
		case *parse.TextNode:
			n.Text = m.markLines(n)
		case *parse.TemplateNode:
			nodes, node = append(nodes, textNode(callMark), n), textNode(returnMark)
		case *parse.IfNode:
			branch = n.BranchNode
		case *parse.RangeNode:
			branch = n.BranchNode
		case *parse.WithNode:
			branch = n.BranchNode
		}
		if !m.mark(branch.List, depth+1) || !m.mark(branch.ElseList, depth+1) {
			return false
		}
		nodes = append(nodes, node)
	}
	list.Nodes = nodes
	return true
}

func (m marker) markLines(n *parse.TextNode) (marked []byte) {
	line, _ := slices.BinarySearch(m.newlines, int(n.Pos))
	for part := range strings.SplitAfterSeq(strings.ReplaceAll(string(n.Text), hiddenBrace, "{"), "\n") {
		line++
		marked = fmt.Appendf(marked, "%s%d %d%s%s", originMark, line, m.file, originMark, part)
	}
	return marked
}

func textNode(text string) parse.Node {
	return &parse.TextNode{NodeType: parse.NodeText, Text: []byte(text)}
}
