package app

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// format is a report of one run.
type format struct {
	Name, Extension string
	write           func(io.Writer, *result.File) error
}

var formats = []format{
	{"JSON", "json", func(w io.Writer, f *result.File) error { return f.Write(w) }},
	{"HTML", "html", view.HTML},
	{"Markdown", "md", report.Markdown},
	{"JUnit", "xml", report.JUnit},
	{"benchstat", "txt", report.Benchmarks},
}

// lineupFormat is a report of a comparison.
type lineupFormat struct {
	Name, Extension string
	write           func(io.Writer, *compare.Lineup) error
}

var lineupFormats = []lineupFormat{
	{"HTML", "html", view.LineupHTML},
	{"Markdown", "md", sideBySide(report.ComparisonMarkdown)},
	{"Text", "txt", sideBySide(report.ComparisonText)},
}

// sideBySide writes each side's comparison with the base, one after another.
func sideBySide(write func(io.Writer, *compare.Comparison) error) func(io.Writer, *compare.Lineup) error {
	return func(w io.Writer, l *compare.Lineup) error {
		for _, c := range l.Comparisons {
			if err := write(w, c); err != nil {
				return err
			}
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		return nil
	}
}

var notInFileNames = regexp.MustCompile(`(\.json|[^\pL\pN._])+`)

func (a *App) download(extension string) {
	for _, f := range formats {
		if r := a.shown(); f.Extension == extension && r != nil {
			name := strings.Trim(notInFileNames.ReplaceAllString(strings.ToLower(r.Name), "-"), "-")
			a.saveAs("wgslbench-"+strings.TrimPrefix(name, "wgslbench-")+"."+extension, func(w io.Writer) error { return f.write(w, r.File) })
		}
	}
}

func (a *App) downloadLineup(extension string) {
	for _, f := range lineupFormats {
		if f.Extension == extension && a.lineup() != nil {
			a.saveAs("wgslbench-comparison."+extension, func(w io.Writer) error { return f.write(w, a.compared.source) })
		}
	}
}

func (a *App) saveAs(name string, write func(io.Writer) error) {
	var out bytes.Buffer
	if err := write(&out); err != nil {
		a.notify("bad", name+" could not be written.", err.Error())
	} else {
		a.host.Download(name, out.Bytes())
	}
}
