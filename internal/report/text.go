package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Width is the most columns that a terminal report takes.
const Width = 100

// Text writes the table for a terminal.
func Text(w io.Writer, f *result.File, colour bool) error {
	t := &table{file: f, colour: colour, ratios: peerRatios(f), variants: compare.Variants(f), variantWidth: len("variant")}
	for i := range f.Results {
		t.variantWidth = max(t.variantWidth, min(utf8.RuneCountInString(f.Results[i].Variant), 20))
	}
	t.header()
	op := ""
	for _, e := range f.Entries() {
		if e.Op != op {
			op = e.Op
			t.heading(op)
		}
		if e.Peer {
			t.peerRow(e)
		} else {
			t.entry(e)
		}
	}
	if !f.Settings.Timed {
		t.coverage()
	}
	t.peerMeans()
	t.WriteString("\n")
	for _, violation := range f.Violations {
		t.wrapped("", "not met: "+violation)
	}
	t.WriteString(Summary(f) + "\n")
	_, err := io.WriteString(w, t.String())
	return err
}

type table struct {
	strings.Builder
	file         *result.File
	colour       bool
	ratios       map[*result.Entry]float64
	variants     map[*result.Entry]compare.Change
	variantWidth int
}

const verdictWidth = 6

// underRow is the indent of the lines under a row.
var underRow = strings.Repeat(" ", verdictWidth+2)

func (t *table) header() {
	f := t.file
	t.wrapped("", Adapter(&f.Environment))
	if f.Environment.Software && f.Settings.Timed {
		t.wrapped("", softwareCaveat)
	}
	if f.Settings.Timed && f.Environment.Timer.Kind != "" {
		t.wrapped("", fmt.Sprintf("%s cache, %s timer; ceilings:", f.Settings.Cache, f.Environment.Timer.Kind))
	}
	if f.Settings.Timed && f.Ceilings != (result.Ceilings{}) {
		t.wrapped("", CeilingsLine(f.Ceilings))
	}
	for _, warning := range f.Warnings() {
		t.wrapped("", "warning: "+warning)
	}
}

func (t *table) heading(op string) {
	t.WriteString("\n")
	if t.file.Settings.Timed {
		t.row("", op, "variant", timeColumns("time", "spread", "rate", "limit", "error"))
	} else {
		t.row("", op, "variant", checkColumns("worst error"))
	}
}

func timeColumns(time, spread, rate, share, size string) string {
	return fmt.Sprintf(" %8s %6s %14s %5s %6s", time, spread, rate, share, size)
}

func checkColumns(worst string) string { return fmt.Sprintf(" %15s", worst) }

func (t *table) entry(e *result.Entry) {
	columns := timeColumns("", "", "", "", "")
	switch {
	case e.Timed():
		rate, share := rateAndShare(e, t.file.Ceilings)
		columns = timeColumns(Duration(e.MedianUs), Spread(e), rate, share, MeasuredError(e))
	case !t.file.Settings.Timed && e.Check != nil:
		columns = checkColumns(fmt.Sprintf("%.0f%% of bound", 100*e.Check.WorstShare))
	case !t.file.Settings.Timed:
		columns = checkColumns("")
	}
	t.row(e.Status, e.Case, e.Variant, columns)

	t.wrapped(underRow, e.Reason)
	if e.KnownFailure != "" {
		t.wrapped(underRow, "known failure: "+e.KnownFailure)
	}
	elements := furtherElements(e)
	for _, element := range elements[:min(len(elements), 3)] {
		t.wrapped(underRow, element)
	}
	if r, ok := t.variants[e]; ok {
		t.wrapped(underRow, "against the default: "+AgainstDefault(r))
	}
	t.wrapped(underRow, ModelSummary(e))
	for _, line := range modelLines(e) {
		t.WriteString(underRow + line + "\n")
	}
	for _, caveat := range otherCaveats(e) {
		t.wrapped(underRow, caveat)
	}
	for _, note := range e.Notes {
		t.wrapped(underRow, "note: "+note)
	}
}

// row never cuts a name short, so that it can be pasted as a filter: a long one has a line to itself.
func (t *table) row(status result.Status, name, variant, columns string) {
	name, variant = Name(name), Name(variant)
	nameWidth := Width - verdictWidth - 1 - max(t.variantWidth, utf8.RuneCountInString(variant)) - utf8.RuneCountInString(columns)
	lineWidth := nameWidth + verdictWidth // where no verdict comes first
	if status == "" {
		nameWidth = lineWidth
	} else {
		t.WriteString(t.verdict(status))
	}
	if utf8.RuneCountInString(name) > nameWidth {
		t.WriteString(strings.Join(split(name, Width-verdictWidth), "\n"+strings.Repeat(" ", verdictWidth)) + "\n")
		name, nameWidth = "", lineWidth
	}
	line := fmt.Sprintf("%-*s %-*s%s", nameWidth, name, t.variantWidth, variant, columns)
	t.WriteString(strings.TrimRight(line, " ") + "\n")
}

func (t *table) verdict(status result.Status) string {
	word, code := string(status), "33"
	switch status {
	case result.Pass:
		code = "32"
	case result.Fail, result.Error:
		word, code = strings.ToUpper(word), "1;31"
	}
	padding := strings.Repeat(" ", max(verdictWidth-len(word), 1))
	if t.colour {
		return "\x1b[" + code + "m" + word + "\x1b[0m" + padding
	}
	return word + padding
}

// coverage says how many cases each variant ran, so that one that ran none stands out.
func (t *table) coverage() {
	heading := "\nCases that each variant ran\n"
	for _, entries := range lists.GroupBy(t.file.Entries(), func(e *result.Entry) string { return e.Op }) {
		var variants []string
		ran := map[string]int{}
		for _, e := range entries {
			for _, v := range t.file.Definitions[e.ID()].Variants { // a model lists none
				variants = append(variants, v.Variant)
			}
			if e.Status == result.Pass || e.Status == result.Fail {
				ran[e.Variant]++
			}
		}
		if variants != nil {
			parts := lists.Map(lists.Distinct(variants), func(v string) string { return fmt.Sprintf("%s %d", v, ran[v]) })
			t.WriteString(heading + Wrap("  ", entries[0].Op+": "+strings.Join(parts, ", ")))
			heading = ""
		}
	}
}

func (t *table) wrapped(indent, text string) { t.WriteString(Wrap(indent, text)) }

// Wrap breaks printable text at spaces into indented lines that fit Width.
func Wrap(indent, text string) string {
	if indent == "" { // so that no name can start a line
		text = strings.ReplaceAll(text, "\n", " ")
	}
	var out strings.Builder
	room := Width - len(indent)
	for paragraph := range strings.Lines(Printable(text)) {
		line := ""
		for field := range strings.FieldsSeq(paragraph) {
			for _, word := range split(field, room) {
				if line != "" && utf8.RuneCountInString(line+word) > room {
					out.WriteString(indent + strings.TrimSpace(line) + "\n")
					line = ""
				}
				line += word + " "
			}
		}
		out.WriteString(indent + strings.TrimSpace(line) + "\n")
	}
	return out.String()
}

// split cuts a text into pieces of a width.
func split(text string, width int) []string {
	pieces := slices.Collect(slices.Chunk([]rune(text), width))
	return lists.Map(pieces, func(piece []rune) string { return string(piece) })
}
