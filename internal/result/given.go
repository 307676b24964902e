package result

import (
	"slices"

	"example.com/wgslbench/internal/lists"
)

// Given is what the user gave a run to check. A green run must have checked it.
type Given struct {
	// Variants are those of the user's kernel folders.
	Variants []GivenVariant `json:"variants,omitempty"`
	Paths    []GivenPath    `json:"paths,omitempty"`

	// Models, with the values of --step and --dim, are what a replay needs to build the models' steps again.
	Models []GivenModel `json:"models,omitempty"`
	Steps  []string     `json:"steps,omitempty"`
	Dims   []string     `json:"dims,omitempty"`
}

// GivenVariant is a user's variant of one operator.
type GivenVariant struct {
	Op      string `json:"op"`
	Variant string `json:"variant"`
}

// GivenPath is a file or folder that the user named, with the OP/NAME of each case that was taken from it.
type GivenPath struct {
	Path  string   `json:"path"`
	Cases []string `json:"cases,omitempty"`
}

// GivenModel is an ONNX file.
type GivenModel struct {
	Path string `json:"path"`
	// Named is false for a model that was met in a folder.
	Named bool `json:"named,omitempty"`
}

// NoCase stands as the case of an idle variant whose operator had none.
const NoCase = "(no case)"

// Join adds what another part of the same run was given.
func (g Given) Join(other Given) Given {
	return Given{
		Variants: lists.Distinct(g.Variants, other.Variants),
		Paths: slices.Concat(g.Paths, lists.Except(other.Paths, func(p GivenPath) bool {
			return slices.ContainsFunc(g.Paths, func(q GivenPath) bool { return p.Path == q.Path && slices.Equal(p.Cases, q.Cases) })
		})),
		Models: lists.Distinct(g.Models, other.Models),
		Steps:  lists.Distinct(g.Steps, other.Steps),
		Dims:   lists.Distinct(g.Dims, other.Dims),
	}
}

// Ran reports whether the entry is a verdict on the variant, by itself or in some node of a model.
func (e *Entry) Ran(v GivenVariant) bool {
	if e.Peer || e.Status == Skip {
		return false
	}
	return e.Op == v.Op && e.Variant == v.Variant ||
		e.Model != nil && slices.ContainsFunc(e.Model.Calls, func(c ModelCall) bool { return c.Case.Op == v.Op && c.Variant == v.Variant })
}
