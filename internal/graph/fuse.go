package graph

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// Accept decides whether a fused node takes the place of the nodes that it matches.
type Accept func(fused op.Node, replaced []op.Node) bool

// fuser finds the graphs of fused operators among a model's nodes, by their structure alone.
type fuser struct {
	// nodes has nil where a node was fused into another.
	nodes   []*op.Node
	writer  map[string]int
	readers map[string][]int
	results map[string]bool
	calls   map[string]*op.Call
	accept  Accept
}

// Fuse tries the groups of fused operators in turn, and within a group the larger graphs first.
func Fuse(g *op.Graph, groups [][]*defined.Fusion, accept Accept) *op.Graph {
	f := newFuser(g, accept)
	for _, fusions := range groups {
		for _, p := range patternsOf(fusions, g) {
			for i := range f.nodes {
				f.extend(p, match{tensors: map[string]string{}}, i)
			}
		}
	}
	return f.graph(g)
}

func newFuser(g *op.Graph, accept Accept) *fuser {
	f := &fuser{writer: map[string]int{}, readers: map[string][]int{}, results: g.ResultTensors(), calls: map[string]*op.Call{}, accept: accept}
	f.nodes = make([]*op.Node, len(g.Nodes))
	for i := range g.Nodes {
		f.put(i, &g.Nodes[i])
	}
	return f
}

// graph is g with the nodes that are left.
func (f *fuser) graph(g *op.Graph) *op.Graph {
	fused := &op.Graph{Results: g.Results, Model: g.Model}
	for _, node := range f.nodes {
		if node != nil {
			fused.Nodes = append(fused.Nodes, *node)
		}
	}
	return fused
}

func (f *fuser) put(i int, node *op.Node) {
	f.nodes[i] = node
	for _, name := range node.Reads() {
		f.readers[name] = append(f.readers[name], i)
	}
	for _, name := range node.Writes() {
		f.writer[name] = i
	}
}

// complete replaces the nodes of a whole match, if that changes no result, and reports whether it did.
func (f *fuser) complete(p *pattern, m match) bool {
	c, ok := f.caseOf(p, m)
	if !ok {
		return false
	}
	call := f.bind(p.fusion.Operator, c)
	if call == nil {
		return false
	}
	node := op.Node{Name: f.nodes[m.heaviest(f.nodes)].Name, Operator: p.fusion.Operator, Call: call, Tensors: map[string]program.Place{}}
	for _, t := range slices.Concat(call.Case.Inputs, call.Case.Outputs) {
		node.Tensors[t.Name] = program.Place{Tensor: m.tensors[t.Name]}
		if m.tensors[t.Name] == "" {
			node.Tensors[t.Name] = program.Place{Tensor: t.Name + " of " + node.Name}
		}
	}
	var replaced []op.Node
	for i, part := range p.order {
		if !m.steps[i].makes(call.Graph.Nodes[part].Call, f.nodes) {
			return false
		}
	}
	for _, i := range slices.Sorted(slices.Values(m.indices())) {
		replaced, node.Replaces = append(replaced, *f.nodes[i]), append(node.Replaces, f.nodes[i].Name)
	}
	at, ok := f.placeFor(&node, m.indices())
	if !ok || !f.accept(node, replaced) {
		return false
	}
	for _, i := range m.indices() {
		f.nodes[i] = nil
	}
	f.put(at, &node)
	return true
}

// bind gives equal cases one call. It is nil where the operator's checks refuse the case.
func (f *fuser) bind(o *op.Operator, c *casefile.Case) *op.Call {
	key := c.Key()
	if _, tried := f.calls[key]; !tried {
		f.calls[key], _ = o.Bind(c)
	}
	if call := f.calls[key]; call != nil && call.Case.Unsupported == "" {
		return call
	}
	return nil
}

// caseOf makes the fused operator's case. It fails if the model needs a tensor that the operator keeps to itself.
func (f *fuser) caseOf(p *pattern, m match) (*casefile.Case, bool) {
	c := &casefile.Case{Op: p.fusion.Operator.Name, Name: f.nodes[m.heaviest(f.nodes)].Name, Attrs: formula.Scope{}}
	maps.Copy(c.Attrs, p.form.Choices)
	inside := m.indices()
	for i, step := range m.steps {
		part, node := &p.form.Parts[p.order[i]], f.nodes[step.node]
		for name, value := range node.Call.Case.Attrs {
			if _, fixed := part.Fixed[name]; !fixed {
				c.Attrs[part.AttrName(name)] = value
			}
		}
		for _, t := range node.Call.Case.Inputs {
			from, written := f.writer[node.Tensors[t.Name].Tensor]
			t.Name = part.Tensors[step.param(node, t.Name)]
			if p.written[t.Name] || c.Tensor(t.Name) != nil {
				continue
			} else if written && slices.Contains(inside, from) {
				return nil, false
			}
			if t.Data.Kind != gen.Values {
				t.Data = nil
			}
			c.Inputs = append(c.Inputs, t)
		}
		for _, t := range node.Call.Case.Outputs {
			if !f.neededOutside(node.Tensors[t.Name].Tensor, inside) {
				continue
			} else if !slices.Contains(p.fusion.Outputs, part.Tensors[t.Name]) {
				return nil, false
			}
			c.Outputs = append(c.Outputs, casefile.Tensor{Name: part.Tensors[t.Name]})
		}
	}
	return c, true
}

func (f *fuser) neededOutside(tensor string, inside []int) bool {
	return f.results[tensor] || len(f.readersOutside(tensor, inside)) > 0
}

func (f *fuser) readersOutside(tensor string, inside []int) []int {
	return lists.Filter(f.readers[tensor], func(i int) bool { return f.nodes[i] != nil && !slices.Contains(inside, i) })
}

// placeFor puts a fused node where its last part was, or else its first, if the order of all reads and writes then holds.
func (f *fuser) placeFor(node *op.Node, inside []int) (int, bool) {
	first, last := slices.Min(inside), slices.Max(inside)
	readEarly := slices.ContainsFunc(node.Writes(), func(name string) bool {
		return slices.ContainsFunc(f.readersOutside(name, inside), func(i int) bool { return i < last })
	})
	if !readEarly {
		return last, true
	}
	return first, !slices.ContainsFunc(node.Reads(), func(name string) bool { return f.writer[name] > first })
}
