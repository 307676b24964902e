package view

import (
	"cmp"
	"html/template"
	"io"
	"io/fs"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/web"
)

// The limits that keep a report on 10,000 entries under 20 MB.
const (
	// reportBytes is what the rows and their details may take together. A row alone is reckoned at rowBytes.
	reportBytes, rowBytes = 14 << 20, 700
	// leastDetailBytes is left for details however many rows there are.
	leastDetailBytes = 2 << 20
	// fewRows is as many as a report may have for its models to start unfolded.
	fewRows      = 2
	mostFamilies = 36
)

// head is what every document starts with.
type head struct {
	Title string
	Style template.CSS
}

func newHead(title string) head {
	h := head{Title: report.Printable(title)}
	sheets, _ := fs.Glob(web.Style, "site/*.css") // embedded files are always readable
	for _, name := range sheets {
		data, _ := web.Style.ReadFile(name)
		h.Style += template.CSS(data)
	}
	return h
}

type document struct {
	head
	Complete bool
	Device   Device
	Overview *Overview
	Scaling  []*plot.Figure
	Table    Table
	// LeftOut says what there was no room for.
	LeftOut string
}

// HTML writes a report that needs no other file and runs no script.
func HTML(w io.Writer, f *result.File) error {
	r, renderer := NewResults(f), NewRenderer(report.Printable)
	d := document{
		head:     newHead(cmp.Or(f.Label, report.Adapter(&f.Environment))),
		Complete: f.Complete, Device: NewDevice(&f.Environment), Overview: r.Overview(), Table: r.Table(TableOptions{Static: true}),
	}
	bare, err := r.addDetails(renderer, d.Table.Rows)
	if err != nil {
		return err
	}
	var leftOut []string
	if bare > 0 {
		leftOut = append(leftOut, "the details of "+report.Count(bare, "row"))
	}
	families := r.Families()
	if len(families) > mostFamilies {
		families, leftOut = families[:mostFamilies], append(leftOut, report.Count(len(families)-mostFamilies, "plot"))
	}
	d.Scaling = lists.Map(families, func(f *Family) *plot.Figure { return f.Scaling() })
	d.LeftOut = strings.Join(leftOut, " and ")
	return renderer.Render(w, "report", d)
}

// addDetails gives rows their details while there is room, first those without a clean pass. It counts the rest.
func (r *Results) addDetails(renderer *Renderer, rows []Row) (bare int, err error) {
	room := max(reportBytes-lists.Sum(rows, func(row Row) int { return rowBytes + len(row.Entry.Reason) }), leastDetailBytes)
	for i, row := range firstThose(lists.Pointers(rows), func(row *Row) bool { return troubled(row.Entry) }) {
		if room <= 0 {
			return len(rows) - i, nil
		}
		e := row.Entry
		row.Detail, row.Cells.Folds, row.Cells.Open = r.detail(e), true, e.Failure != nil || e.Model != nil && len(rows) <= fewRows
		html, err := renderer.memo("detail", row.Detail)
		if err != nil {
			return 0, err
		}
		room -= len(html)
	}
	return 0, nil
}

// LineupHTML writes a line-up as the page shows it, in a file that needs no other and runs no script.
func LineupHTML(w io.Writer, source *compare.Lineup) error {
	l := NewLineup(source)
	return NewRenderer(report.Printable).Render(w, "lineup-report", struct {
		head
		Table LineupTable
		Trend *plot.Figure
	}{newHead(report.Count(len(source.Sides), "side") + ", with " + source.Sides[0].Name + " as the base"), l.Table(LineupOptions{}), l.Trend("")})
}
