package view

import (
	"cmp"
	"html/template"
	"io"
	"io/fs"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/web"
)

type document struct {
	Title    string
	Complete bool
	Style    template.CSS
	Device   Device
	Overview *Overview
	Scaling  []*plot.Figure
	Table    Table
}

// HTML writes a report that needs no other file and runs no script.
func HTML(w io.Writer, f *result.File) error {
	r := NewResults(f, nil)
	d := document{
		Title:    report.Printable(cmp.Or(f.Label, report.Adapter(&f.Environment))),
		Complete: f.Complete, Device: NewDevice(&f.Environment), Overview: r.Overview(), Table: r.Table(TableOptions{Static: true}),
	}
	sheets, _ := fs.Glob(web.Style, "site/*.css") // embedded files are always readable
	for _, name := range sheets {
		data, _ := web.Style.ReadFile(name)
		d.Style += template.CSS(data)
	}
	for _, family := range r.Families() {
		d.Scaling = append(d.Scaling, r.Scaling(family))
	}
	return NewRenderer().Render(w, "report", d)
}
