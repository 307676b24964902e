package result

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
)

// ModelVariant is the variant of a model's entry in which every call has its default.
const ModelVariant = "default"

// Model is what the entry of a model's step has besides its verdict and its time.
type Model struct {
	// Tokens is the number of new tokens in the step, or 0 if the model is no decoder.
	Tokens     int `json:"tokens,omitempty"`
	Dispatches int `json:"dispatches"`
	// GPUBytes is the size of all buffers that the timed step uses, weights included.
	GPUBytes int `json:"gpuBytes,omitempty"`
	// HostUs is the time that the browser takes to encode and submit one step.
	HostUs float64 `json:"hostUs,omitempty"`

	// Calls are the distinct calls, and Nodes their uses in the order in which they run.
	Calls []ModelCall `json:"calls,omitempty"`
	Nodes []ModelNode `json:"nodes,omitempty"`
}

// Rounding is how far rounding moves a call's or a model's outputs, in the output that differs most from its expected values.
type Rounding struct {
	Tensor string `json:"tensor"`
	// Error is the root mean square of the differences, and Width that of what each element was allowed.
	// Both are shares of the expected values' own.
	Error float64 `json:"error"`
	Width float64 `json:"width"`
	// Int8 says that the width includes the int8 activations which the model permits.
	Int8 bool `json:"int8,omitempty"`
}

// ModelCall is a call that some of a model's nodes make.
type ModelCall struct {
	Case    *casefile.Case `json:"case"`
	Variant string         `json:"variant"`
	// Count is how often a step makes it. It is 0 for a call on weights alone, which runs once beforehand.
	Count int `json:"count"`
	// MedianUs is the time of one, from all its nodes run back to back, each on its own weights.
	MedianUs float64 `json:"medianUs,omitempty"`
	FloorUs  float64 `json:"floorUs,omitempty"`
	Work     Work    `json:"work"`

	ShaderHash string     `json:"shaderHash,omitempty"`
	Plan       *plan.Plan `json:"plan,omitempty"`
}

// ModelNode is a node of the model, or several that were fused.
type ModelNode struct {
	Name string `json:"name"`
	// Call indexes the model's Calls.
	Call int `json:"call"`
	// Replaces names the nodes that a fused one stands for.
	Replaces []string `json:"replaces,omitempty"`
	// Status is empty for a node that was not reached, because an earlier one failed.
	Status Status `json:"status,omitempty"`
	// WorstShare is its largest error as a share of its bound.
	WorstShare float64 `json:"worstShare,omitempty"`

	// The rest is for a recording's dispatch, on its recorded inputs. Digest is equal for bit-identical results.
	Digest     string      `json:"digest,omitempty"`
	Difference *Difference `json:"difference,omitempty"`
	// Varies says that it gave other results on each run when it was recorded.
	Varies bool `json:"varies,omitempty"`
}

// Difference is the element of a dispatch's results that is furthest from the recorded one.
type Difference struct {
	Tensor string `json:"tensor"`
	WrongElement
	// Error is a share of its size plus the root mean square of those around it. Elements counts all that differ.
	Error    float64 `json:"error"`
	Elements int     `json:"elements"`
}

// TotalUs is the call's part of a step's time.
func (c *ModelCall) TotalUs() float64 { return float64(c.Count) * c.MedianUs }

// LostUs is how much of that lies above the call's floor.
func (c *ModelCall) LostUs() float64 { return float64(c.Count) * max(c.MedianUs-c.FloorUs, 0) }

var layerNumber = regexp.MustCompile(`(?i)(?:layers?|blocks?|\bh)[._/](\d+)`)

// Layer is the number that exporters put in a node's name. It is for display, and -1 if there is none.
func (n *ModelNode) Layer() int {
	if found := layerNumber.FindStringSubmatch(n.Name); found != nil {
		if layer, err := strconv.Atoi(found[1]); err == nil {
			return layer
		}
	}
	return -1
}

// OperatorShare is one operator's part of a step.
type OperatorShare struct {
	Op    string
	Count int
	Us    float64
	// Share is of the sum over all calls, which is near the step's time but measured apart from it.
	Share float64
}

// ByOperator sums the calls of each operator, and puts the slowest first.
func (m *Model) ByOperator() (shares []OperatorShare) {
	inStep := lists.Filter(lists.Pointers(m.Calls), func(c *ModelCall) bool { return c.Count > 0 })
	total := cmp.Or(lists.Sum(inStep, (*ModelCall).TotalUs), 1)
	for _, calls := range lists.GroupBy(inStep, func(c *ModelCall) string { return c.Case.Op }) {
		count, us := lists.Sum(calls, func(c *ModelCall) int { return c.Count }), lists.Sum(calls, (*ModelCall).TotalUs)
		shares = append(shares, OperatorShare{Op: calls[0].Case.Op, Count: count, Us: us, Share: us / total})
	}
	slices.SortStableFunc(shares, func(a, b OperatorShare) int { return cmp.Or(cmp.Compare(b.Us, a.Us), b.Count-a.Count) })
	return shares
}

// ByLoss lists the calls that lose time against their floors, those that lose most first.
func (m *Model) ByLoss() []ModelCall {
	calls := lists.Except(m.Calls, func(c ModelCall) bool { return c.LostUs() == 0 })
	slices.SortStableFunc(calls, func(a, b ModelCall) int { return cmp.Compare(b.LostUs(), a.LostUs()) })
	return calls
}

// OfModel reports whether the entry is of a model's step, even one that did not run.
func (e *Entry) OfModel() bool { return e.Model != nil || e.Variant == ModelVariant && e.Plan == nil }

// TokensPerSecond is the rate of a decoder's step by its GPU time alone, and 0 for any other entry.
func (e *Entry) TokensPerSecond() float64 {
	if e.Model == nil || !e.Timed() {
		return 0
	}
	return float64(e.Model.Tokens) / e.MedianUs * 1e6
}

// sound reports whether readers can follow the model's indices and pointers.
func (m *Model) sound() bool {
	return m == nil || !slices.ContainsFunc(m.Calls, func(c ModelCall) bool { return c.Case == nil }) &&
		!slices.ContainsFunc(m.Nodes, func(n ModelNode) bool { return n.Call < 0 || n.Call >= len(m.Calls) })
}
