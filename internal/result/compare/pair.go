package compare

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// Cell is one variant on one case, over all the runs of a side.
type Cell struct {
	// Entry is that of the first run with the worst status.
	Entry *result.Entry
	// TimeUs is the geometric mean of the runs' medians, and 0 if there is none or a run went wrong.
	TimeUs float64

	timed      []*result.Entry
	digests    []string
	definition *casefile.Case
}

var severity = []result.Status{result.Pass, result.Skip, result.Error, result.Fail}

// cases holds a side's cells by OP/NAME.
type cases struct {
	ids   []string
	cells map[string][]*Cell
}

func (c cases) all() []*Cell {
	return slices.Concat(lists.Map(c.ids, func(id string) []*Cell { return c.cells[id] })...)
}

func gather(side Side) cases {
	all := cases{cells: map[string][]*Cell{}}
	for _, f := range side.Runs {
		for _, e := range f.Entries() {
			if e.Peer || e.Idle {
				continue
			}
			id := e.ID()
			if all.cells[id] == nil {
				all.ids = append(all.ids, id)
			}
			cell := named(all.cells[id], e.Variant)
			if cell == nil {
				cell = &Cell{Entry: e, definition: f.Definitions[id].Case}
				all.cells[id] = append(all.cells[id], cell)
			}
			cell.add(e)
		}
	}
	return all
}

func (c *Cell) add(e *result.Entry) {
	if slices.Index(severity, e.Status) > slices.Index(severity, c.Entry.Status) {
		c.Entry = e
	}
	if e.Check != nil && e.Check.Digest != "" {
		c.digests = append(c.digests, e.Check.Digest)
	}
	if e.Timed() {
		c.timed = append(c.timed, e)
	}
	c.TimeUs = 0
	if len(c.timed) > 0 && (c.Entry.Status == result.Pass || c.Entry.Unchecked) {
		c.TimeUs = result.GeometricMean(c.timed, func(e *result.Entry) float64 { return e.MedianUs })
	}
}

func named(cells []*Cell, variant string) *Cell {
	cell, _ := lists.Find(cells, func(c *Cell) bool { return c.Entry.Variant == variant })
	return cell
}

// chosen is the cell that stands for its case: the default variant's, or the only one.
func chosen(cells []*Cell) *Cell {
	cell, _ := lists.Find(cells, func(c *Cell) bool { return c.Entry.Default || len(cells) == 1 })
	return cell
}

// pair matches variants by name. The chosen ones are matched whatever their
// names, since a change of default is a change in what users get.
func (c *Comparison) pair(base, next cases) {
	paired := map[*Cell]bool{}
	add := func(b, n *Cell) {
		c.Rows = append(c.Rows, Row{Base: b, New: n})
		paired[b], paired[n] = true, true
	}
	for _, id := range base.ids {
		for _, b := range base.cells[id] {
			if n := named(next.cells[id], b.Entry.Variant); n != nil {
				add(b, n)
			}
		}
		b, n := chosen(base.cells[id]), chosen(next.cells[id])
		switch {
		case n == nil:
		case b == nil && n.Entry.Variant == "": // no variant ran, so any of the base's stands for the case
			add(base.cells[id][0], n)
		case b == nil || b.Entry.Variant == n.Entry.Variant:
		case b.Entry.Default && n.Entry.Default || !paired[b] && !paired[n]:
			add(b, n)
		}
	}
	isPaired := func(cell *Cell) bool { return paired[cell] }
	c.OnlyBase, c.OnlyNew = lists.Except(base.all(), isPaired), lists.Except(next.all(), isPaired)
}
