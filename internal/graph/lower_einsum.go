package graph

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/tensor"
)

// label names an axis of an Einsum: by its letter, or by a negative number that counts from the end of the ellipsis.
type label = rune

// operand is a tensor of an Einsum. Its axes of size 1 have no labels, so that they broadcast.
type operand struct {
	name   string
	labels []label
}

// einsum is a parsed equation.
type einsum struct {
	*lowering
	operands []operand
	result   []label
	sizes    map[label]int
}

// einsum multiplies the operands from left to right, and sums over an axis as soon as nothing later has it.
func (l *lowering) einsum() {
	if slices.Contains(l.node.Inputs, "") || slices.ContainsFunc(l.inputs, isUnsized) {
		return
	}
	e := &einsum{lowering: l, sizes: map[label]int{}}
	if l.err = e.parse(l.node.Attr("equation").Value.Str); l.err != nil {
		return
	}
	product := e.summed(e.operands[0], e.neededFrom(1))
	for i := 1; i < len(e.operands); i++ {
		later := e.neededFrom(i + 1)
		product = e.times(product, e.summed(e.operands[i], slices.Concat(product.labels, later)), later)
	}
	ordered := e.transposed(product, among(e.result, product.labels))
	l.add("Identity", l.output(0), []string{l.reshape(ordered, e.shapeOf(e.result)...)})
}

var einsumTerm = regexp.MustCompile(`^([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)$`)

// labelsOf reads a term. Its ellipsis, if it has one, stands for so many axes.
func labelsOf(term string, ellipsis int) (labels []label, ok bool) {
	parts := einsumTerm.FindStringSubmatch(term)
	if parts == nil {
		return nil, false
	}
	labels = []label(parts[1])
	for i := ellipsis; i > 0 && parts[2] != ""; i-- {
		labels = append(labels, label(-i))
	}
	return append(labels, []label(parts[3])...), true
}

func (e *einsum) parse(equation string) error {
	left, right, explicit := strings.Cut(strings.ReplaceAll(equation, " ", ""), "->")
	terms := strings.Split(left, ",")
	if len(terms) != len(e.inputs) {
		return fmt.Errorf("its equation %q has %d terms for %d inputs", equation, len(terms), len(e.inputs))
	}
	ellipsis := 0
	for i, term := range terms {
		spare := len(e.inputs[i].shape) - len(strings.ReplaceAll(term, ".", ""))
		if err := e.addOperand(i, term, spare); err != nil {
			return err
		}
		ellipsis = max(ellipsis, spare)
	}
	if !explicit {
		once := func(l label) bool { return l > 0 && strings.Count(left, string(l)) == 1 }
		right = "..." + string(lists.Filter(slices.Sorted(maps.Keys(e.sizes)), once))
	}
	result, ok := labelsOf(right, ellipsis)
	if !ok || !slices.Equal(result, lists.Distinct(among(result, slices.Collect(maps.Keys(e.sizes))))) {
		return fmt.Errorf("the result of its equation %q must name axes of the inputs, each once", equation)
	}
	e.result = result
	return nil
}

func (e *einsum) addOperand(position int, term string, ellipsis int) error {
	shape := e.inputs[position].shape
	labels, ok := labelsOf(term, ellipsis)
	if !ok || len(labels) != len(shape) {
		return fmt.Errorf("the term %q of its equation does not fit the shape %s", term, shape)
	}
	var kept []label
	for axis, l := range labels {
		switch size, seen := e.sizes[l]; {
		case slices.Contains(labels[:axis], l):
			return lackError("of a diagonal")
		case !seen || size == 1:
			e.sizes[l] = shape[axis]
		case shape[axis] != 1 && shape[axis] != size:
			return fmt.Errorf("axis %d of input %d has the size %d, but an earlier input gives it %d", axis, position, shape[axis], size)
		}
		if shape[axis] != 1 {
			kept = append(kept, l)
		}
	}
	e.operands = append(e.operands, operand{e.reshape(e.input(position), e.shapeOf(kept)...), kept})
	return nil
}

// neededFrom lists the labels of the result, and of the operands from a position on.
func (e *einsum) neededFrom(position int) []label {
	return slices.Concat(e.result, slices.Concat(lists.Map(e.operands[position:], func(o operand) []label { return o.labels })...))
}

func (e *einsum) shapeOf(labels []label) tensor.Shape {
	return lists.Map(labels, func(l label) int { return e.sizes[l] })
}

// summed sums over the axes that are not needed.
func (e *einsum) summed(o operand, needed []label) operand {
	if spare := without(o.labels, needed); spare != nil {
		return operand{e.add("ReduceSum", "", []string{o.name}, listAttr("axes", o.axes(spare)...), numberAttr("keepdims", 0)), among(o.labels, needed)}
	}
	return o
}

// times is one MatMul. The axes that both have are its batch if they are needed later, and else are summed over.
func (e *einsum) times(a, b operand, later []label) operand {
	shared, rows, columns := among(a.labels, b.labels), without(a.labels, b.labels), without(b.labels, a.labels)
	batch, inner := among(shared, later), without(shared, later)
	matrices := func(o operand, down, across []label) string {
		ordered := e.transposed(o, slices.Concat(batch, down, across))
		return e.reshape(ordered, append(e.shapeOf(batch), e.shapeOf(down).Count(), e.shapeOf(across).Count())...)
	}
	product, labels := e.add("MatMul", "", []string{matrices(a, rows, inner), matrices(b, inner, columns)}), slices.Concat(batch, rows, columns)
	return operand{e.reshape(product, e.shapeOf(labels)...), labels}
}

func (e *einsum) transposed(o operand, order []label) string {
	if slices.Equal(o.labels, order) {
		return o.name
	}
	return e.add("Transpose", "", []string{o.name}, listAttr("perm", o.axes(order)...))
}

func (o operand) axes(labels []label) []int {
	return lists.Map(labels, func(l label) int { return slices.Index(o.labels, l) })
}

func among(labels, others []label) []label {
	return lists.Filter(labels, func(l label) bool { return slices.Contains(others, l) })
}

func without(labels, others []label) []label {
	return lists.Except(labels, func(l label) bool { return slices.Contains(others, l) })
}
