package report

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"example.com/wgslbench/internal/engine/sanitize"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/run/profile"
	"example.com/wgslbench/internal/wgsl/interp"
)

// profileColumns are the counts that a profile shows, with their heading over lines, their noun after a number, and their name among the totals.
var profileColumns = []struct {
	heading, noun, name string
	text                func(c *interp.Counts) string
}{
	{"asked", "asked", "storage bytes asked for", func(c *interp.Counts) string { return bytesOrBlank(c.BytesAsked) }},
	{"moved", "moved", "storage bytes moved", func(c *interp.Counts) string { return bytesOrBlank(c.BytesMoved) }},
	{"workgroup", "workgroup accesses", "workgroup memory accesses", func(c *interp.Counts) string { return many(c.WorkgroupAccesses) }},
	{"conflicts", "bank conflicts", "bank conflicts", func(c *interp.Counts) string { return many(c.BankConflicts) }},
	{"float", "float ops", "float operations", func(c *interp.Counts) string { return many(c.FloatOperations) }},
	{"integer", "integer ops", "integer operations", func(c *interp.Counts) string { return many(c.IntegerOperations) }},
	{"barriers", "barriers", "barriers", func(c *interp.Counts) string { return many(c.Barriers) }},
	{"idle", "idle", "idle lanes", func(c *interp.Counts) string {
		if c.IdleLanes == 0 {
			return "-"
		}
		return Percent(float64(c.IdleLanes) / float64(c.Lanes))
	}},
}

func bytesOrBlank(n int64) string {
	if n == 0 {
		return "-"
	}
	return Bytes(float64(n))
}

func many(n int64) string {
	switch {
	case n == 0:
		return "-"
	case n < 1e5:
		return Grouped(int(n))
	}
	return InUnits(float64(n), 1000, "", "k", "M", "G", "T")
}

