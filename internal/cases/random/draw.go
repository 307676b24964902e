// Package random makes random valid cases, with sizes at the tile and alignment
// boundaries where kernels go wrong. A case depends only on the seed, its
// operator and its number, so narrowing a run does not change what a name means.
package random

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Case is an item of a case file's list.
type Case struct {
	Op     string           `json:"op"`
	Name   string           `json:"name"`
	Attrs  formula.Scope    `json:"attrs,omitempty"`
	Inputs map[string]Input `json:"inputs"`
}

// Input is a tensor in a case file's terms. What it leaves open, the operator chooses.
type Input struct {
	DType tensor.DType `json:"dtype"`
	Shape tensor.Shape `json:"shape"`
	Seed  int          `json:"seed,omitempty"`
	Dist  string       `json:"dist,omitempty"`
	Scale float64      `json:"scale,omitempty"`
	Min   *int         `json:"min,omitempty"`
	Max   *int         `json:"max,omitempty"`
	Data  *Cycle       `json:"data,omitempty"`
}

// Cycle is a list of values that repeats.
type Cycle struct {
	Kind   string `json:"kind"`
	Values []int  `json:"values"`
}

var builtins = map[string]func(*drawer){
	"CausalConvWithState": (*drawer).conv, "EyeLike": (*drawer).eyeLike, "GatherBlockQuantized": (*drawer).gather,
	"MRotaryEmbedding": (*drawer).mrope, "MatMulBnb4": (*drawer).matMul,
}

// Can reports whether cases of an operator can be drawn.
func Can(o *library.Operator) bool { return builtins[o.Name] != nil || o.Random != nil }

// Name is the name of a seed's case number n.
func Name(seed uint64, n int) string { return fmt.Sprintf("random-%d-%d", seed, n) }

// One draws a seed's case number n. It fails only on a mistake in a manifest.
func One(o *library.Operator, seed uint64, n int) (Case, error) {
	d := &drawer{Rand: rand.New(rand.NewPCG(seed, gen.SeedFor(o.Name)<<32|uint64(n)))}
	d.Case = Case{Op: o.Name, Name: Name(seed, n), Attrs: formula.Scope{}, Inputs: map[string]Input{}}
	d.aligned, d.large, d.common = d.oneIn(3), d.oneIn(8), !d.oneIn(4)
	if draw := builtins[o.Name]; draw != nil {
		draw(d)
		return d.Case, nil
	}
	err := d.declared(o)
	return d.Case, err
}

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
