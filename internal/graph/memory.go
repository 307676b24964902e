package graph

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
)

// Schedule is a model's step as plain data: its calls in order, and where their tensors lie when buffers are reused.
type Schedule struct {
	Nodes   []ScheduledNode          `json:"nodes"`
	Results map[string]program.Place `json:"results"`
	// Buffers has the bytes of each buffer, and BufferOf the one that holds each tensor that a call writes.
	Buffers  []int          `json:"buffers"`
	BufferOf map[string]int `json:"bufferOf"`
	// InPlace has the tensors that are written over the input that they start as, with the first owner of that buffer.
	InPlace map[string]string `json:"inPlace,omitempty"`
}

// ScheduledNode is a node, ready to run.
type ScheduledNode struct {
	Name string `json:"name"`
	// Call indexes a list of distinct calls that the schedule's maker keeps.
	Call int `json:"call"`
	// Tensors has the place of the call's inputs and outputs, and of its plan's scratch.
	Tensors map[string]program.Place `json:"tensors"`
	// Once marks a call on weights alone, and PrepareOnce one whose prepare steps read only weights. Those run before the step.
	Once        bool `json:"once,omitempty"`
	PrepareOnce bool `json:"prepareOnce,omitempty"`
}

// allocator hands out buffers. Layers repeat their sizes, so only a buffer of the very size is reused,
// and a kernel sees in the timed step the same lengths that it was checked with.
type allocator struct {
	*Schedule
	free map[int][]int
	// lastRead has the last node that reads each tensor, and kept those that must outlive the step.
	lastRead map[string]int
	kept     map[string]bool
	constant map[string]bool
	// bytes has the size of every tensor so far.
	bytes map[string]int
}

// NewSchedule gives a step's tensors their buffers. Planned gives a node's plan, and the number of its call.
func NewSchedule(step *casefile.Case, g *op.Graph, planned func(op.Node) (int, *plan.Plan)) *Schedule {
	a := &allocator{
		Schedule: &Schedule{Results: g.Results, BufferOf: map[string]int{}, InPlace: map[string]string{}},
		free:     map[int][]int{}, lastRead: map[string]int{}, kept: g.ResultTensors(), bytes: map[string]int{},
		constant: constants(g.Nodes, g.Model.Constant),
	}
	for _, t := range step.Inputs {
		a.bytes[t.Name] = t.Bytes()
	}
	for i, node := range g.Nodes {
		for _, name := range node.Reads() {
			a.lastRead[name] = i
		}
	}
	for _, node := range g.Nodes {
		call, p := planned(node)
		a.add(node, call, p)
	}
	return a.Schedule
}

func (a *allocator) add(node op.Node, call int, p *plan.Plan) {
	index := len(a.Nodes)
	scheduled := ScheduledNode{Name: node.Name, Call: call, Tensors: map[string]program.Place{}, Once: readsOnly(node, a.constant), PrepareOnce: true}
	for _, t := range node.Call.Case.Inputs {
		scheduled.Tensors[t.Name] = node.Tensors[t.Name]
		scheduled.PrepareOnce = scheduled.PrepareOnce && (a.constant[scheduled.Tensors[t.Name].Tensor] || !program.Uses(p.Prepare, t.Name))
	}
	for _, t := range node.Call.Case.Outputs {
		name := node.Tensors[t.Name].Tensor
		scheduled.Tensors[t.Name] = node.Tensors[t.Name]
		if from, ok := a.overwritten(node, p, t, index); ok {
			a.takeOver(name, from)
		} else {
			a.allocate(name, t.Bytes(), scheduled.Once)
		}
	}
	for _, t := range p.Scratch {
		name := fmt.Sprintf("%s of node %d", t.Name, index)
		scheduled.Tensors[t.Name] = program.Place{Tensor: name}
		a.allocate(name, t.Bytes(), program.Uses(p.Prepare, t.Name) || slices.ContainsFunc(p.Start, func(s program.Start) bool { return s.Tensor == t.Name }))
	}
	for _, t := range slices.Concat(node.Call.Case.Inputs, node.Call.Case.Outputs, p.Scratch) {
		a.release(scheduled.Tensors[t.Name].Tensor, index)
	}
	a.Nodes = append(a.Nodes, scheduled)
}

// overwritten finds the tensor that an output starts as, if nothing else needs that any more.
func (a *allocator) overwritten(node op.Node, p *plan.Plan, output casefile.Tensor, index int) (string, bool) {
	i := slices.IndexFunc(p.Start, func(s program.Start) bool { return s.Tensor == output.Name && s.From != "" })
	if i < 0 {
		return "", false
	}
	from := node.Tensors[p.Start[i].From].Tensor
	readOtherwise := slices.ContainsFunc(node.Call.Case.Inputs, func(t casefile.Tensor) bool {
		return node.Tensors[t.Name].Tensor == from && (t.Name != p.Start[i].From || program.Uses(p.AllSteps(), t.Name))
	})
	sharedStart := slices.ContainsFunc(p.Start, func(s program.Start) bool { return s.From == p.Start[i].From && s.Tensor != output.Name })
	whole := a.bytes[from] == output.Bytes() && node.Call.Case.Tensor(p.Start[i].From).Bytes() == output.Bytes()
	return from, whole && a.lastRead[from] == index && !a.kept[from] && !a.constant[from] && !readOtherwise && !sharedStart
}

func (a *allocator) takeOver(name, from string) {
	a.InPlace[name], a.bytes[name], a.kept[from] = from, a.bytes[from], true // its buffer is now the output's to release
	if owner, ok := a.InPlace[from]; ok {
		a.InPlace[name] = owner
	}
	if buffer, ok := a.BufferOf[from]; ok {
		a.BufferOf[name] = buffer
	}
}

// allocate gives a private tensor a buffer that no other ever has, so that it lasts from step to step.
func (a *allocator) allocate(name string, bytes int, private bool) {
	a.bytes[name] = bytes
	if free := a.free[bytes]; len(free) > 0 && !private {
		a.BufferOf[name], a.free[bytes] = free[len(free)-1], free[:len(free)-1]
		return
	}
	a.BufferOf[name], a.Buffers = len(a.Buffers), append(a.Buffers, bytes)
	a.kept[name] = a.kept[name] || private
}

func (a *allocator) release(name string, index int) {
	if buffer, ok := a.BufferOf[name]; ok && !a.kept[name] && a.lastRead[name] <= index {
		a.free[a.Buffers[buffer]], a.kept[name] = append(a.free[a.Buffers[buffer]], buffer), true // once only
	}
}
