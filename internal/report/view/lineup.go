package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Lineup is sides next to each other: a verdict on each against the base, and a table of cases by sides.
type Lineup struct {
	Source   *compare.Lineup
	Verdicts []SideVerdict
	Warnings []string
	Headings []SideHeading
	// Overall has the geometric means of all cases.
	Overall *LineGroup
	// Lines are grouped by operator. What regressed comes first.
	Lines []*Line
	// Notable counts the lines in which something changed.
	Notable int
	// Ratios is nil unless there are exactly two sides.
	Ratios *plot.Figure

	groups map[string]*LineGroup
	trends map[string]*plot.Figure
}

// SideVerdict sums up one side against the base.
type SideVerdict struct {
	// Word is the verdict, and Class its style.
	Word, Class        string
	New, Base, Summary string
	Differences        []compare.Difference
	Recordings         []report.Section
}

// SideHeading names a column.
type SideHeading struct {
	Number      int
	Name, Place string
}

// LineGroup has an operator's geometric mean on each side, over the base.
type LineGroup struct {
	Op    string
	Means []string
}

// Line is a case on every side.
type Line struct {
	ID, Op, Case string
	// Variant is empty if the sides ran different ones.
	Variant string
	Cells   []LineCell
	// Reasons say why sides did not pass.
	Reasons []string

	source             *compare.Line
	notable, regressed bool
}

// LineCell is a case on one side. All is empty if the side lacks it.
type LineCell struct {
	// Time is the status where there is no time.
	Time, Status, Variant string
	// Change is the ratio or the verdict against the base, and Class its style.
	Change, Class, Tip string
	Fastest, Differs   bool
}

// NewLineup lays out a line-up.
func NewLineup(source *compare.Lineup) *Lineup {
	l := &Lineup{Source: source, groups: map[string]*LineGroup{}, trends: map[string]*plot.Figure{}}
	for i, side := range source.Sides {
		l.Headings = append(l.Headings, SideHeading{i + 1, report.Printable(side.Name), place(side)})
	}
	for i, c := range source.Comparisons {
		l.Verdicts = append(l.Verdicts, newSideVerdict(c))
		l.Warnings = lists.Distinct(l.Warnings, c.Warnings)
		for _, m := range c.Means {
			l.group(m.Op).Means[i+1] = times(m.Ratio)
		}
	}
	l.Overall = l.groups[""]
	l.Lines = regressedFirst(lists.Map(lists.Indices(len(source.Lines)), l.newLine))
	l.Notable = len(lists.Filter(l.Lines, func(line *Line) bool { return line.notable }))
	if len(source.Comparisons) == 1 {
		l.Ratios = l.ratios()
	}
	return l
}

func place(side compare.Side) string {
	env, runs := &side.Runs[0].Environment, ""
	if len(side.Runs) > 1 {
		runs = report.Count(len(side.Runs), "run")
	}
	return joined(env.Browser, env.Adapter, runs)
}

// newSideVerdict names both sides, since the verdict depends on which is the base.
func newSideVerdict(c *compare.Comparison) SideVerdict {
	v := SideVerdict{
		Word: "No regression", Class: "pass", New: report.Printable(c.New.Name), Base: report.Printable(c.Base.Name),
		Summary: report.ComparisonSummary(c), Differences: c.Differences, Recordings: report.RecordingSections(c),
	}
	if c.Regressed() {
		v.Word, v.Class = "Regression", "fail"
	} else if len(c.Rows) == 0 {
		v.Word, v.Class = "No case in common", ""
	}
	return v
}

func (l *Lineup) group(op string) *LineGroup {
	if l.groups[op] == nil {
		l.groups[op] = &LineGroup{Op: report.Printable(cmp.Or(op, "All cases")), Means: make([]string, len(l.Headings))}
	}
	return l.groups[op]
}

