package protocol

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
)

// Step is one step of a model, to be checked and perhaps timed in one or more ways.
type Step struct {
	// Case has the tensors that no call writes as its inputs, weights included.
	Case *casefile.Case    `json:"case"`
	URLs map[string]string `json:"urls,omitempty"`
	// Ways each have an outcome, and are timed in alternation.
	Ways []Way `json:"ways"`
	// Bounds, if set, is all the model's nodes as one reference. It gives the outputs'
	// error bounds, for expected data that may be within those or within its tolerance.
	Bounds *plan.Plan `json:"bounds,omitempty"`
	// Peer, if set, has the last outcome.
	Peer *StepPeer `json:"peer,omitempty"`

	Timed         bool `json:"timed,omitempty"`
	TimeUnchecked bool `json:"timeUnchecked,omitempty"`
	// Dump asks for the tensors of a node that fails.
	Dump bool `json:"dump,omitempty"`
}

// Way is a step with a variant chosen for each call.
type Way struct {
	*graph.Program
	// Calls are what the launches index. Each has one plan, and its reference however small it is.
	Calls []*Task `json:"calls"`
}

// StepPeer is the same step for ONNX Runtime Web.
type StepPeer struct {
	URL   string `json:"url"`
	Graph []byte `json:"graph"`
	// Weights names the case's inputs that the graph takes from files of their own names.
	Weights []string          `json:"weights,omitempty"`
	Feeds   []casefile.Tensor `json:"feeds"`
	// InPlaceOf has, for an output that is updated in place, the feed whose buffer it shares.
	InPlaceOf map[string]string `json:"inPlaceOf,omitempty"`
}
