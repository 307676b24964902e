package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// TableOptions say how to show the entries.
type TableOptions struct {
	// Sort is a column's key, or "" for the order of the run.
	Sort       string
	Descending bool
	// Troubled keeps only the entries that did not pass, or that have a warning.
	Troubled bool
	// Open has the entries whose details show, by their keys. They are never left out.
	Open map[string]bool
	// Limit is the most rows to show besides open ones, and 0 for all.
	Limit int
	// Workable, if set, says which entries' open rows lead on to the editor and the tuner. A recording's shaders then do too.
	Workable func(*result.Entry) bool
	// Static is for a document without scripts.
	Static bool
}

// Table has a row for each entry. The peer's entries are a column instead.
type Table struct {
	TableOptions
	Columns []Column
	Rows    []Row
	// More counts the rows beyond the limit.
	More int
	// Troubles counts the entries that did not pass, or that have a warning.
	Troubles int
}

// Column is a heading.
type Column struct {
	Key, Name, Tip string
	shown          bool
}

// Row is an entry, after the heading of its operator if it is the first of that.
type Row struct {
	Entry  *result.Entry
	Group  *Group
	Cells  Cells
	Detail *Detail
	// Workable says that the entry can be edited and tuned.
	Workable bool
}

// Group sums up an operator.
type Group struct {
	Op, Summary string
	Style       int
}

// Cells is comparable, so that a row need be rendered only once.
type Cells struct {
	layout
	ID                 string
	Status             result.Status
	Op, Case, Variant  string
	Open, Folds        bool // only a static row that has details folds
	Remark, Warning    string
	Time, Spread, Rate string
	Relative           string
	Share, Bar, Limit  string
	Peer, PeerTip      string
	Versus, Change     Change
}

// layout says which optional parts a table has.
type layout struct{ Static, Timed, HasRelative, HasLimit, HasVersus, HasPeer, HasChange bool }

// Key names an entry across runs.
func Key(e *result.Entry) string { return e.ID() + "\n" + e.Variant }

