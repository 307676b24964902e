package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/result/demand"
)

// markdown builds a document in GitHub's dialect.
type markdown struct {
	strings.Builder
	// mostItems limits each list and table.
	mostItems int
}

// mostMarkdownBytes leaves a step some of the 1 MiB above which GitHub drops its whole summary.
const mostMarkdownBytes = 1_000_000

// JobSummary writes the comparisons and the runs as one Markdown document. Its longest lists are cut short until it fits.
func JobSummary(w io.Writer, files []*result.File, comparisons []*compare.Comparison) error {
	for mostItems := 1 << 14; ; mostItems /= 2 {
		m := &markdown{mostItems: mostItems}
		for _, c := range comparisons {
			m.comparison(c)
		}
		m.list("Not checked", demand.Unchecked(files...))
		for _, f := range files {
			m.run(f)
		}
		if m.Len() <= mostMarkdownBytes || mostItems == 1 {
			_, err := io.WriteString(w, m.String())
			return err
		}
	}
}

// Names and reasons come from users' files, and must not become links, mentions or HTML in a pull request.
var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@<!-- -->",
)

func escape(text string) string {
	const longest = 2000
	return markdownEscaper.Replace(fmt.Sprintf("%.*s", longest, oneLine(text)))
}

// endOfItems says how many of a list's items were left out.
func (m *markdown) endOfItems(count int) {
	m.WriteString("\n")
	if count > m.mostItems {
		m.paragraph("%s more are in the other reports.", Grouped(count-m.mostItems))
	}
}

func (m *markdown) paragraph(format string, args ...any) {
	fmt.Fprintf(&m.Builder, format+"\n\n", args...)
}

// list writes nothing if there are no items.
func (m *markdown) list(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	m.paragraph("### %s", heading)
	for _, item := range items[:min(len(items), m.mostItems)] {
		m.WriteString("- " + escape(item) + "\n")
	}
	m.endOfItems(len(items))
}

// table takes cells that are escaped already. Its first columns are text, and the rest numbers.
func (m *markdown) table(textColumns int, head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	row := func(cells []string) { m.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	row(head)
	m.WriteString("|" + strings.Repeat(" --- |", textColumns) + strings.Repeat(" ---: |", len(head)-textColumns) + "\n")
	for _, cells := range rows[:min(len(rows), m.mostItems)] {
		row(cells)
	}
	m.endOfItems(len(rows))
}

// Markdown writes one run's report for a pull request or a job summary.
func Markdown(w io.Writer, f *result.File) error { return JobSummary(w, []*result.File{f}, nil) }

// run puts first what went wrong or did not run.
func (m *markdown) run(f *result.File) {
	m.paragraph("## %s: %s", escape(cmp.Or(f.Label, "wgslbench")), Summary(f))
	m.paragraph("On %s.", escape(Adapter(&f.Environment)))
	if f.Settings.Timed && f.Environment.Software {
		m.paragraph(softwareCaveat)
	}
	if f.Settings.Timed && f.Environment.Timer.Kind != "" {
		m.paragraph("Cache: %s. Timer: %s. Ceilings: %s.", escape(f.Settings.Cache), escape(string(f.Environment.Timer.Kind)), CeilingsLine(f.Ceilings))
	}
	for _, warning := range f.Warnings() {
		m.paragraph("Warning: %s.", escape(warning))
	}
	var failures, known, idle, skips, doubts []string
	for _, e := range f.Entries() {
		name := entryName(e) + ": "
		switch {
		case e.Peer:
			continue
		case e.KnownFailure != "":
			known = append(known, name+e.KnownFailure)
		case e.Broken():
			failures = append(failures, name+e.Reason)
		case e.Idle:
			idle = append(idle, e.Op+"/"+e.Variant+" "+e.Reason)
		case e.Status == result.Skip:
			skips = append(skips, name+e.Reason)
		}
		for _, caveat := range caveats(e) {
			doubts = append(doubts, name+caveat)
		}
	}
	m.list("Demands not met", f.Violations)
	m.list("Failures", failures)
	m.list("Variants that were skipped", idle)
	m.list("Known failures", known)
	m.entries(f)
	m.models(f)
	m.peerMeans(f)
	m.list("Skipped", skips)
	m.list("Caveats", doubts)
	m.list("Notes", distinctNotes(f))
}

// distinctNotes gives each note once, with the first entry that has it.
func distinctNotes(f *result.File) (lines []string) {
	holders := map[string][]*result.Entry{}
	for _, e := range f.Entries() {
		for _, note := range e.Notes {
			holders[note] = append(holders[note], e)
		}
	}
	for _, note := range lists.Distinct(lists.Map(f.Entries(), func(e *result.Entry) []string { return e.Notes })...) {
		name := entryName(holders[note][0])
		if len(holders[note]) > 1 {
			name += fmt.Sprintf(" and %d more", len(holders[note])-1)
		}
		lines = append(lines, name+": "+note)
	}
	return lines
}

func (m *markdown) entries(f *result.File) {
	head, peers := []string{"Case", "Variant", "Status", "Worst error, of the bound"}, peerRatios(f)
	if f.Settings.Timed {
		head = append(head[:3], "Time", "Spread", "Rate", "Of the limit", "Error")
	}
	variants := compare.Variants(f)
	if len(variants) > 0 {
		head = append(head, "Against the default")
	}
	if len(peers) > 0 {
		head = append(head, "Peer's time over ours")
	}
	var rows [][]string
	for _, e := range f.Entries() {
		if e.Peer {
			continue
		}
		row := make([]string, len(head))
		copy(row, []string{escape(e.ID()), escape(e.Variant), string(e.Status)})
		if e.Broken() {
			row[2] = "**" + row[2] + "**"
		}
		if !f.Settings.Timed && e.Check != nil {
			row[3] = fmt.Sprintf("%.0f%%", 100*e.Check.WorstShare)
		}
		if f.Settings.Timed && e.Timed() {
			rate, share := rateAndShare(e, f.Ceilings)
			copy(row[3:], []string{Duration(e.MedianUs), Spread(e), rate, escape(share), MeasuredError(e)})
		}
		if r, ok := variants[e]; ok {
			row[slices.Index(head, "Against the default")] = AgainstDefault(r)
		}
		if peers[e] > 0 {
			row[len(row)-1] = Digits(peers[e]) + "×"
		}
		rows = append(rows, row)
	}
	if rows != nil {
		m.paragraph("### Results")
	}
	m.table(3, head, rows)
}

func (m *markdown) peerMeans(f *result.File) {
	var rows [][]string
	for _, mean := range f.PeerMeans() {
		ratio := ""
		if mean.Cases > 0 {
			ratio = Digits(mean.Ratio) + "×"
		}
		cases := strconv.Itoa(mean.Cases)
		if mean.LessAccurate > 0 {
			cases += fmt.Sprintf(" (peer less accurate in %d)", mean.LessAccurate)
		}
		rows = append(rows, []string{escape(cmp.Or(mean.Op, "all")), ratio, cases, strconv.Itoa(mean.LeftOut)})
	}
	if rows != nil {
		m.paragraph("### Against %s", escape(cmp.Or(f.Settings.Peer, "the peer")))
	}
	m.table(1, []string{"Operator", "Peer's time over ours, geometric mean", "Cases", "Left out"}, rows)
}
