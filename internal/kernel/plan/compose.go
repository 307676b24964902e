package plan

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
)

//go:embed compose.wgsl
var composeShader string

// composer joins the plans of a fused operator's parts into one, with scratch for the tensors between them.
//
// As the reference, it also carries each part's error bound to the outputs, since a fused kernel rounds
// in other places than the parts do. A part runs again for each input that an earlier part wrote,
// with that input moved by its own bound, and the change in the part's outputs is added to their bounds.
type composer struct {
	Request
	plan *Plan
	// written has the tensors that the parts so far have written.
	written map[string]casefile.Tensor
	// carrying has those of them whose bounds include an earlier part's, and so may be far more than a rounding.
	carrying map[string]bool
}

func compose(r Request) (*Plan, error) {
	c := &composer{
		Request: r, plan: &Plan{Variant: r.Variant.Name, Preferred: true},
		written: map[string]casefile.Tensor{}, carrying: map[string]bool{},
	}
	for _, node := range r.Call.Graph.Nodes {
		part, err := c.planPart(node)
		if err != nil {
			return nil, fmt.Errorf("in its %s: %w", node.Operator.Name, err)
		}
		names := map[string]string{}
		for name, place := range node.Tensors {
			names[name] = place.Tensor
		}
		c.add(node, part, names)
		if r.WithBounds {
			c.carryBounds(node, part, names)
		}
	}
	for i := range c.plan.Scratch {
		if err := fits(&c.plan.Scratch[i], r.Device); err != nil {
			return nil, err
		}
	}
	return c.plan, nil
}

// planPart takes a part's plain variant for the reference, and else the first that is preferred or can run.
func (c *composer) planPart(node op.Node) (*Plan, error) {
	o := c.Variant.Parts.Of(node.Operator)
	request := Request{Call: node.Call, Device: DeviceFor(c.Call.Case, c.Device), WithBounds: c.WithBounds}
	if c.Variant.Name != manifest.Unfused {
		plain, ok := o.Reference()
		if !ok {
			return nil, unfit("%s has no plain variant", o.Name)
		}
		request.Variant = plain
		return Build(request)
	}
	own := lists.Filter(o.Variants, func(v library.Variant) bool { return v.Folder == o.Variants[0].Folder })
	for _, onlyPreferred := range []bool{true, false} {
		for _, request.Variant = range own {
			if p, err := Choose(request); err == nil && onlyPreferred && !p.Preferred {
				continue
			}
			if p, err := Build(request); !IsUnfit(err) {
				return p, err
			}
		}
	}
	return nil, unfit("no variant can run it")
}

// add appends a part's steps, with its tensors under the given names.
func (c *composer) add(node op.Node, part *Plan, names map[string]string) {
	names = maps.Clone(names)
	for _, t := range node.Call.Case.Outputs {
		names[BoundName(t.Name)] = BoundName(names[t.Name])
		t.Name = names[t.Name]
		if c.Call.Case.Tensor(t.Name) == nil {
			c.plan.Scratch = append(c.plan.Scratch, t)
		}
		c.written[t.Name] = t
	}
	for _, t := range part.Scratch {
		names[t.Name] = cmp.Or(names[t.Name], fmt.Sprintf("%s_%d", t.Name, len(c.plan.Scratch)))
		t.Name = names[t.Name]
		c.plan.Scratch = append(c.plan.Scratch, t)
	}
	for _, start := range part.Start {
		start.Tensor, start.From = names[start.Tensor], names[start.From]
		if source, isWritten := c.written[start.From]; isWritten {
			c.between("copy", source, source.Name, start.Tensor, 0, 0)
		} else {
			c.plan.Start = append(c.plan.Start, start)
		}
	}
	underNames := func(step program.Command) program.Command {
		return renamed(step, func(tensor string) string { return names[tensor] })
	}
	prepare := lists.Map(part.Prepare, underNames)
	if slices.ContainsFunc(prepare, c.readsWritten) {
		c.plan.Steps = append(c.plan.Steps, prepare...)
	} else {
		c.plan.Prepare = append(c.plan.Prepare, prepare...)
	}
	c.plan.Steps = append(c.plan.Steps, lists.Map(part.Steps, underNames)...)
	c.plan.Accuracy = cmp.Or(c.plan.Accuracy, part.Accuracy)
	c.plan.Features = lists.SortedSet(c.plan.Features, part.Features)
}

func (c *composer) readsWritten(step program.Command) bool {
	for tensor := range step.Tensors() {
		if _, isWritten := c.written[tensor]; isWritten {
			return true
		}
	}
	return false
}

func (c *composer) carryBounds(node op.Node, part *Plan, names map[string]string) {
	outputs := lists.Filter(node.Call.Case.Outputs, func(t casefile.Tensor) bool { return t.DType.IsFloat() })
	for _, t := range outputs {
		if !slices.ContainsFunc(part.Scratch, func(s casefile.Tensor) bool { return s.Name == BoundName(t.Name) }) {
			y := c.written[names[t.Name]]
			c.between("tolerate", y, y.Name, c.scratchLike(y, BoundName(y.Name)), node.Call.Tolerance.Rel, node.Call.Tolerance.Abs)
		}
	}
	computed := lists.Except(node.Call.Case.Inputs, func(t casefile.Tensor) bool {
		_, isWritten := c.written[names[t.Name]]
		return !isWritten || !t.DType.IsFloat()
	})
	for i := range computed {
		c.runMoved(node, part, names, computed[i:i+1], outputs)
	}
	if node.Operator.Name == "Softmax" && len(computed) > 0 && computed[0].DType == tensor.Float16 {
		scores, weights := names[computed[0].Name], names[outputs[0].Name]
		c.between("blur", c.written[scores], weights, BoundName(weights), 0, 0)
	}
	for _, t := range outputs {
		c.carrying[names[t.Name]] = len(computed) > 0
	}
	// The errors of int8 are so large that the product of two counts, where both factors are near zero.
	if c.Call.Int8.Taken && len(computed) > 1 {
		c.runMoved(node, part, names, computed, outputs)
	}
}

