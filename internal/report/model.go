package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/result"
)

// shownLosses is how many of a model's calls a report lists by the time that they lose.
const shownLosses = 5

// ModelSummary gives the figures of a model's step that its row lacks, or "" for any other entry.
func ModelSummary(e *result.Entry) string {
	m := e.Model
	if m == nil || m.Dispatches == 0 {
		return ""
	}
	var parts []string
	add := func(known bool, format string, args ...any) {
		if known {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	add(e.TokensPerSecond() > 0, "%s tokens/s", Digits(e.TokensPerSecond()))
	add(e.Timed() && e.FloorUs > 0 && !e.Peer, "floor %s", Duration(e.FloorUs))
	add(len(m.Nodes) > 0 && e.Op != recording.Op, "%s", Count(len(m.Nodes), "node"))
	parts = append(parts, Count(m.Dispatches, "dispatch"))
	add(m.GPUBytes > 0, "%s on the GPU", Bytes(float64(m.GPUBytes)))
	add(m.HostUs > 0, "%s to encode and submit", Duration(m.HostUs))
	return strings.Join(parts, ", ")
}

// modelTables are rows of cells, each table with its heading first: where a step's time goes, and which calls lose most of it.
func modelTables(e *result.Entry) (tables [][][]string) {
	if e.Model == nil || !e.Timed() || len(e.Model.Calls) == 0 {
		return nil
	}
	shares := [][]string{{"operator", "nodes", "time", "share"}}
	for _, s := range e.Model.ByOperator() {
		shares = append(shares, []string{s.Op, fmt.Sprint(s.Count), Duration(s.Us), fmt.Sprintf("%.0f%%", 100*s.Share)})
	}
	if e.Op == recording.Op { // its shaders have no floors
		shares[0][0], shares[0][1] = "shader", "dispatches"
		return [][][]string{shares}
	}
	losses := [][]string{{"furthest from their floors", "variant", "nodes", "each", "floor", "lost"}}
	calls := e.Model.ByLoss()
	for _, c := range calls[:min(len(calls), shownLosses)] {
		losses = append(losses, []string{CallName(&c), c.Variant, fmt.Sprint(c.Count), Duration(c.MedianUs), Duration(c.FloorUs), Duration(c.LostUs())})
	}
	return slices.DeleteFunc([][][]string{shares, losses}, func(rows [][]string) bool { return len(rows) == 1 })
}

// CallName tells one of a model's calls from the others, by the sizes of its first input and output.
func CallName(c *result.ModelCall) string {
	var shapes []string
	for _, tensors := range [][]casefile.Tensor{c.Case.Inputs, c.Case.Outputs} {
		if len(tensors) > 0 {
			sizes := lists.Filter(tensors[0].Shape, func(size int) bool { return size != 1 })
			shapes = append(shapes, cmp.Or(strings.Join(lists.Map(sizes, strconv.Itoa), "×"), "1"))
		}
	}
	return c.Case.Op + " " + strings.Join(slices.Compact(shapes), "→")
}

// modelLines lays the tables out for a terminal or a log, with the first column to the left and the others to the right.
func modelLines(e *result.Entry) (lines []string) {
	for _, rows := range modelTables(e) {
		widths := make([]int, len(rows[0]))
		for _, row := range rows {
			for i := range row {
				row[i] = Name(row[i])
				widths[i] = max(widths[i], len([]rune(row[i])))
			}
		}
		for _, row := range rows {
			line := fmt.Sprintf("%-*s", widths[0], row[0])
			for i, cell := range row[1:] {
				line += fmt.Sprintf("  %*s", widths[i+1], cell)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// models gives each timed step of a model a section.
func (m *markdown) models(f *result.File) {
	shown := 0
	for _, e := range f.Entries() {
		if e.Peer || !e.Timed() || ModelSummary(e) == "" || shown == m.mostItems {
			continue
		}
		shown++
		m.paragraph("### %s", escape(e.ID()+" "+e.Variant))
		m.paragraph("%s.", escape(Duration(e.MedianUs)+": "+ModelSummary(e)))
		for _, rows := range modelTables(e) {
			rows = lists.Map(rows, func(cells []string) []string { return lists.Map(cells, escape) })
			m.table(1, rows[0], rows[1:])
		}
	}
}
