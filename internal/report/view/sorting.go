package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// order sorts the entries to show. Those without a value in the column come last, in either direction.
func (r *Results) order(o TableOptions) []*result.Entry {
	type item struct {
		entry  *result.Entry
		text   string
		number float64
	}
	var items []item
	for _, e := range r.entries {
		if !e.Peer && (!o.Troubled || troubled(e) || o.Open[Key(e)]) {
			text, number := r.sortValue(e, o.Sort)
			items = append(items, item{e, text, number})
		}
	}
	slices.SortStableFunc(items, func(a, b item) int {
		if math.IsNaN(a.number) || math.IsNaN(b.number) {
			return cmp.Compare(b.number, a.number) // it takes NaN as the least
		}
		if o.Descending {
			a, b = b, a
		}
		return cmp.Or(strings.Compare(a.text, b.text), cmp.Compare(a.number, b.number))
	})
	return lists.Map(items, func(item item) *result.Entry { return item.entry })
}

// sortValue gives NaN for an entry that has nothing in the column.
func (r *Results) sortValue(e *result.Entry, column string) (text string, number float64) {
	switch {
	case column == "":
		return "", float64(slices.Index(r.ops, e.Op))
	case column == "verdict":
		return "", float64(slices.Index([]result.Status{result.Fail, result.Error, result.Skip, result.Pass}, e.Status))
	case column == "case":
		return e.ID(), 0
	case column == "variant":
		return e.Variant, 0
	case column == "error" && report.HasError(e):
		return "", e.Check.WorstShare
	case column == "relative" && e.Check != nil:
		return "", e.Check.RelativeError
	case !e.Timed():
	case column == "time":
		return "", e.MedianUs
	case column == "spread" && hasInterval(e):
		return "", e.Spread()
	case column == "rate" && e.TokensPerSecond() > 0:
		return "tokens", e.TokensPerSecond()
	case column == "rate" && r.computeBound(e):
		return "operations", e.Gflops()
	case column == "rate" && e.Work.Bytes > 0:
		return "bytes", e.GBs()
	case column == "share" && e.FloorUs > 0:
		return "", e.Share()
	case column == "versus" && r.versus[e].Ratio > 0:
		return "", r.versus[e].Ratio
	case column == "peer" && r.peers[e].Ratio > 0:
		return "", r.peers[e].Ratio
	case column == "change" && r.changes[e].Ratio > 0:
		return "", r.changes[e].Ratio
	}
	return "", math.NaN()
}

// firstThose moves the items that match to the front, and otherwise keeps the order.
func firstThose[T any](items []T, match func(T) bool) []T {
	return append(lists.Filter(items, match), lists.Except(items, match)...)
}
