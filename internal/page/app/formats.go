package app

import (
	"io"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// format is a report that can be downloaded.
type format[Subject any] struct {
	Name, Extension string
	write           func(io.Writer, Subject) error
}

var runFormats = []format[*result.File]{
	{"JSON", "json", func(w io.Writer, f *result.File) error { return f.Write(w) }},
	{"HTML", "html", view.HTML},
	{"Markdown", "md", report.Markdown},
	{"JUnit", "xml", report.JUnit},
	{"benchstat", "txt", report.Benchmarks},
}

var lineupFormats = []format[*compare.Lineup]{
	{"HTML", "html", view.LineupHTML},
	{"Markdown", "md", func(w io.Writer, l *compare.Lineup) error { return report.JobSummary(w, nil, l.Comparisons) }},
	{"Text", "txt", lineupText},
}

// downloadAs adds the extension to the name, and passes over one that no format has.
func downloadAs[Subject any](s *shell, name, extension string, formats []format[Subject], subject Subject) {
	if f, ok := lists.Find(formats, func(f format[Subject]) bool { return f.Extension == extension }); ok {
		s.download(name+"."+extension, func(w io.Writer) error { return f.write(w, subject) })
	}
}

// lineupText writes each side's comparison with the base, one after another.
func lineupText(w io.Writer, l *compare.Lineup) error {
	for _, c := range l.Comparisons {
		if err := report.ComparisonText(w, c); err != nil {
			return err
		}
		if _, err := io.WriteString(w, "\n"); err != nil {
			return err
		}
	}
	return nil
}
