package view

import (
	"fmt"

	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
)

// Failure is a failure with its map laid out.
type Failure struct {
	*result.Failure
	// Cells are the parts of the map that have wrong elements. There are none if the map is missing or damaged.
	Cells            []Cell
	LastRow, LastCol int
}

// Cell is a part of a tensor.
type Cell struct {
	Row, Col int
	// Opacity grows with the share of its elements that are wrong.
	Opacity string
	Tip     string
}

// Place spells an element's coordinates.
func (*Failure) Place(e result.WrongElement) string { return tensor.Shape(e.Coords).String() }

func newFailure(source *result.Failure) *Failure {
	if source == nil {
		return nil
	}
	cols := max(source.Shape.Last(), 1)
	f := &Failure{Failure: source, LastRow: max(source.Shape.Count()/cols, 1) - 1, LastCol: cols - 1}
	m := source.Map
	if m == nil || m.Cols < 1 || len(m.Counts) != m.Rows*m.Cols {
		return f
	}
	span := func(noun string, cell, size, last int) (string, int) {
		from, to := cell*size, min((cell+1)*size-1, last)
		if from >= to {
			return fmt.Sprintf("%s %d", noun, from), 1
		}
		return fmt.Sprintf("%ss %d to %d", noun, from, to), to - from + 1
	}
	for i, wrong := range m.Counts {
		if wrong <= 0 {
			continue
		}
		c := Cell{Row: i / m.Cols, Col: i % m.Cols}
		rows, height := span("row", c.Row, m.CellRows, f.LastRow)
		columns, width := span("column", c.Col, m.CellCols, f.LastCol)
		c.Tip = fmt.Sprintf("%s, %s: %s wrong", rows, columns, report.Grouped(wrong))
		c.Opacity = fmt.Sprintf("%.2f", 0.45+0.55*min(float64(wrong)/float64(height*width), 1))
		f.Cells = append(f.Cells, c)
	}
	return f
}
