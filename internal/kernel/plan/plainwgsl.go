package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// fromPlainWGSL takes a shader as it is, and fills the slots that it declares.
func (b *builder) fromPlainWGSL(step *Step, def manifest.Step) error {
	source, err := fs.ReadFile(b.Variant.Files, def.Shader)
	if err != nil {
		return err
	}
	step.Code = text(source)
	declared := readDeclarations(step.Code)
	entry, err := chooseEntry(declared, def)
	if err != nil {
		return err
	}
	used := declared.usedBy(entry)
	for _, v := range used {
		if !slices.ContainsFunc(def.Bindings, v.isFilledBy) {
			return mistake(def.Node.Get("bindings"), fmt.Errorf("nothing is given for %s, at @group(%d) @binding(%d) in %s", v.name, v.group, v.index, def.Shader))
		}
	}
	buffers := slices.Concat(used, declared.buffers) // two entry points may each have a variable in one slot
	measuresArrays := mentions(step.Code)["arrayLength"]
	for _, given := range def.Bindings {
		i := slices.IndexFunc(buffers, func(v bufferVar) bool { return v.isFilledBy(given) })
		if i < 0 {
			return mistake(given.Node, fmt.Errorf("%s declares no buffer at @group(%d) @binding(%d)", def.Shader, given.Group, given.Index))
		}
		binding := Binding{Group: given.Group, Index: given.Index, Tensor: given.Tensor, Access: buffers[i].access}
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
		case binding.Access == Uniform:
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

func (v bufferVar) isFilledBy(b manifest.Binding) bool {
	return b.Group == v.group && b.Index == v.index
}

// uniformWords gives a word for a number, and one for each item of a list, as a vector or an array needs.
func (b *builder) uniformWords(field manifest.Field) ([]uint32, error) {
	value, err := field.Value.Eval(b.scope)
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
func chooseEntry(d declarations, def manifest.Step) (string, error) {
	for _, c := range def.Constants {
		if !slices.Contains(d.overrides, c.Name) && !slices.Contains(d.overrides, "-1") {
			return "", mistake(def.Node.Get("constants", c.Name), fmt.Errorf("%s has no such override%s", def.Shader, spell.Hint(c.Name, d.overrides)))
		}
	}
	switch {
	case len(d.entries) == 0:
		return "", nil
	case def.Entry == "" && len(d.entries) == 1:
		return d.entries[0], nil
	case !slices.Contains(d.entries, def.Entry):
		return "", mistake(def.Node.Get("entry"), fmt.Errorf("must be an entry point of %s: %s", def.Shader, strings.Join(d.entries, ", ")))
	}
	return def.Entry, nil
}
