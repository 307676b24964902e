package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// reshapers give the shape under which an operator sees its first input. The list is its
// second input, or the attribute that older opsets have instead, and nil if there is neither.
var reshapers = map[string]func(n *onnx.Node, shape tensor.Shape, list []int) (tensor.Shape, error){
	"Identity":  func(_ *onnx.Node, shape tensor.Shape, _ []int) (tensor.Shape, error) { return shape, nil },
	"Reshape":   reshape,
	"Flatten":   flatten,
	"Squeeze":   squeeze,
	"Unsqueeze": unsqueeze,
}

func reshape(n *onnx.Node, shape tensor.Shape, list []int) (tensor.Shape, error) {
	to := tensor.Shape(slices.Clone(list))
	for axis, size := range to {
		if size == 0 && axis < len(shape) && !n.Attr("allowzero").Value.Truth() {
			to[axis] = shape[axis]
		}
	}
	free := slices.Index(to, -1)
	if free >= 0 {
		to[free] = 1
	}
	valid := to.Fits() && !slices.ContainsFunc(to, func(size int) bool { return size < 0 })
	if valid && free >= 0 && to.Count() > 0 {
		to[free] = shape.Count() / to.Count()
	}
	if !valid || to.Count() != shape.Count() {
		return nil, fmt.Errorf("shapes disagree: %s cannot be seen as %.200s", shape, tensor.Shape(list))
	}
	return to, nil
}

func flatten(n *onnx.Node, shape tensor.Shape, _ []int) (tensor.Shape, error) {
	axis := intAttr(n, "axis", 1)
	if axis < 0 {
		axis += len(shape)
	}
	if axis < 0 || axis > len(shape) {
		return nil, fmt.Errorf("its axis is outside the shape %s", shape)
	}
	return tensor.Shape{shape[:axis].Count(), shape[axis:].Count()}, nil
}

func squeeze(_ *onnx.Node, shape tensor.Shape, axes []int) (to tensor.Shape, err error) {
	named, err := axisSet(axes, len(shape))
	for axis, size := range shape {
		if named[axis] && size != 1 {
			return nil, fmt.Errorf("shapes disagree: axis %d of %s is not of size 1", axis, shape)
		} else if !named[axis] && (axes != nil || size != 1) {
			to = append(to, size)
		}
	}
	return to, err
}

func unsqueeze(_ *onnx.Node, shape tensor.Shape, axes []int) (tensor.Shape, error) {
	to := make(tensor.Shape, len(shape)+len(axes))
	added, err := axisSet(axes, len(to))
	for axis := 0; axis < len(to) && err == nil; axis++ {
		to[axis] = 1
		if !added[axis] {
			to[axis], shape = shape[0], shape[1:]
		}
	}
	return to, err
}

var errAxis = errors.New("an axis is outside the shape, or given twice")

// axisSet reads axes of which the negative ones count from the end.
func axisSet(axes []int, rank int) (map[int]bool, error) {
	set := map[int]bool{}
	for _, axis := range axes {
		if axis < -rank || axis >= rank || set[(axis+rank)%rank] {
			return nil, errAxis
		}
		set[(axis+rank)%rank] = true
	}
	return set, nil
}

// countParts tells a Split how many outputs it has, which opsets before 18 leave to the node.
func countParts(n *onnx.Node, c *casefile.Case) {
	if _, sized := c.Attrs["split"]; n.Standard() && n.Op == "Split" && !sized {
		c.Attrs["num_outputs"] = formula.Num(len(n.Outputs))
	}
}

// bindingAlignment is WebGPU's default minStorageBufferOffsetAlignment.
const bindingAlignment = 256

// asViews gives the offset of each of a node's outputs within its input, if the node need not copy anything:
// a Transpose that moves only axes of size 1, or a Split of one row, as both are when one token is decoded,
// or a copy that changes nothing.
func asViews(node op.Node) (offsets []int, ok bool) {
	c := node.Call.Case
	if node.Operator.Domain != op.ONNXDomain || len(c.Inputs) != 1 || len(c.Inputs[0].Shape) == 0 {
		return nil, false
	}
	shape := c.Inputs[0].Shape
	switch c.Op {
	case "Transpose":
		order, err := c.Attrs["perm"].IntList()
		order = slices.DeleteFunc(order, func(axis int) bool { return axis >= 0 && axis < len(shape) && shape[axis] == 1 })
		return []int{0}, err == nil && slices.IsSorted(order) && (len(order) == 0 || order[0] >= 0)
	case "Expand", "Tile", "Slice":
		steps, _ := c.Attrs["steps"].IntList() // nil if it is absent
		return []int{0}, c.Outputs[0].Count() == shape.Count() && !slices.ContainsFunc(steps, func(step int) bool { return step < 0 })
	case "Split":
		axis, err := c.Attrs["axis"].Int()
		ok = err == nil && shape[:(axis+len(shape))%len(shape)].Count() == 1
		at := 0
		for _, t := range c.Outputs {
			offsets, ok, at = append(offsets, at), ok && at%bindingAlignment == 0 && t.Count() > 0, at+t.Bytes()
		}
	}
	return offsets, ok
}

// WithViews drops the nodes whose outputs already lie in their input, unless keep wants one to run.
func WithViews(g *op.Graph, keep func(op.Node) bool) *op.Graph {
	views := map[string]program.Place{}
	resolved := func(places map[string]program.Place) map[string]program.Place {
		places = maps.Clone(places)
		for name, place := range places {
			if view, ok := views[place.Tensor]; ok {
				places[name] = view
			}
		}
		return places
	}
	results := g.ResultTensors()
	with := &op.Graph{Model: g.Model, Results: g.Results}
	for _, node := range g.Nodes {
		node.Tensors = resolved(node.Tensors)
		offsets, ok := asViews(node)
		if !ok || keep(node) || slices.ContainsFunc(node.Writes(), func(name string) bool { return results[name] }) {
			with.Nodes = append(with.Nodes, node)
			continue
		}
		from := node.Tensors[node.Call.Case.Inputs[0].Name]
		for i, name := range node.Writes() {
			views[name] = program.Place{Tensor: from.Tensor, Offset: from.Offset + offsets[i]}
		}
	}
	return with
}
