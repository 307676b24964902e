package result

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/tensor"
)

// Failure shows where a kernel went wrong.
type Failure struct {
	// Node is the node of a model that wrote the tensor.
	Node   string       `json:"node,omitempty"`
	Tensor string       `json:"tensor"`
	Shape  tensor.Shape `json:"shape"`
	// Fault says what is wrong with the elements, and When at which point it showed.
	Fault string `json:"fault"`
	When  string `json:"when,omitempty"`
	// Wrong of the Compared elements were.
	Wrong    int `json:"wrong"`
	Compared int `json:"compared"`
	// Elements are the first wrong ones.
	Elements []WrongElement `json:"elements"`
	Map      *Map           `json:"map,omitempty"`
	// Diagnosis is set if something was found that can make a right kernel fail so.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
}

// WrongElement has its values as text, since they may be NaN or poison.
type WrongElement struct {
	Coords []int  `json:"coords"`
	Got    string `json:"got"`
	Want   string `json:"want"`
	Bound  string `json:"bound"`
}

// Map counts wrong elements in a grid over the tensor, which is seen as rows
// along its last axis. Each cell covers CellRows by CellCols elements.
type Map struct {
	Rows     int   `json:"rows"`
	Cols     int   `json:"cols"`
	CellRows int   `json:"cellRows"`
	CellCols int   `json:"cellCols"`
	Counts   []int `json:"counts"`
}

func (e WrongElement) String() string {
	return fmt.Sprintf("%s: got %s, wanted %s, bound %s", tensor.Shape(e.Coords), e.Got, e.Want, e.Bound)
}

// Error is the failure in one line.
func (f *Failure) Error() string {
	first := ""
	if len(f.Elements) > 0 {
		first = f.Elements[0].String()
	}
	line := strings.TrimSpace(fmt.Sprintf("%s%s; %d of %d elements %s %s", f.Tensor, first, f.Wrong, f.Compared, f.Fault, f.When))
	if f.Diagnosis != nil {
		line += ". " + f.Diagnosis.String()
	}
	return line
}