// Table lists the entries.
func (r *Results) Table(o TableOptions) Table {
	l := layout{
		Static: o.Static, Timed: r.File.Settings.Timed, HasPeer: len(r.peers) > 0, HasChange: len(r.changes) > 0, HasVersus: len(r.versus) > 0,
		HasLimit:    slices.ContainsFunc(r.File.Results, func(e result.Entry) bool { return e.FloorUs > 0 }),
		HasRelative: slices.ContainsFunc(r.File.Results, func(e result.Entry) bool { return e.Check != nil && e.Check.RelativeError > 0 }),
	}
	t := Table{TableOptions: o, Columns: l.columns(r.base), Troubles: len(lists.Filter(r.entries, troubled))}
	op := ""
	for _, e := range r.order(o) {
		open := o.Open[Key(e)]
		if o.Limit > 0 && len(t.Rows) >= o.Limit && !open {
			t.More++
			continue
		}
		row := Row{Entry: e, Cells: r.cells(e, l)}
		row.Cells.Open = open
		if o.Sort != "" {
			row.Cells.Op = report.Printable(e.Op)
		} else if e.Op != op {
			op, row.Group = e.Op, r.group(e.Op)
		}
		if open {
			row.Detail = r.detail(e)
			if m := row.Detail.Model; m != nil && o.Workable != nil {
				m.Editable = RecordingKey(r.caseOf(e))
			}
			row.Workable = o.Workable != nil && o.Workable(e)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func troubled(e *result.Entry) bool {
	return !e.Peer && (e.Status != result.Pass || len(e.Warnings) > 0)
}

func (l layout) columns(base string) []Column {
	all := []Column{
		{"verdict", "Verdict", "", true},
		{"case", "Case", "", true},
		{"variant", "Variant", "", true},
		{"time", "Time", "The median time of one call", l.Timed},
		{"spread", "Spread", "The 95% interval of the median", l.Timed},
		{"rate", "Rate", "The operator's own count of bytes or operations, over the time", l.Timed},
		{"relative", "Error", "The root mean square of the errors, over that of the right values", l.HasRelative},
		{"share", "Share of limit", "The least time that the measured ceilings allow, over the time taken", l.HasLimit},
		{"error", "Worst error", "The largest error, as a share of its bound", !l.HasLimit},
		{"versus", "vs default", "This time over that of the default, which was timed in turn with it", l.HasVersus},
		{"peer", "vs peer", "The peer's time over this one: above 1× is faster than the peer", l.HasPeer},
		{"change", "vs " + base, "The change in time since " + base, l.HasChange},
	}
	return lists.Filter(all, func(c Column) bool { return c.shown })
}

func (r *Results) computeBound(e *result.Entry) bool { return r.File.Ceilings.ComputeBound(e.Work) }

func (r *Results) rate(e *result.Entry) string {
	switch {
	case e.TokensPerSecond() > 0:
		return tokenRate(e) + " tokens/s"
	case r.computeBound(e):
		return flopRate(e.Gflops())
	case e.Work.Bytes > 0:
		return byteRate(e.GBs())
	}
	return ""
}

func (r *Results) cells(e *result.Entry, l layout) Cells {
	c := Cells{
		layout: l, ID: r.rowIDs[e], Status: e.Status, Case: report.Printable(e.Case), Variant: report.Printable(e.Variant),
		Warning: report.Printable(strings.Join(e.Warnings, "\n")), Change: r.changes[e], Relative: report.MeasuredError(e),
	}
	if e.Unchecked {
		c.Remark = "unchecked"
	} else if e.KnownFailure != "" {
		c.Remark = "known failure"
	} else if e.Plan != nil && e.Plan.Accuracy != nil {
		c.Remark = report.Printable(e.Plan.Accuracy.Label)
	}
	if e.Timed() {
		c.Time, c.Rate = report.Duration(e.MedianUs), r.rate(e)
		if hasInterval(e) {
			c.Spread = report.Spread(e)
		}
		if e.FloorUs > 0 {
			c.Share, c.Bar, c.Limit = report.Share(e), width(e.Share()), string(e.Work.Limit)
		}
	}
	if !l.HasLimit && report.HasError(e) {
		c.Share, c.Bar = fmt.Sprintf("%.0f%%", 100*e.Check.WorstShare), width(e.Check.WorstShare)
	}
	if v, ok := r.versus[e]; ok {
		c.Versus = Change{Text: ratioWithVerdict(v.Ratio, v.Verdict), Tip: report.AgainstDefault(v)}
		if v.Verdict == compare.Faster {
			c.Versus.Tone = "good"
		}
	}
	if p, ok := r.peers[e]; p.Ratio > 0 {
		c.Peer, c.PeerTip = times(p.Ratio), report.Printable(p.Peer.Variant+": "+report.Duration(p.Peer.MedianUs)+"\n"+strings.Join(p.Peer.Notes, "\n"))
	} else if ok {
		c.Peer, c.PeerTip = "–", joined(p.Peer.Variant, string(p.Peer.Status), p.Peer.Reason)
	}
	return c
}

// hasInterval is false of an entry whose file gave only a median.
func hasInterval(e *result.Entry) bool { return e.HighUs > e.LowUs || len(e.SamplesUs) > 1 }

// width is the length of a bar, which ends at 100%.
func width(share float64) string { return fmt.Sprintf("%.1f%%", 100*min(max(share, 0), 1)) }

func (r *Results) group(op string) *Group {
	var parts []string
	if mean, cases := r.meanShare(op); cases > 0 {
		parts = append(parts, report.Percent(mean)+" of the limit over "+report.Count(cases, "case"))
	}
	if m := r.peerMean(op); m.Cases > 0 {
		parts = append(parts, times(m.Ratio)+" the peer's speed over "+report.Count(m.Cases, "case"))
	}
	return &Group{report.Printable(op), joined(parts...), slices.Index(r.ops, op) % plot.Styles}
}
