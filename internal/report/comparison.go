package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// ComparisonText writes a comparison for a terminal.
func ComparisonText(w io.Writer, c *compare.Comparison) error {
	var out strings.Builder
	out.WriteString(Wrap("", "base: "+sideLine(c.Base)) + Wrap("", "new: "+sideLine(c.New)))
	for _, warning := range c.Warnings {
		out.WriteString(Wrap("", "warning: "+warning))
	}
	line := func(name string, cells ...string) {
		columns := fmt.Sprintf(" %8s %8s %6s %13s  %-17s %s", cells[0], cells[1], cells[2], cells[3], cells[4], cells[5])
		const room = Width - 67
		name = Name(name)
		if utf8.RuneCountInString(name) > room { // a name is never cut short
			out.WriteString(strings.Join(split(name, Width), "\n") + "\n")
			name = ""
		}
		out.WriteString(strings.TrimRight(fmt.Sprintf("%-*s%s", room, name, columns), " ") + "\n")
	}
	op := ""
	for _, r := range lists.Pointers(c.Rows) {
		if r.Base.Entry.Op != op {
			op = r.Base.Entry.Op
			out.WriteString("\n")
			line(op, "base", "new", "ratio", "interval", "verdict", "outputs")
		}
		line("  "+r.Base.Entry.Case+" "+r.Variant(), comparisonCells(r)...)
	}
	var means []string
	for _, m := range c.Means {
		means = append(means, fmt.Sprintf("%s: %s (%s)", cmp.Or(m.Op, "all"), Digits(m.Ratio), Count(m.Cases, "case")))
	}
	differences := lists.Map(c.Differences, func(d compare.Difference) string { return d.What + ": " + d.Base + " → " + d.New })
	sections := append([]Section{{"Geometric means of new over base", means}}, comparisonSections(c)...)
	for _, s := range append(sections, Section{"What differs", differences}) {
		if len(s.Items) > 0 {
			out.WriteString("\n" + s.Heading + "\n")
		}
		for _, item := range s.Items {
			out.WriteString(strings.TrimPrefix(Wrap("    ", item), "  ")) // later lines hang
		}
	}
	_, err := io.WriteString(w, out.String()+"\n"+Wrap("", ComparisonSummary(c)))
	return err
}

func (m *markdown) comparison(c *compare.Comparison) {
	m.paragraph("## %s against %s", escape(c.New.Name), escape(c.Base.Name))
	m.paragraph("**%s**", ComparisonSummary(c))
	m.paragraph("- Base: %s\n- New: %s", escape(sideLine(c.Base)), escape(sideLine(c.New)))
	m.list("Warnings", c.Warnings)
	for _, s := range comparisonSections(c) {
		m.list(s.Heading, s.Items)
	}
	var rows, means, differences [][]string
	for _, r := range lists.Pointers(c.Rows) {
		cells := comparisonCells(r)
		if r.Regressed() {
			cells[4] = "**" + cells[4] + "**"
		}
		rows = append(rows, append([]string{escape(r.ID()), escape(r.Variant())}, cells...))
	}
	for _, mean := range c.Means {
		means = append(means, []string{escape(cmp.Or(mean.Op, "all")), Digits(mean.Ratio), strconv.Itoa(mean.Cases)})
	}
	for _, d := range c.Differences {
		differences = append(differences, []string{escape(d.What), escape(d.Base), escape(d.New)})
	}
	m.paragraph("### Cases")
	m.table(2, []string{"Case", "Variant", "Base", "New", "Ratio", "Interval", "Verdict", "Outputs"}, rows)
	m.table(1, []string{"Operator", "New over base, geometric mean", "Cases"}, means)
	m.table(3, []string{"What differs", "Base", "New"}, differences)
}

// ComparisonSummary counts a comparison's verdicts in one line.
func ComparisonSummary(c *compare.Comparison) string {
	var parts []string
	add := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	add(c.Count((*compare.Row).StoppedPassing), "stopped passing")
	for _, v := range []compare.Verdict{compare.Slower, compare.Faster, compare.Same, compare.Noisy} {
		add(c.Count(func(r *compare.Row) bool { return r.Verdict == v }), string(v))
	}
	add(c.Count(func(r *compare.Row) bool { return r.Verdict == "" && !r.StoppedPassing() }), "without a time")
	add(len(c.OnlyNew), "missing from the base")
	add(len(c.OnlyBase), "missing from the new side")
	line := cmp.Or(strings.Join(parts, ", "), "no cases")
	if n := c.Count(func(r *compare.Row) bool { return r.Outputs != "" }); n > 0 {
		line += fmt.Sprintf("; outputs bit-identical in %d of %d", c.Count(func(r *compare.Row) bool { return r.Outputs == compare.Identical }), n)
	}
	return line + fmt.Sprintf("; threshold %.4g%%", 100*c.Threshold)
}

// CellTime spells a side's time, or its status if it has none.
func CellTime(c *compare.Cell) string {
	if c.TimeUs > 0 {
		return Duration(c.TimeUs)
	}
	return string(c.Entry.Status)
}

// comparisonCells are the base's time, the new one, the ratio, its interval, the verdict and the outputs.
func comparisonCells(r *compare.Row) []string {
	cells := []string{CellTime(r.Base), CellTime(r.New), "", "", string(r.Verdict), string(r.Outputs)}
	if r.Verdict != "" {
		cells[2], cells[3] = Digits(r.Ratio), Digits(r.Low)+"–"+Digits(r.High)
	}
	if r.StoppedPassing() {
		cells[4] = "stopped passing"
	}
	return cells
}

// Section is a list under a heading.
type Section struct {
	Heading string
	Items   []string
}

func comparisonSections(c *compare.Comparison) []Section {
	var changed []string
	for _, r := range c.Rows {
		if r.StatusChanged() {
			line := fmt.Sprintf("%s %s: %s → %s", r.ID(), r.Variant(), r.Base.Entry.Status, r.New.Entry.Status)
			if reason := r.New.Entry.Reason; reason != "" {
				line += ": " + oneLine(reason)
			}
			changed = append(changed, line)
		}
	}
	names := func(cells []*compare.Cell) (lines []string) {
		for _, cell := range cells {
			line := entryName(cell.Entry)
			if cell.Entry.Status != result.Pass {
				line += " (" + string(cell.Entry.Status) + ")"
			}
			lines = append(lines, line)
		}
		return lines
	}
	sections := []Section{{"Verdicts that changed", changed}, {"Missing from the new side", names(c.OnlyBase)}, {"Missing from the base", names(c.OnlyNew)}}
	return append(sections, RecordingSections(c)...)
}

func sideLine(s compare.Side) string {
	line := s.Name + ", " + Adapter(&s.Runs[0].Environment)
	if len(s.Runs) > 1 {
		line += ", " + Count(len(s.Runs), "run")
	}
	return line
}
