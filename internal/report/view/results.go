package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// Results is a result file, indexed for showing. The file must not change afterwards.
type Results struct {
	File *result.File

	ops       []string
	byCase    map[string][]int // indices of entries
	peers     map[*result.Entry]result.PeerRatio
	peerMeans []result.PeerMean
	versus    map[*result.Entry]compare.VariantRatio
	// changes are against the run that base names.
	changes map[*result.Entry]Change
	base    string

	// These are made when first asked for.
	overview *Overview
	families []*Family
	details  map[int]*Detail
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
		File: f, peerMeans: f.PeerMeans(), versus: compare.Variants(f),
		byCase: map[string][]int{}, peers: map[*result.Entry]result.PeerRatio{}, details: map[int]*Detail{},
	}
	for i := range f.Results {
		e := &f.Results[i]
		r.byCase[e.ID()] = append(r.byCase[e.ID()], i)
		if !slices.Contains(r.ops, e.Op) {
			r.ops = append(r.ops, e.Op)
		}
	}
	for _, ratio := range f.PeerRatios() {
		r.peers[ratio.Ours] = ratio
	}
	return r
}

// RowID is the ID of an entry's row in the document.
func RowID(index int) string { return "entry-" + strconv.Itoa(index) }

// RowIndex is the reverse of RowID.
func RowIndex(id string) (index int, ok bool) {
	index, err := strconv.Atoi(strings.TrimPrefix(id, "entry-"))
	return index, err == nil && index >= 0
}

// leads reports whether an entry stands for its case: the default variant's, or else the first.
func (r *Results) leads(index int) bool {
	indices := r.byCase[r.File.Results[index].ID()]
	lead := max(slices.IndexFunc(indices, func(i int) bool { return r.File.Results[i].Default }), 0)
	return indices[lead] == index && !r.File.Results[index].Peer
}

// meanShare is the geometric mean of the leading entries' shares of the limit, for one operator or, given "", for all.
func (r *Results) meanShare(op string) (mean float64, cases int) {
	for i := range r.File.Results {
		if e := &r.File.Results[i]; (op == "" || e.Op == op) && e.Timed() && e.FloorUs > 0 && r.leads(i) {
			mean, cases = mean+math.Log(e.Share()), cases+1
		}
	}
	return math.Exp(mean / float64(max(cases, 1))), cases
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

// Overview sums up the run.
func (r *Results) Overview() *Overview {
	if r.overview != nil {
		return r.overview
	}
	f := r.File
	o := &Overview{Settings: settings(f), Tiles: r.tiles(), Violations: f.Violations, Warnings: f.Warnings()}
	if slices.ContainsFunc(f.Results, lacksCode) {
		o.Warnings = append(o.Warnings, "this run has lost its WGSL, which an earlier version of the page left out when its storage was full")
	}
	o.Figures = slices.DeleteFunc([]*plot.Figure{r.roofline(), r.bandwidth()}, func(f *plot.Figure) bool { return f == nil })
	r.overview = o
	return o
}

func lacksCode(e result.Entry) bool {
	return e.Plan != nil && len(e.Plan.Steps) > 0 && e.Plan.Steps[0].Code == ""
}

func settings(f *result.File) string {
	parts := []string{When(f.Started), "checked, not timed"}
	if f.Settings.Timed {
		parts[1] = ""
		if f.Settings.Cache != "" {
			parts[1] = f.Settings.Cache + " cache"
		}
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
	f, c := r.File, r.File.Count()
	verdicts := Tile{Name: "Passed", Value: report.Grouped(c.Pass) + " of " + report.Grouped(c.Pass+c.Fail+c.Skip+c.Error)}
	verdicts.Note = fmt.Sprintf("%d failed, %d skipped", c.Fail, c.Skip)
	if c.Error > 0 {
		verdicts.Note += ", " + report.Count(c.Error, "error")
	}
	if c.Fail+c.Error > 0 {
		verdicts.Tone = "bad"
	}
	tiles := []Tile{verdicts}
	if mean, cases := r.meanShare(""); cases > 0 {
		tiles = append(tiles, Tile{Name: "Share of the limit", Value: report.Percent(mean), Note: "geometric mean, " + report.Count(cases, "case")})
	}
	for _, m := range r.peerMeans {
		if m.Op == "" && m.Cases > 0 {
			tiles = append(tiles, Tile{Name: "Speed against the peer", Value: times(m.Ratio), Note: "geometric mean, " + report.Count(m.Cases, "case")})
		}
	}
	ceiling := func(name string, value float64, spell func(float64) string, note string) {
		if value > 0 {
			tiles = append(tiles, Tile{Name: name, Value: spell(value), Note: note})
		}
	}
	ceiling("Empty dispatch", f.Ceilings.DispatchUs, report.Duration, "measured ceiling")
	ceiling("Copy", f.Ceilings.CopyGBs, byteRate, "read plus written")
	ceiling("float32 FMA", f.Ceilings.F32Gflops, flopRate, "measured ceiling")
	ceiling("int8", f.Ceilings.Int8Gflops, flopRate, "products of bytes")
	ceiling("Matrix units", f.Ceilings.MatrixGflops, flopRate, "float16 operands")
	return tiles
}
