// Package random makes random valid cases, with sizes at the tile and alignment
// boundaries where kernels go wrong. A case depends only on the seed, its
// operator and its number, so narrowing a run does not change what a name means.
package random

import (
	"encoding/json"
	"fmt"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Case is an item of a case file's list.
type Case struct {
	Op   string `json:"op"`
	Name string `json:"name"`
	// Extreme marks values for which a manifest's tolerance was not written.
	Extreme bool             `json:"extreme,omitempty"`
	Attrs   formula.Scope    `json:"attrs,omitempty"`
	Inputs  map[string]Input `json:"inputs"`
	// Outputs lists the optional ones that are wanted.
	Outputs map[string]Input `json:"outputs,omitempty"`

	// Traits name what is special about the values, so that a few cases can be chosen which have them all.
	Traits []string `json:"-"`

	// Seed and Number draw the case again, unless it is Similar to another.
	Seed   uint64 `json:"-"`
	Number int    `json:"-"`
	sizes  []int  // as they were drawn, in order
	tape   *tape
}

// DrawnSizes lists the sizes in the order in which they were drawn.
func (c Case) DrawnSizes() []int { return c.sizes }

// Input is a tensor in a case file's terms. What it leaves open, the operator chooses.
type Input struct {
	DType     tensor.DType `json:"dtype"`
	Shape     tensor.Shape `json:"shape"`
	Seed      int          `json:"seed,omitempty"`
	Dist      string       `json:"dist,omitempty"`
	Offset    float64      `json:"offset,omitempty"`
	Scale     float64      `json:"scale,omitempty"`
	Min       *int         `json:"min,omitempty"`
	Max       *int         `json:"max,omitempty"`
	RowScales []float64    `json:"rowScales,omitempty"`
	Data      *Cycle       `json:"data,omitempty"`
}

// Cycle is a list of values that repeats.
type Cycle struct {
	Kind   string `json:"kind"`
	Values []int  `json:"values"`
}

// Name is the name of a seed's case number n.
func Name(seed uint64, n int) string { return fmt.Sprintf("random-%d-%d", seed, n) }

// File writes cases as a case file, with a line for each tensor.
func File(cases []Case) []byte {
	var items []string
	for _, c := range cases {
		data, _ := json.Marshal(c) // plain data with finite numbers
		item := strings.NewReplacer(`,"attrs":`, ",\n   \"attrs\":", `,"inputs":{`, ",\n   \"inputs\":{").Replace(string(data))
		for name := range c.Inputs {
			start := `"` + name + `":{"dtype"`
			item = strings.Replace(item, start, "\n    "+start, 1)
		}
		items = append(items, "  "+item)
	}
	return fmt.Appendf(nil, "{\"format\":%d,\"cases\":[\n%s\n]}\n", casefile.Format, strings.Join(items, ",\n"))
}
