package plan

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
)

// fromPlainWGSL takes a shader as it is, and checks that the step fills the slots that it uses.
func (b *builder) fromPlainWGSL(s *shader, def *manifest.Dispatch, defines map[string]string) error {
	file, err := b.sources.read(fileRequest{name: def.Shader})
	if err != nil {
		return err
	}
	source, err := b.sources.preprocess(wgsl.File(file.Path, file.text), defines)
	if err != nil {
		return err
	}
	if s.Source, err = wgsl.Unroll(source, nil); err != nil {
		return err
	}
	s.path, s.mentions, s.module = file.Path, wgsl.Mentions(s.Code), wgsl.Parse(s.Code)
	entry, err := chooseEntry(s.module, def)
	if err != nil {
		return err
	}
	s.used = s.module.UsedBy(entry)
	for _, v := range s.used {
		if !slices.ContainsFunc(def.Bindings, func(given manifest.Binding) bool { return fills(given, v) }) {
			return mistake(def.Node.Get("bindings"), fmt.Errorf("nothing is given for %s, at @group(%d) @binding(%d) in %s", v.Name, v.Group, v.Binding, def.Shader))
		}
	}
	return nil
}

// bindings fills the slots of plain WGSL.
func (b *builder) bindings(def *manifest.Dispatch, s *shader) (bindings []program.Binding, err error) {
	slots := slices.Concat(s.used, s.module.Buffers) // two entry points may each have a variable in one slot
	for _, given := range def.Bindings {
		i := slices.IndexFunc(slots, func(v wgsl.Buffer) bool { return fills(given, v) })
		if i < 0 {
			return nil, mistake(given.Node, fmt.Errorf("%s declares no buffer at @group(%d) @binding(%d)", def.Shader, given.Group, given.Index))
		}
		binding := program.Binding{Group: given.Group, Index: given.Index, Access: accessOf(slots[i])}
		switch {
		case given.Tensor == "":
			binding.Words, err = b.wordsFor(s, s.usedAt(given), given.Uniform, uniformUnit)
			err = mistake(given.Node.Get("uniform"), err)
		case b.tensor(given.Tensor) == nil:
			binding.Words = []uint32{0} // the slot of an absent input still needs a buffer
		default:
			binding.Tensor, binding.Exact = given.Tensor, s.mentions["arrayLength"] || binding.Access == program.Uniform
			err = b.narrow(&binding, given)
		}
		if err != nil {
			return nil, err
		}
		bindings = append(bindings, binding)
	}
	return bindings, nil
}

// bindingAlignment is WebGPU's default minStorageBufferOffsetAlignment.
const bindingAlignment = 256

// narrow applies a binding's "offset" and "size".
func (b *builder) narrow(binding *program.Binding, given manifest.Binding) (err error) {
	bytes := b.paddedBytes(given.Tensor)
	if given.Offset != nil {
		node := given.Node.Get("offset")
		if binding.Offset, err = b.count(node, given.Offset); err != nil {
			return err
		}
		if binding.Offset%bindingAlignment != 0 || binding.Offset >= max(bytes, 1) {
			return mistake(node, fmt.Errorf("%d must be a multiple of %d bytes, and below the %d of %s", binding.Offset, bindingAlignment, bytes, given.Tensor))
		}
	}
	if given.Size != nil {
		node, left := given.Node.Get("size"), bytes-binding.Offset
		if binding.Size, err = b.count(node, given.Size); err != nil {
			return err
		}
		if binding.Size == 0 || binding.Size%wordBytes != 0 || binding.Size > left {
			return mistake(node, fmt.Errorf("%d must be a multiple of 4 bytes, from 4 to the %d that are left of %s", binding.Size, left, given.Tensor))
		}
	}
	return nil
}

// usedAt names the variable that the entry point uses in a slot, if any.
func (s *shader) usedAt(slot manifest.Binding) string {
	for _, v := range s.used {
		if fills(slot, v) {
			return v.Name
		}
	}
	return ""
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

// chooseEntry checks the step's entry point and constants against the shader. It gives
// "" where it cannot tell the entry point, and leaves that to the compiler.
func chooseEntry(d *wgsl.Module, def *manifest.Dispatch) (string, error) {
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
