package app

import (
	"bytes"
	"io"
	"strings"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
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

// download takes a format's extension, or the name of a comparison's file.
func (a *App) download(what string) {
	var out bytes.Buffer
	var err error
	name := what
	switch what {
	case "comparison.md", "comparison.txt":
		write := report.ComparisonText
		if strings.HasSuffix(what, ".md") {
			write = report.ComparisonMarkdown
		}
		if c := a.compared(); c != nil {
			err = write(&out, c.Comparison)
		}
	default:
		for _, f := range formats {
			if f.Extension == what && a.shown != nil {
				name = strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(a.shown.Name, ".json"), " ", "-")) + "." + what
				err = f.write(&out, a.shown.File)
			}
		}
	}
	if err != nil {
		a.notify("bad", "The report could not be written.", err.Error())
	} else if out.Len() > 0 {
		a.host.Download("wgslbench-"+strings.TrimPrefix(name, "wgslbench-"), out.Bytes())
	}
}
