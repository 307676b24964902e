package compare

import (
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// Lineup sets any number of sides next to each other. The first is the base.
type Lineup struct {
	Sides []Side
	// Comparisons has one for each side after the base.
	Comparisons []*Comparison
	// Lines are in the order in which the sides first have their cases.
	Lines []Line
}

// Line is one case on every side: with each side's default, or with one variant.
type Line struct {
	// Cells and Rows have an item for each side. A cell is nil if the side
	// lacks the case, and a row if there is nothing to set against the base.
	Cells []*Cell
	Rows  []*Row
}

// LineUp compares each side with the first. It needs at least two.
func LineUp(sides []Side, threshold float64) *Lineup {
	l := &Lineup{Sides: sides}
	rows := make([]map[[2]*result.Entry]*Row, len(sides))
	for i, side := range sides[1:] {
		c := Sides(sides[0], side, threshold)
		l.Comparisons, rows[i+1] = append(l.Comparisons, c), map[[2]*result.Entry]*Row{}
		for j := range c.Rows {
			rows[i+1][[2]*result.Entry{c.Rows[j].Base.Entry, c.Rows[j].New.Entry}] = &c.Rows[j]
		}
	}
	gathered := lists.Map(sides, gather)
	ids := lists.Map(gathered, func(side cases) []string { return side.ids })
	for _, id := range lists.Distinct(ids...) {
		for _, cells := range align(gathered, id) {
			line := Line{Cells: cells, Rows: make([]*Row, len(cells))}
			for i, cell := range cells {
				if cell != nil && cells[0] != nil {
					line.Rows[i] = rows[i][[2]*result.Entry{cells[0].Entry, cell.Entry}]
				}
			}
			l.Lines = append(l.Lines, line)
		}
	}
	return l
}

// align gives a case's cells by side: first the chosen ones, then those of each variant that some side did not choose.
func align(sides []cases, id string) (lines [][]*Cell) {
	across := func(pick func([]*Cell) *Cell) []*Cell {
		return lists.Map(sides, func(side cases) *Cell { return pick(side.cells[id]) })
	}
	leading := across(chosen)
	if slices.ContainsFunc(leading, func(c *Cell) bool { return c != nil }) {
		lines = append(lines, leading)
	}
	var variants []string
	for i, side := range sides {
		for _, cell := range side.cells[id] {
			if variant := cell.Entry.Variant; cell != leading[i] && !slices.Contains(variants, variant) {
				variants, lines = append(variants, variant), append(lines, across(func(cells []*Cell) *Cell { return named(cells, variant) }))
			}
		}
	}
	return lines
}

// Entry is that of the first side that has the case.
func (l *Line) Entry() *result.Entry {
	return l.Cells[slices.IndexFunc(l.Cells, func(c *Cell) bool { return c != nil })].Entry
}

// Fastest is the side with the least time, or -1 unless another is slower by more than the threshold.
func (l *Line) Fastest(threshold float64) int {
	fastest, slowestUs := -1, 0.0
	for i, c := range l.Cells {
		if c == nil || c.TimeUs <= 0 {
			continue
		}
		slowestUs = max(slowestUs, c.TimeUs)
		if fastest < 0 || c.TimeUs < l.Cells[fastest].TimeUs {
			fastest = i
		}
	}
	if fastest < 0 || slowestUs <= (1+threshold)*l.Cells[fastest].TimeUs {
		return -1
	}
	return fastest
}

// Outputs says of each side whether its output has the bits of the first side that has a digest.
func (l *Line) Outputs() []Outputs {
	list := make([]Outputs, len(l.Cells))
	var first *Cell
	for i, c := range l.Cells {
		switch {
		case c == nil || len(c.digests) == 0:
		case first == nil:
			first = c
		default:
			list[i] = outputs(first, c)
		}
	}
	return list
}
