package plan

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
)

// fromPlainWGSL takes a shader as it is, and fills the slots that it declares.
func (b *builder) fromPlainWGSL(step *program.Command, def manifest.Step) error {
	source, err := readFile(b.Variant.Variant, def.Shader)
	if err == nil {
		source, err = b.expand(source, def, nil)
	}
	if err != nil {
		return err
	}
	step.Code, step.Origins = source.Code, source.Origins
	declared := wgsl.Parse(step.Code)
	entry, err := chooseEntry(declared, def)
	if err != nil {
		return err
	}
	used := declared.UsedBy(entry)
	for _, v := range used {
		if !slices.ContainsFunc(def.Bindings, func(given manifest.Binding) bool { return fills(given, v) }) {
			return mistake(def.Node.Get("bindings"), fmt.Errorf("nothing is given for %s, at @group(%d) @binding(%d) in %s", v.Name, v.Group, v.Binding, def.Shader))
		}
	}
	buffers := slices.Concat(used, declared.Buffers) // two entry points may each have a variable in one slot
	measuresArrays := wgsl.Mentions(step.Code)["arrayLength"]
	for _, given := range def.Bindings {
		i := slices.IndexFunc(buffers, func(v wgsl.Buffer) bool { return fills(given, v) })
		if i < 0 {
			return mistake(given.Node, fmt.Errorf("%s declares no buffer at @group(%d) @binding(%d)", def.Shader, given.Group, given.Index))
		}
		binding := program.Binding{Group: given.Group, Index: given.Index, Tensor: given.Tensor, Access: accessOf(buffers[i])}
		for _, field := range given.Uniform {
			words, err := b.uniformWords(field)
			if err != nil {
				return mistake(given.Node.Get("uniform"), err)
			}
			binding.Words = append(binding.Words, words...)
		}
		switch {
		case given.Tensor == "":
		case b.tensor(given.Tensor) == nil:
			binding.Tensor, binding.Words = "", []uint32{0} // the slot of an absent input still needs a buffer
		case binding.Access == program.Uniform:
			return mistake(given.Node, errors.New("a tensor needs a storage binding, but the shader declares a uniform"))
		default:
			binding.Exact = measuresArrays
			if err := b.narrow(&binding, given); err != nil {
				return err
			}
		}
		step.Bindings = append(step.Bindings, binding)
	}
	return nil
}

func fills(b manifest.Binding, v wgsl.Buffer) bool { return b.Group == v.Group && b.Index == v.Binding }

func accessOf(v wgsl.Buffer) program.Access {
	switch {
	case v.Uniform:
		return program.Uniform
	case v.Writable:
		return program.ReadWrite
	}
	return program.Read
}

// uniformWords gives a word for a number, and one for each item of a list, as a vector or an array needs.
func (b *builder) uniformWords(field manifest.Field) ([]uint32, error) {
	value, err := b.env.Eval(field.Value)
	if err != nil {
		return nil, err
	}
	items := value.Items
	if value.Kind != formula.List {
		items = []formula.Value{value}
	}
	var words []uint32
	for _, item := range items {
		f, err := item.Float()
		if lo, hi := field.Type.Range(); err != nil || f < lo || f > hi || !field.Type.IsFloat() && f != math.Trunc(f) {
			return nil, fmt.Errorf("%q gives %s, which is not a value of type %s", field.Value.Source, item, field.Type)
		}
		words = append(words, uint32(field.Type.Encode(f)))
	}
	return words, nil
}

// chooseEntry checks the step's entry point and constants against the shader. It gives
// "" where it cannot tell the entry point, and leaves that to the compiler.
func chooseEntry(d *wgsl.Module, def manifest.Step) (string, error) {
	for _, c := range def.Constants {
		if !slices.Contains(d.Overrides, c.Name) && !slices.Contains(d.Overrides, "") {
			return "", mistake(def.Node.Get("constants", c.Name), fmt.Errorf("%s has no such override%s", def.Shader, spell.Hint(c.Name, d.Overrides)))
		}
	}
	switch {
	case len(d.Entries) == 0:
		return "", nil
	case def.Entry == "" && len(d.Entries) == 1:
		return d.Entries[0], nil
	case !slices.Contains(d.Entries, def.Entry):
		return "", mistake(def.Node.Get("entry"), fmt.Errorf("must be an entry point of %s: %s", def.Shader, strings.Join(d.Entries, ", ")))
	}
	return def.Entry, nil
}
