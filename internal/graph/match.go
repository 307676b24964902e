package graph

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/text/formula"
)

// pattern is one form of a fused operator, ready to be searched for.
type pattern struct {
	fusion *defined.Fusion
	form   *defined.Form
	// order lists the parts from the last one on, so that each shares a tensor with one before it.
	order   []int
	written map[string]bool
}

// patternsOf leaves out the forms that need an operator which the graph lacks.
func patternsOf(fusions []*defined.Fusion, g *op.Graph) (patterns []*pattern) {
	present := map[*op.Operator]bool{}
	for _, node := range g.Nodes {
		present[node.Operator] = true
	}
	isAbsent := func(part defined.Part) bool { return !present[part.Operator] }
	for _, fusion := range fusions {
		for i := range fusion.Forms {
			if slices.ContainsFunc(fusion.Forms[i].Parts, isAbsent) {
				continue
			}
			if p := newPattern(fusion, &fusion.Forms[i]); len(p.order) == len(p.form.Parts) {
				patterns = append(patterns, p)
			}
		}
	}
	slices.SortStableFunc(patterns, func(a, b *pattern) int { return len(b.order) - len(a.order) })
	return patterns
}

// newPattern prefers a part that writes a tensor already met, since a tensor has one writer but may have many readers.
func newPattern(fusion *defined.Fusion, form *defined.Form) *pattern {
	p, met := &pattern{fusion: fusion, form: form, written: map[string]bool{}}, map[string]bool{}
	next := func(params func(*op.Operator) []op.Param) int {
		for i, part := range form.Parts {
			if !slices.Contains(p.order, i) && slices.ContainsFunc(params(part.Operator), func(param op.Param) bool { return met[part.Tensors[param.Name]] }) {
				return i
			}
		}
		return -1
	}
	for i := len(form.Parts) - 1; i >= 0; {
		part := form.Parts[i]
		p.order = append(p.order, i)
		for param, name := range part.Tensors {
			_, isOutput := op.Find(part.Operator.Outputs, param)
			met[name], p.written[name] = true, p.written[name] || isOutput
		}
		i = next(func(o *op.Operator) []op.Param { return o.Outputs })
		if i < 0 {
			i = next(func(o *op.Operator) []op.Param { return o.Inputs })
		}
	}
	return p
}

// match pairs the first parts of a pattern's order with nodes.
type match struct {
	steps []pairing
	// tensors has the model's tensor for each of the pattern's names, and "" for an optional one that the model leaves out.
	tensors map[string]string
}

// pairing is a node that stands for a part, perhaps with its two operands the other way round.
type pairing struct {
	node    int
	swapped bool
}

func commutes(o *op.Operator) bool {
	return o.Domain == op.ONNXDomain && (o.Name == "Add" || o.Name == "Mul") && len(o.Inputs) == 2
}

// param gives the part's parameter for one of the node's, and the other way round.
func (p pairing) param(node *op.Node, name string) string {
	if i := slices.Index(op.Names(node.Operator.Inputs), name); p.swapped && i >= 0 {
		return node.Operator.Inputs[1-i].Name
	}
	return name
}

// makes reports whether the node makes the very call that the fused operator has for its part.
// A view between two nodes, or an attribute that two parts must share, can make them differ.
func (p pairing) makes(part *op.Call, nodes []*op.Node) bool {
	node := nodes[p.node]
	return maps.EqualFunc(part.Case.Attrs, node.Call.Case.Attrs, formula.Value.Equal) && len(part.Case.Inputs) == len(node.Call.Case.Inputs) &&
		!slices.ContainsFunc(part.Case.Inputs, func(t casefile.Tensor) bool {
			own := node.Call.Case.Tensor(p.param(node, t.Name))
			return own == nil || own.DType != t.DType || !slices.Equal(own.Shape, t.Shape)
		})
}

func (m match) indices() []int {
	return lists.Map(m.steps, func(step pairing) int { return step.node })
}

// heaviest is the matched node with the most work, whose name the fused node takes.
func (m match) heaviest(nodes []*op.Node) int {
	return slices.MaxFunc(m.indices(), func(a, b int) int {
		if difference := nodes[a].Call.Flops - nodes[b].Call.Flops; difference != 0 {
			return int(difference)
		}
		return b - a
	})
}

// extend pairs a node with the next part, goes on with the others, and reports whether that led to a fusion.
func (f *fuser) extend(p *pattern, m match, index int) bool {
	part, node := &p.form.Parts[p.order[len(m.steps)]], f.nodes[index]
	if node == nil || node.Operator != part.Operator || slices.Contains(m.indices(), index) {
		return false
	}
	for _, swapped := range []bool{false, true} {
		step := pairing{index, swapped}
		if swapped && !commutes(node.Operator) {
			break
		}
		tensors, ok := bindTensors(part, node, step, m.tensors)
		if !ok {
			continue
		}
		longer := match{append(slices.Clip(m.steps), step), tensors}
		if len(longer.steps) == len(p.order) {
			if f.complete(p, longer) {
				return true
			}
		} else if slices.ContainsFunc(f.candidates(&p.form.Parts[p.order[len(longer.steps)]], tensors), func(i int) bool { return f.extend(p, longer, i) }) {
			return true
		}
	}
	return false
}

func bindTensors(part *defined.Part, node *op.Node, step pairing, before map[string]string) (map[string]string, bool) {
	tensors := maps.Clone(before)
	for _, t := range node.Call.Case.Inputs {
		if part.Tensors[step.param(node, t.Name)] == "" {
			return nil, false
		}
	}
	for param, name := range part.Tensors {
		tensor := node.Tensors[step.param(node, param)].Tensor
		if bound, ok := tensors[name]; ok && bound != tensor {
			return nil, false
		}
		tensors[name] = tensor
	}
	return tensors, true
}

// candidates lists the nodes that could be a part, given the tensors that are paired so far.
func (f *fuser) candidates(part *defined.Part, tensors map[string]string) []int {
	const mostReaders = 16 // keeps the search in proportion to the graph
	for _, param := range part.Operator.Outputs {
		if tensor, paired := tensors[part.Tensors[param.Name]]; paired {
			if i, written := f.writer[tensor]; written {
				return []int{i}
			}
			return nil
		}
	}
	for _, param := range part.Operator.Inputs {
		if readers := f.readers[tensors[part.Tensors[param.Name]]]; readers != nil {
			return readers[:min(len(readers), mostReaders)]
		}
	}
	return nil
}
