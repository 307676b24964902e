package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Results is a result file, indexed for showing. The file must not change afterwards.
type Results struct {
	File *result.File

	entries []*result.Entry
	// leads has the entry that stands for each case: the default variant's, or else the first.
	leads     []*result.Entry
	ops       []string
	rowIDs    map[*result.Entry]string
	byCase    map[string][]*result.Entry
	peers     map[*result.Entry]result.PeerRatio
	peerMeans []result.PeerMean
	versus    map[*result.Entry]compare.Change
	// changes are against the run that base names.
	changes map[*result.Entry]Change
	base    string

	// Overview sums up the run. Families lists the groups of timed cases
	// whose times are worth plotting against their size, the most telling first.
	Overview func() *Overview
	Families func() []*Family
	details  map[*result.Entry]*Detail
}

// Change is how an entry differs from that of an earlier run.
type Change struct {
	// Text is short, and Tip says the rest.
	Text, Tip string
	// Tone is "good", "bad" or "".
	Tone string
	// Ratio is the new time over the old, or 0.
	Ratio float64
}

// NewResults indexes a file.
func NewResults(f *result.File) *Results {
	r := &Results{
		File: f, entries: f.Entries(), peerMeans: f.PeerMeans(), versus: compare.Variants(f), details: map[*result.Entry]*Detail{},
		rowIDs: map[*result.Entry]string{}, byCase: map[string][]*result.Entry{}, peers: map[*result.Entry]result.PeerRatio{},
	}
	r.Overview, r.Families = sync.OnceValue(r.overview), sync.OnceValue(r.families)
	r.ops = lists.Distinct(lists.Map(r.entries, func(e *result.Entry) string { return e.Op }))
	for i, e := range r.entries {
		r.rowIDs[e] = "entry-" + strconv.Itoa(i)
	}
	for _, entries := range lists.GroupBy(r.entries, (*result.Entry).ID) {
		lead := entries[max(slices.IndexFunc(entries, func(e *result.Entry) bool { return e.Default }), 0)]
		r.byCase[lead.ID()] = entries
		if !lead.Peer {
			r.leads = append(r.leads, lead)
		}
	}
	for _, ratio := range f.PeerRatios() {
		r.peers[ratio.Ours] = ratio
	}
	return r
}

// EntryAt gives the entry whose row has an ID in the document, or nil.
func (r *Results) EntryAt(rowID string) *result.Entry {
	e, _ := lists.Find(r.entries, func(e *result.Entry) bool { return r.rowIDs[e] == rowID })
	return e
}

// meanShare is the geometric mean of the leading entries' shares of the limit, for one operator or, given "", for all.
func (r *Results) meanShare(op string) (mean float64, cases int) {
	limited := lists.Filter(r.leads, func(e *result.Entry) bool { return (op == "" || e.Op == op) && e.Timed() && e.FloorUs > 0 })
	return result.GeometricMean(limited, (*result.Entry).Share), len(limited)
}

// peerMean is that of one operator or, given "", of all. It has no cases if the peer did not run.
func (r *Results) peerMean(op string) result.PeerMean {
	mean, _ := lists.Find(r.peerMeans, func(m result.PeerMean) bool { return m.Op == op })
	return mean
}

// Overview is what stands above the table.
type Overview struct {
	// Settings says in one line how the run was made.
	Settings string
	Warnings []string
	// Violations are the demands on the run that it did not meet.
	Violations []string
	Tiles      []Tile
	Figures    []*plot.Figure
}

// Tile is a headline figure.
type Tile struct{ Name, Value, Note, Tone string }

type tiles []Tile

func (t *tiles) addIf(known bool, name, value, note string) {
	if known {
		*t = append(*t, Tile{Name: name, Value: value, Note: note})
	}
}

func (r *Results) overview() *Overview {
	f := r.File
	o := &Overview{Settings: settings(f), Tiles: r.tiles(), Violations: f.Violations, Warnings: f.Warnings()}
	if slices.ContainsFunc(f.Results, lacksCode) {
		o.Warnings = append(o.Warnings, "this run has lost its WGSL, which an earlier version of the page left out when its storage was full")
	}
	o.Figures = slices.DeleteFunc([]*plot.Figure{r.roofline(), r.bandwidth()}, func(f *plot.Figure) bool { return f == nil })
	return o
}

func lacksCode(e result.Entry) bool {
	return e.Plan != nil && len(e.Plan.Steps) > 0 && e.Plan.Steps[0].Code == ""
}

func settings(f *result.File) string {
	parts := []string{When(f.Started)}
	if !f.Settings.Timed {
		parts = append(parts, "checked, not timed")
	} else if f.Settings.Cache != "" {
		parts = append(parts, f.Settings.Cache+" cache")
	}
	if f.Environment.Timer.Kind == timing.Wall {
		parts = append(parts, timer(f.Environment.Timer))
	}
	if f.Settings.Limits == result.DefaultLimits {
		parts = append(parts, "default limits")
	}
	if len(f.Settings.Without) > 0 {
		parts = append(parts, "without "+strings.Join(f.Settings.Without, ", "))
	}
	return joined(parts...)
}

func joined(parts ...string) string {
	return report.Printable(strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · "))
}

func (r *Results) tiles() []Tile {
	c := r.File.Count()
	verdicts := Tile{Name: "Passed", Value: report.Grouped(c.Pass) + " of " + report.Grouped(c.Pass+c.Fail+c.Skip+c.Error)}
	verdicts.Note = fmt.Sprintf("%d failed, %d skipped", c.Fail, c.Skip)
	if c.Error > 0 {
		verdicts.Note += ", " + report.Count(c.Error, "error")
	}
	if c.Fail+c.Error > 0 {
		verdicts.Tone = "bad"
	}
	t := tiles{verdicts}
	mean, cases := r.meanShare("")
	t.addIf(cases > 0, "Share of the limit", report.Percent(mean), "geometric mean, "+report.Count(cases, "case"))
	peer := r.peerMean("")
	t.addIf(peer.Cases > 0, "Speed against the peer", times(peer.Ratio), "geometric mean, "+report.Count(peer.Cases, "case"))
	top := r.File.Ceilings
	t.addIf(top.DispatchUs > 0, "Empty dispatch", report.Duration(top.DispatchUs), "measured ceiling")
	t.addIf(top.CopyGBs > 0, "Copy", byteRate(top.CopyGBs), "read plus written")
	t.addIf(top.F32Gflops > 0, "float32 FMA", flopRate(top.F32Gflops), "measured ceiling")
	t.addIf(top.Int8Gflops > 0, "int8", flopRate(top.Int8Gflops), "products of bytes")
	t.addIf(top.MatrixGflops > 0, "Matrix units", flopRate(top.MatrixGflops), "float16 operands")
	return t
}
