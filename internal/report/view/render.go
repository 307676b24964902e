// Package view turns results into what the page and the HTML report show, and
// renders it. Markup comes from html/template, or is escaped by it, so text from a file stays text.
package view

import (
	"html/template"
	"io"
	"strings"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/web"
)

// Renderer executes the templates in web/templates. They are slow in
// WebAssembly, so it remembers the parts that its last rendering used.
type Renderer struct {
	templates  *template.Template
	last, next map[part]template.HTML
}

// part is a template with its data, which must be comparable and must not change.
type part struct {
	name string
	data any
}

// NewRenderer makes a renderer, for one goroutine at a time. Advice makes printable the messages that may name a flag of the command.
func NewRenderer(advice func(string) string) *Renderer {
	r := &Renderer{next: map[part]template.HTML{}}
	functions := template.FuncMap{"memo": r.memo, "count": report.Count, "text": report.Printable, "advice": advice}
	r.templates = template.Must(template.New("").Funcs(functions).ParseFS(web.Templates, "templates/*.html"))
	return r
}

// Render executes the named template.
func (r *Renderer) Render(w io.Writer, name string, data any) error {
	r.last, r.next = r.next, map[part]template.HTML{}
	return r.templates.ExecuteTemplate(w, name, data)
}

func (r *Renderer) memo(name string, data any) (template.HTML, error) {
	key := part{name, data}
	html, ok := r.last[key]
	if !ok {
		var out strings.Builder
		if err := r.templates.ExecuteTemplate(&out, name, data); err != nil {
			return "", err
		}
		html = template.HTML(out.String()) // escaped by the template that wrote it
	}
	r.next[key] = html
	return html, nil
}