// ProfileText writes each variant's counts line by line, their totals side by side, and what stands out.
func ProfileText(w io.Writer, p *profile.Profile) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, planned for %s with %s\n", Printable(p.Call.Case.ID()), p.Device.Adapter, Count(p.Device.Units, "unit"))
	out.WriteString("These are counts for one call, not times. 32 threads access memory together: storage in sectors of 32 bytes,\nworkgroup memory in 32 banks of 4 bytes.\n")
	for _, v := range p.Variants {
		profileLines(&out, v)
	}
	profileTotals(&out, p)
	for _, v := range p.Variants {
		fmt.Fprintf(&out, "\nWhat stands out in %s\n", Printable(v.Name))
		facts := p.Facts(v)
		for _, f := range facts {
			fmt.Fprintf(&out, "  %s\n", Printable(ProfileFact(f)))
		}
		if len(facts) == 0 {
			out.WriteString("  nothing that these counts can show\n")
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func profileLines(out *strings.Builder, v *profile.Variant) {
	const widest, mostDispatches = 72, 8
	fmt.Fprintf(out, "\n%s\n", Printable(v.Name))
	for _, d := range v.Dispatches[:min(len(v.Dispatches), mostDispatches)] {
		fmt.Fprintf(out, "  %s: %s of %s", Printable(d.Label()), Count(d.Workgroups, "workgroup"), Count(d.Threads, "thread"))
		if d.WorkgroupBytes > 0 {
			fmt.Fprintf(out, " and %s of workgroup memory", Bytes(float64(d.WorkgroupBytes)))
		}
		if d.Ran < d.Workgroups {
			fmt.Fprintf(out, "; scaled up from %s", Grouped(d.Ran))
		}
		out.WriteByte('\n')
	}
	if more := len(v.Dispatches) - mostDispatches; more > 0 {
		fmt.Fprintf(out, "  and %d more\n", more)
	}
	table, file := &strings.Builder{}, ""
	for _, line := range v.Lines {
		if line.File != file {
			file = line.File
			fmt.Fprint(table, "\nline\t")
			for _, column := range profileColumns {
				fmt.Fprint(table, column.heading, "\t")
			}
			fmt.Fprintf(table, "  %s\n", Printable(file))
		}
		fmt.Fprint(table, line.Line, "\t")
		for _, column := range profileColumns {
			fmt.Fprint(table, column.text(&line.Counts), "\t")
		}
		fmt.Fprintf(table, "  %.*s\n", widest, Printable(strings.Join(strings.Fields(line.Text), " ")))
	}
	align(out, table.String(), 2, tabwriter.AlignRight)
}

func profileTotals(out *strings.Builder, p *profile.Profile) {
	variants := p.Variants
	if p.Default != nil {
		variants = append(slices.Clip(variants), p.Default)
	}
	table := &strings.Builder{}
	row := func(name, least string, text func(v *profile.Variant) string) {
		fmt.Fprint(table, name)
		for _, v := range variants {
			fmt.Fprint(table, "\t", text(v))
		}
		fmt.Fprintf(table, "\t%s\n", least)
	}
	row("\nIn all", "the operator's least", func(v *profile.Variant) string {
		if v == p.Default {
			return Printable(v.Name) + " (default)"
		}
		return Printable(v.Name)
	})
	row("  dispatches", "-", func(v *profile.Variant) string { return many(int64(len(v.Dispatches))) })
	row("  workgroups", "-", func(v *profile.Variant) string {
		n := lists.Sum(v.Dispatches, func(d sanitize.Counted) int { return d.Workgroups })
		return many(int64(n))
	})
	least := interp.Counts{BytesAsked: int64(p.Call.Bytes), BytesMoved: int64(p.Call.Bytes), FloatOperations: int64(p.Call.Flops)}
	for _, column := range profileColumns {
		row("  "+column.name, column.text(&least), func(v *profile.Variant) string { return column.text(&v.Total) })
	}
	align(out, table.String(), 3, 0)
}

// ProfileFact puts a fact in plain words.
func ProfileFact(f profile.Fact) string {
	line, times := fmt.Sprintf("line %d of %s", f.At.Line, path.Base(f.At.File)), fmt.Sprintf("%.3g times", f.Value/f.Of)
	if f.Value >= 100*f.Of {
		times = Grouped(int(f.Value/f.Of)) + " times"
	}
	switch f.Kind {
	case profile.Scattered:
		return fmt.Sprintf("%s moves %s the bytes that it uses: neighbouring threads should access neighbouring elements", line, times)
	case profile.BankConflicts:
		return fmt.Sprintf("%s has bank conflicts, which make its workgroup memory accesses take %s as long: pad each row by one element", line, times)
	case profile.IdleLanes:
		return fmt.Sprintf("%s leaves %s of its lanes idle", line, Percent(f.Value/f.Of))
	case profile.FewWorkgroups:
		return fmt.Sprintf("%s has %s for %s, so some have nothing to do", path.Base(f.At.File), Count(int(f.Value), "workgroup"), Count(int(f.Of), "unit"))
	case profile.SmallWorkgroup:
		return fmt.Sprintf("%s has workgroups of %s, but a GPU runs %d at a time", path.Base(f.At.File), Count(int(f.Value), "thread"), int(f.Of))
	case profile.ExtraBytes:
		return fmt.Sprintf("it moves %s the bytes that the operator needs, and so counts on the cache", times)
	case profile.ExtraFlops:
		return fmt.Sprintf("it does %s the float operations that the operator needs", times)
	}
	return fmt.Sprintf("a thread comes to a barrier after about %s", Count(int(f.Value+0.5), "operation"))
}

// align writes lines whose cells end in tabs.
func align(out *strings.Builder, lines string, gap int, flags uint) {
	table := tabwriter.NewWriter(out, 0, 0, gap, ' ', flags)
	_, _ = table.Write([]byte(lines)) // a strings.Builder takes everything
	_ = table.Flush()
}

// LineCounts spells a line's counts in brief, less those that are 0.
func LineCounts(line *profile.Line) string {
	var parts []string
	for _, column := range profileColumns {
		if text := column.text(&line.Counts); text != "-" {
			parts = append(parts, text+" "+column.noun)
		}
	}
	return strings.Join(parts, " · ")
}