func (l *Lineup) newLine(index int) *Line {
	source := &l.Source.Lines[index]
	first := source.Entry()
	line := &Line{ID: "line-" + strconv.Itoa(index), Op: first.Op, Case: report.Printable(first.Case), source: source}
	mixed := slices.ContainsFunc(source.Cells, func(c *compare.Cell) bool { return c != nil && c.Entry.Variant != first.Variant })
	if !mixed {
		line.Variant = report.Printable(first.Variant)
	}
	fastest, outputs := source.Fastest(l.Source.Comparisons[0].Threshold), source.Outputs()
	for i, c := range source.Cells {
		var cell LineCell
		if c != nil {
			cell = newLineCell(c, source.Rows[i])
			cell.Fastest, cell.Differs = i == fastest, outputs[i] == compare.Different
			if mixed {
				cell.Variant = report.Printable(c.Entry.Variant)
			}
			if c.Entry.Status != result.Pass && c.Entry.Reason != "" {
				line.Reasons = append(line.Reasons, l.Headings[i].Name+": "+report.Printable(c.Entry.Reason))
			}
		}
		r := source.Rows[i]
		line.regressed = line.regressed || r != nil && r.Regressed()
		line.notable = line.notable || c == nil || cell.Differs || r != nil && (r.Regressed() || r.StatusChanged() || r.Verdict == compare.Faster)
		line.Cells = append(line.Cells, cell)
	}
	return line
}

// newLineCell takes a nil row if there is nothing to set the cell against.
func newLineCell(c *compare.Cell, r *compare.Row) LineCell {
	cell := LineCell{Time: report.CellTime(c)}
	if c.TimeUs == 0 {
		cell.Status = string(c.Entry.Status)
	}
	switch {
	case r == nil:
	case r.StoppedPassing():
		cell.Change, cell.Class = "stopped passing", "fail"
	case r.StatusChanged() && c.Entry.Status == result.Pass:
		cell.Change, cell.Class = "now passes", "pass"
	case r.Verdict != "":
		cell.Change, cell.Class = ratioWithVerdict(r.Ratio, r.Verdict), string(r.Verdict)
		cell.Tip = fmt.Sprintf("%s to %s times the base's time", report.Digits(r.Low), report.Digits(r.High))
		if r.Verdict == compare.Noisy {
			cell.Class, cell.Tip = "noisy", string(r.Verdict)+": "+cell.Tip
		}
	}
	return cell
}

// regressedFirst orders the operators, and the lines of each.
func regressedFirst(lines []*Line) []*Line {
	regressed := func(line *Line) bool { return line.regressed }
	groups := lists.GroupBy(lines, func(line *Line) string { return line.Op })
	groups = lists.Map(groups, func(group []*Line) []*Line { return firstThose(group, regressed) })
	return slices.Concat(firstThose(groups, func(group []*Line) bool { return group[0].regressed })...)
}

// LineupOptions say which lines to show.
type LineupOptions struct {
	// Notable keeps only the lines in which something changed.
	Notable bool
	// Limit is the most lines, and 0 for all.
	Limit int
	// Kept is the ID of a line that shows whatever the other options say.
	Kept string
}

// LineupTable is the lines that show.
type LineupTable struct {
	*Lineup
	Rows []LineupRow
	More int
}

// LineupRow is a line, after the heading of its operator if it is the first of that.
type LineupRow struct {
	Group *LineGroup
	Line  *Line
	Kept  bool
}

// Table selects among the lines.
func (l *Lineup) Table(o LineupOptions) LineupTable {
	t, op := LineupTable{Lineup: l}, ""
	for _, line := range l.Lines {
		row := LineupRow{Line: line, Kept: line.ID == o.Kept}
		switch {
		case row.Kept:
		case o.Notable && !line.notable:
			continue
		case o.Limit > 0 && len(t.Rows) >= o.Limit:
			t.More++
			continue
		}
		if line.Op != op {
			op, row.Group = line.Op, l.group(line.Op)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Name is the line's case and variant. It stays the same when the sides change.
func (l *Line) Name() string {
	return strings.TrimSpace(report.Printable(l.Op) + "/" + l.Case + " " + l.Variant)
}

// Timed reports whether any side has a time.
func (l *Line) Timed() bool {
	return slices.ContainsFunc(l.source.Cells, func(c *compare.Cell) bool { return c != nil && c.TimeUs > 0 })
}
