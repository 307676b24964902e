package defined

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
)

// drawRest adds to a valid case of a fused operator what its manifest's "random" leaves out: the attributes
// of its parts, as each part draws them, and optional outputs. It keeps those with which the case stays valid.
func (f *Fusion) drawRest(d *random.Drawer, o *op.Operator, call *op.Call) {
	form := f.formOf(call.Case.Attrs)
	for _, part := range form.Parts {
		seed := d.Uint64()
		if len(part.Operator.Attrs) == 0 || part.Operator.Draw == nil {
			continue
		}
		own := random.NewDrawer(part.Operator.Name, seed, 0)
		part.Operator.Draw(own)
		for _, name := range own.Attrs.Names() {
			_, fixed := part.Fixed[name]
			_, drawn := d.Attrs[part.AttrName(name)]
			if fixed || drawn {
				continue
			}
			d.Attrs[part.AttrName(name)] = own.Attrs[name]
			if with, _ := o.Bind(shapesOf(d.Case)); with == nil || with.Case.Unsupported != "" {
				delete(d.Attrs, part.AttrName(name))
			}
		}
	}
	d.Outputs = map[string]random.Input{}
	for _, name := range f.Outputs {
		if wanted := d.OneIn(2); !wanted || call.Case.Tensor(name) != nil {
			continue
		}
		c := shapesOf(d.Case)
		c.Outputs = []casefile.Tensor{{Name: name}}
		if with, _ := o.Bind(c); with != nil {
			t := with.Case.Tensor(name)
			d.Outputs[name] = random.Input{DType: t.DType, Shape: t.Shape}
		}
	}
}

// shapesOf is a drawn case without its contents and outputs.
func shapesOf(drawn random.Case) *casefile.Case {
	c := &casefile.Case{Attrs: drawn.Attrs}
	for _, name := range slices.Sorted(maps.Keys(drawn.Inputs)) {
		c.Inputs = append(c.Inputs, casefile.Tensor{Name: name, DType: drawn.Inputs[name].DType, Shape: drawn.Inputs[name].Shape})
	}
	return c
}
