package recording

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// A dispatch is also a call of an operator that is named after its shader. `import` writes
// that operator's manifest, and a user's variant of it can then take the dispatch's place.

// GroupsAttr is the attribute that has a dispatch's numbers of workgroups.
const GroupsAttr = "groups"

// BeforeSuffix ends the name of the input that has an output's earlier contents.
const BeforeSuffix = "_before"

// Operand is a binding of a dispatch, as tensors of its operator.
type Operand struct {
	program.Binding
	Variable Variable
	// Name is that of an input, or else that of an output whose earlier contents are the input Before.
	Name, Before string
	DType        tensor.DType
	Count        int
	// Mixed says that the elements have several types, so that the tensor has their words.
	Mixed bool
}

// Operands gives those that a dispatch's shader uses. Whatever the shader may write is an output.
func (s Shaders) Operands(c *program.Command) (operands []Operand) {
	for i, v := range s.Variables(c) {
		if v.Unused {
			continue
		}
		b := c.Bindings[i]
		o := Operand{Binding: b, Variable: v, Name: fmt.Sprintf("%s_%d_%d", cmp.Or(v.Name, "buffer"), b.Group, b.Index), DType: tensor.Uint32, Count: len(b.Words)}
		o.Name = strings.TrimLeft(notInName.ReplaceAllString(o.Name, "_"), "_0123456789")
		if b.Tensor != "" && b.Access != program.Uniform {
			o.DType, o.Mixed = v.UniformType(b.Size)
		}
		if b.Tensor != "" {
			o.Count = b.Size / o.DType.Bytes(1)
		}
		if v.MayWrite {
			o.Before = o.Name + BeforeSuffix
		}
		operands = append(operands, o)
	}
	return operands
}

// Input is the operand's input, without contents unless they are the binding's own words.
func (o *Operand) Input() casefile.Tensor {
	t := casefile.Tensor{Name: cmp.Or(o.Before, o.Name), DType: o.DType, Shape: tensor.Shape{o.Count}}
	if o.Tensor == "" {
		packed, _ := binary.Append(nil, binary.LittleEndian, o.Words) // it takes any slice of numbers
		t.Data = &gen.Spec{Kind: gen.Values, Packed: packed}
	}
	return t
}

// CaseOf gives a dispatch as a case of its shader's operator, without the contents of its buffers.
func CaseOf(c *program.Command, operands []Operand) *casefile.Case {
	asCase := &casefile.Case{Op: Stem(c.Shader), Name: "recorded", Attrs: formula.Scope{GroupsAttr: formula.Ints(c.Groups[:])}}
	for _, o := range operands {
		asCase.Inputs = append(asCase.Inputs, o.Input())
	}
	return asCase
}

// InPlace moves the steps of a variant from its operator's tensors to where a dispatch has those.
// Other tensors are the variant's scratch, and get the names that scratch gives.
func InPlace(p *program.Program, operands []Operand, scratch func(name string) string) (steps []program.Command, err error) {
	byName := map[string]*Operand{}
	for i := range operands {
		byName[operands[i].Name] = &operands[i]
	}
	for _, step := range p.AllSteps() {
		step.Bindings = slices.Clone(step.Bindings)
		for i, b := range step.Bindings {
			if o := byName[b.Tensor]; o != nil && o.Tensor == "" {
				step.Bindings[i].Tensor, step.Bindings[i].Words = "", o.Words
			} else if o != nil {
				step.Bindings[i].Size, step.Bindings[i].Exact = cmp.Or(b.Size, o.Size-b.Offset), false
			}
		}
		step = step.Relocated(func(name string) program.Place {
			if o := byName[name]; o != nil {
				return program.Place{Tensor: o.Tensor, Offset: o.Offset}
			}
			return program.Place{Tensor: scratch(name)}
		})
		if buffer := step.Clash(); buffer != "" {
			return nil, fmt.Errorf("the page keeps several tensors in %s, and WebGPU does not let %s bind it in these ways; keep the page's read and read_write", buffer, step.Shader)
		}
		steps = append(steps, step)
	}
	return steps, nil
}
