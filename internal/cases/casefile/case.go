// Package casefile reads case files: the bench.json and test.json format of
// Hugging Face's webgpu-kernels. It knows the format and no operator.
package casefile

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Format is the newest version of the case format. A file that gives none is of version 1.
const Format = 1

// Case is one call of an operator. Its JSON form travels to the engine and is
// kept in result files; it is not the form of a case file.
type Case struct {
	Op      string        `json:"op"`
	Name    string        `json:"name"`
	Preset  string        `json:"preset,omitempty"`
	Primary bool          `json:"primary,omitempty"`
	Notes   string        `json:"notes,omitempty"`
	Attrs   formula.Scope `json:"attrs,omitempty"`
	Args    formula.Scope `json:"args,omitempty"`
	Inputs  []Tensor      `json:"inputs"`
	Outputs []Tensor      `json:"outputs"`
	Metrics []Metric      `json:"metrics,omitempty"`

	Tunables     map[string]int   `json:"tunables,omitempty"`
	TunableSpace map[string][]int `json:"tunableSpace,omitempty"`

	// Extreme marks values that were chosen to be hard, for which a manifest's tolerance was not written.
	Extreme bool `json:"extreme,omitempty"`

	// Unsupported says why a valid case cannot be run, if it cannot.
	Unsupported string `json:"unsupported,omitempty"`
}

// Tensor is an input or an output.
type Tensor struct {
	Name  string       `json:"name"`
	DType tensor.DType `json:"dtype"`
	Shape tensor.Shape `json:"shape"`
	// Data is an input's contents, or the values expected of an output, if any.
	Data *gen.Spec `json:"data,omitempty"`
	// Tolerance is the file's own limit on an output's error.
	Tolerance *Tolerance `json:"tolerance,omitempty"`
	// Open marks an input for which the file gave neither contents nor a range.
	Open bool `json:"open,omitempty"`
	// Hint is what the file said of an input whose contents it left to the operator.
	Hint Hint `json:"-"`
}

// Hint narrows the random contents that an operator chooses for an input.
type Hint struct {
	Seed     uint64
	Min, Max *float64
	Distinct bool
}

// Tolerance allows |got - want| <= Abs + Rel*|want|.
type Tolerance struct {
	Abs float64 `json:"abs"`
	Rel float64 `json:"rel"`
	// OrBound also allows what is within the operator's bound, where that is wider.
	OrBound bool `json:"orBound,omitempty"`
}

// Metric is the work that a file declares for one call.
type Metric struct {
	Type  string  `json:"type"` // Bandwidth or Gflops
	Name  string  `json:"name,omitempty"`
	Value float64 `json:"value"`
}

// The types of metric, whose values are bytes and operations a call.
const (
	Bandwidth = "bandwidth"
	Gflops    = "gflops"
)

// ID identifies the case in a URL, on the command line and in results.
func (c *Case) ID() string { return c.Op + "/" + c.Name }

// Bytes is the size of all its inputs and outputs.
func (c *Case) Bytes() int {
	return lists.Sum(slices.Concat(c.Inputs, c.Outputs), func(t Tensor) int { return t.Bytes() })
}

// Tensor finds an input or output by name, or returns nil.
func (c *Case) Tensor(name string) *Tensor {
	for _, list := range [][]Tensor{c.Inputs, c.Outputs} {
		for i := range list {
			if list[i].Name == name {
				return &list[i]
			}
		}
	}
	return nil
}

// Signature describes the call without its name or data: cases with one signature run the same shaders.
func (c *Case) Signature() string {
	parts := append([]string{c.Op}, c.Attrs.Pairs()...)
	for _, t := range c.Inputs {
		parts = append(parts, t.String())
	}
	return strings.ReplaceAll(strings.Join(parts, " "), ", ", ",")
}

// Key is equal for cases that make the same call in a graph: it adds the outputs and the listed contents to the signature.
func (c *Case) Key() string {
	key := []string{c.Signature()}
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		key = append(key, t.Name)
		if t.Data != nil {
			key = append(key, string(t.Data.Packed))
		}
	}
	return strings.Join(key, " ")
}

// Count is the number of elements.
func (t *Tensor) Count() int { return t.Shape.Count() }

// Bytes is the packed size.
func (t *Tensor) Bytes() int { return t.DType.Bytes(t.Count()) }

func (t *Tensor) String() string { return fmt.Sprintf("%s:%s%s", t.Name, t.DType, t.Shape) }