// runMoved runs a part again with some inputs moved, and widens its outputs' bounds by how much they change.
func (c *composer) runMoved(node op.Node, part *Plan, names map[string]string, inputs, outputs []casefile.Tensor) {
	moved, suffix := maps.Clone(names), fmt.Sprintf("_moved%d", len(c.plan.Scratch))
	for _, input := range inputs {
		x := c.written[names[input.Name]]
		moved[input.Name] = c.scratchLike(x, x.Name+suffix+"_"+input.Name)
		c.written[moved[input.Name]] = casefile.Tensor{Name: moved[input.Name], DType: x.DType, Shape: x.Shape}
	}
	for _, t := range node.Call.Case.Outputs {
		moved[t.Name] += suffix
	}
	before := len(c.plan.Steps)
	c.add(node, part, moved)
	again := slices.Clone(c.plan.Steps[before:])
	c.plan.Steps = c.plan.Steps[:before]
	for _, m := range movesFor(node.Call, inputs[0].DType, c.carrying[names[inputs[0].Name]]) {
		for _, input := range inputs {
			x := c.written[names[input.Name]]
			c.between("perturb", x, BoundName(x.Name), moved[input.Name], m.reach, 0)
		}
		c.plan.Steps = append(c.plan.Steps, again...)
		if node.Call.Terms <= 1 {
			c.runMirrored(again, names, moved, inputs, outputs)
		}
		for _, t := range outputs {
			c.between("widen", c.written[names[t.Name]], moved[t.Name], BoundName(names[t.Name]), m.weight, 0)
		}
	}
}

// runMirrored repeats a move the other way, and keeps each output's larger change. Near a bend, such as Relu's, only one way shows any.
func (c *composer) runMirrored(again []program.Command, names, moved map[string]string, inputs, outputs []casefile.Tensor) {
	const first = "_first"
	for _, t := range outputs {
		t.Name = moved[t.Name]
		c.between("copy", t, t.Name, c.scratchLike(t, t.Name+first), 0, 0)
	}
	for _, t := range inputs {
		c.between("mirror", c.written[names[t.Name]], names[t.Name], moved[t.Name], 0, 0)
	}
	c.plan.Steps = append(c.plan.Steps, again...)
	for _, t := range outputs {
		c.between("farther", c.written[names[t.Name]], moved[t.Name]+first, moved[t.Name], 0, 0)
	}
}

// move is one run of a part on a changed input. Each element moves by a random share of reach times
// its bound, or with a reach of 0 by exactly its bound. The change in an output counts weight times.
type move struct{ reach, weight float64 }

// movesFor gives one move where that is enough: an elementwise part then shows its very sensitivity, and the bound of
// a long product already allows for rounding its terms. Where a few inputs meet in one output, as in a short filter or
// a softmax, their moves can cancel. Eight more, of random sizes, all cancel for an estimated one element in a billion.
// They reach far, so that float16 can tell their sizes apart.
//
// A long product needs them too if its terms carry more than a rounding, as a softmax's weights do. Such a bound
// has been widened once already, so the eight then count as one.
func movesFor(call *op.Call, input tensor.DType, carrying bool) []move {
	const more, reach, longProduct = 8, 16, 64
	whole := []move{{0, 1}}
	allowsRounding := call.Flops > longProduct*float64(call.Case.Outputs[0].Count()) && (call.MatrixUnits || input != tensor.Float16)
	switch {
	case call.Terms > 1 && !allowsRounding:
		return append(whole, slices.Repeat([]move{{reach, 0.5 / reach}}, more)...)
	case call.Terms > 1 && carrying:
		return append(whole, slices.Repeat([]move{{reach, 1.0 / more / reach}}, more)...)
	}
	return whole
}

func (c *composer) scratchLike(t casefile.Tensor, name string) string {
	c.plan.Scratch = append(c.plan.Scratch, casefile.Tensor{Name: name, DType: t.DType, Shape: t.Shape})
	return name
}

// between adds a step of compose.wgsl.
func (c *composer) between(entry string, values casefile.Tensor, others, result string, factor, absolute float64) {
	const wordsPerGroup, mostGroups = 2048, 4096
	words := (values.Bytes() + 3) / 4
	params := []uint32{
		uint32(words), uint32(values.DType.Bits()), uint32(len(c.plan.Steps)),
		math.Float32bits(float32(factor)), math.Float32bits(float32(absolute)),
	}
	c.plan.Steps = append(c.plan.Steps, program.Command{
		Shader: "compose.wgsl", Code: composeShader, Entry: entry, Groups: [3]int{min(words/wordsPerGroup+1, mostGroups), 1, 1},
		Bindings: []program.Binding{
			{Index: 0, Access: program.Uniform, Words: params}, {Index: 1, Access: program.Read, Tensor: values.Name},
			{Index: 2, Access: program.Read, Tensor: others}, {Index: 3, Access: program.ReadWrite, Tensor: result},
		},
	})
}
