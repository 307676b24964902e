package graph

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
)

// names has those of all tensors so far.
type names map[string]bool

// ownNames lists the tensors that a graph itself gives.
func ownNames(g *onnx.File) []string {
	list := lists.Map(g.Inputs, func(v onnx.Value) string { return v.Name })
	for _, t := range g.Initializers {
		list = append(list, t.Name)
	}
	for _, n := range g.Nodes {
		list = append(list, n.Outputs...)
	}
	return slices.DeleteFunc(list, func(name string) bool { return name == "" })
}

func namesIn(g *onnx.File) names {
	taken := names{}
	for _, name := range ownNames(g) {
		taken[name] = true
	}
	return taken
}

// fresh gives a new tensor the wanted name, or one like it if that is taken.
func (taken names) fresh(wanted string) string {
	name := wanted
	for number := len(taken); taken[name]; number++ {
		name = fmt.Sprintf("%s#%d", wanted, number)
	}
	taken[name] = true
	return name
}

// renaming has the names that the tensors of a branch go by, since another branch or the model may use theirs.
type renaming map[string]string

func (r renaming) of(name string) string { return cmp.Or(r[name], name) }

func (r renaming) node(n *onnx.Node) *onnx.Node {
	if r == nil {
		return n
	}
	renamed := *n
	renamed.Inputs, renamed.Outputs = slices.Clone(n.Inputs), slices.Clone(n.Outputs)
	for _, list := range [][]string{renamed.Inputs, renamed.Outputs} {
		for i, name := range list {
			list[i] = r.of(name)
		}
	}
	return &renamed
}

func isIf(n *onnx.Node) bool { return n.Standard() && n.Op == "If" }

// addIf adds the nodes of the branch that a known condition takes.
func (b *builder) addIf(n *onnx.Node, outer renaming) error {
	inputs, err := b.inputsOf(n)
	switch {
	case err != nil:
		return err
	case len(inputs) != 1 || inputs[0] == nil:
		return errors.New("it must have one input")
	case inputs[0].opaque:
		return b.conclude(n, inputs, nil)
	case !inputs[0].known():
		return b.conclude(n, inputs, lackError("whose condition is not known beforehand"))
	case inputs[0].shape.Count() != 1:
		return b.conclude(n, inputs, fmt.Errorf("its condition must be one flag, not of shape %s", inputs[0].shape))
	}
	name := "then_branch"
	if inputs[0].reader().At(0) == 0 {
		name = "else_branch"
	}
	branch := n.Attr(name).Graph
	if branch == nil || len(branch.Outputs) != len(n.Outputs) {
		return fmt.Errorf("it needs a %s with %d outputs", name, len(n.Outputs))
	}
	return b.addBranch(branch, n.Outputs, outer)
}

func (b *builder) addBranch(branch *onnx.File, outputs []string, outer renaming) error {
	nodes, err := inOrder(branch, true)
	if err != nil {
		return err
	}
	renamed := renaming{}
	maps.Copy(renamed, outer)
	for _, name := range ownNames(branch) {
		renamed[name] = b.names.fresh(name)
	}
	for _, t := range branch.Initializers {
		t.Name = renamed.of(t.Name)
		b.addInitializer(t)
	}
	for i, v := range branch.Values {
		b.declared[renamed.of(v.Name)] = &branch.Values[i]
	}
	if err := b.addNodes(nodes, renamed); err != nil {
		return err
	}
	var results []*onnx.Node
	for i, v := range branch.Outputs {
		if outputs[i] != "" {
			results = append(results, &onnx.Node{Domain: op.ONNXDomain, Op: "Identity", Inputs: []string{renamed.of(v.Name)}, Outputs: outputs[i : i+1]})
		}
	}
	return b.addNodes(results, nil)
}

// countLackingInside counts the unknown operators in the graphs of a node that cannot run.
func (b *builder) countLackingInside(n *onnx.Node) {
	for _, a := range n.Attrs {
		if a.Graph == nil {
			continue
		}
		for i := range a.Graph.Nodes {
			inner := &a.Graph.Nodes[i]
			if b.operatorsOf(inner).runs == nil && ownNodeOf(inner) == nil && !isIf(inner) && loweringOf(inner) == nil {
				b.lacks.take(inner, lackError(""))
			}
			b.countLackingInside(inner)
		}
	}
}
