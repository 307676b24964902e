package view

import (
	"html/template"
	"slices"
	"strings"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/wgsl/syntax"
)

// Code is WGSL or JSON.
type Code string

// Lines gives the code in colours, as an element for each line. It writes the markup itself, since a template takes too long.
func (c Code) Lines() template.HTML {
	var out strings.Builder
	out.WriteString("<span>")
	var state colouring
	for _, t := range syntax.Scan(strings.ReplaceAll(strings.TrimRight(string(c), "\n"), "\r", "")) {
		text, ends := strings.CutSuffix(t.Text, "\n")
		if class := state.class(t); class != "" {
			out.WriteString("<i class=" + class + ">" + escape(text) + "</i>")
		} else {
			out.WriteString(escape(text))
		}
		if ends {
			out.WriteString("</span><span>")
			state.quoted = false
		}
	}
	return template.HTML(out.String() + "</span>") // every piece of the code went through escape
}

func escape(text string) string {
	parts := strings.Split(text, "\t") // a tab stays
	for i, part := range parts {
		parts[i] = template.HTMLEscapeString(report.Printable(part))
	}
	return strings.Join(parts, "\t")
}

// The classes of tokens, which are short because a report has many.
const (
	commentClass   = "c"
	keywordClass   = "k"
	attributeClass = "a"
	numberClass    = "n"
	stringClass    = "s"
	typeClass      = "t"
	actionClass    = "m"
)

var (
	keywords = strings.Fields(`alias break case const const_assert continue continuing default else enable false fn for if let loop
		null override requires return struct switch true var while`)
	typeNames = strings.Fields("array atomic bool f16 f32 i32 ptr u32")
)

// colouring is what the tokens so far say of the next. A string is JSON's, and an action is a template's.
type colouring struct {
	quoted, inAction bool
	previous         string
}

func (c *colouring) class(t syntax.Token) string {
	previous := c.previous
	c.previous = t.Text
	switch {
	case t.Text == `"` && previous != `\`:
		c.quoted = !c.quoted
		return stringClass
	case c.quoted:
		return stringClass
	case t.Text == "{" && previous == "{":
		c.inAction = true
	case t.Text == "}":
		c.inAction = false
	case t.Kind == syntax.Space:
	case c.inAction:
		return actionClass
	case t.Kind == syntax.Comment:
		return commentClass
	case t.Text == "@" || t.Text == "#" || previous == "@" || previous == "#":
		return attributeClass
	case t.Kind == syntax.Number:
		return numberClass
	case slices.Contains(keywords, t.Text):
		return keywordClass
	case slices.Contains(typeNames, t.Text) || isVectorOrMatrix(t.Text):
		return typeClass
	}
	return ""
}

func isVectorOrMatrix(name string) bool {
	return len(name) >= 4 && (name[:3] == "vec" || name[:3] == "mat") && '2' <= name[3] && name[3] <= '4'
}
