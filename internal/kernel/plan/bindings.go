package plan

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
)

// fromPlainWGSL takes a shader as it is, and checks that the step fills the slots that it uses.
func (b *builder) fromPlainWGSL(s *shader, def *manifest.Dispatch, defines map[string]string) {
	file, err := b.sources.read(fileRequest{name: def.Shader})
	if err == nil {
		s.Source, err = b.expand(s, wgsl.File(file.Path, file.text), defines, nil)
	}
	if err != nil {
		b.fail(err)
		return
	}
	s.path, s.mentions, s.module = file.Path, wgsl.Mentions(s.Code), wgsl.Parse(s.Code)
	b.checkEntry(s.module, def)
	s.used = s.module.UsedBy(def.Entry)
	for _, v := range s.used {
		if !slices.ContainsFunc(def.Bindings, func(given manifest.Binding) bool { return fills(given, v) }) {
			b.failAt(def.Node.Get("bindings"), "nothing is given for %s, at @group(%d) @binding(%d) in %s", v.Name, v.Group, v.Binding, def.Shader)
		}
	}
}

// bindings fills the slots of plain WGSL.
func (b *builder) bindings(def *manifest.Dispatch, s *shader) (bindings []program.Binding) {
	slots := slices.Concat(s.used, s.module.Buffers) // two entry points may each have a variable in one slot
	for _, given := range def.Bindings {
		isFilled := func(v wgsl.Buffer) bool { return fills(given, v) }
		slot, declared := lists.Find(slots, isFilled)
		if !declared {
			b.failAt(given.Node, "%s declares no buffer at @group(%d) @binding(%d)", def.Shader, given.Group, given.Index)
			return nil
		}
		binding := program.Binding{Group: given.Group, Index: given.Index, Access: accessOf(slot)}
		switch {
		case given.Tensor == "":
			used, _ := lists.Find(s.used, isFilled)
			binding.Words = b.wordsFor(given.Node.Get("uniform"), s, used.Name, given.Uniform, uniformUnit)
		case b.tensor(given.Tensor) == nil:
			binding.Words = []uint32{0} // the slot of an absent input still needs a buffer
		default:
			binding.Tensor, binding.Exact = given.Tensor, s.mentions["arrayLength"] || binding.Access == program.Uniform
			b.narrow(&binding, given)
		}
		bindings = append(bindings, binding)
	}
	return bindings
}

// bindingAlignment is WebGPU's default minStorageBufferOffsetAlignment.
const bindingAlignment = 256

// narrow applies a binding's "offset" and "size".
func (b *builder) narrow(binding *program.Binding, given manifest.Binding) {
	offset, bytes := given.Node.Get("offset"), b.paddedBytes(given.Tensor)
	binding.Offset = b.count(offset, given.Offset)
	if binding.Offset%bindingAlignment != 0 || binding.Offset >= max(bytes, 1) {
		b.failAt(offset, "%d must be a multiple of %d bytes, and below the %d of %s", binding.Offset, bindingAlignment, bytes, given.Tensor)
	}
	size, left := given.Node.Get("size"), bytes-binding.Offset
	binding.Size = b.count(size, given.Size)
	if given.Size != nil && (binding.Size == 0 || binding.Size%wordBytes != 0 || binding.Size > left) {
		b.failAt(size, "%d must be a multiple of 4 bytes, from 4 to the %d that are left of %s", binding.Size, left, given.Tensor)
	}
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

// checkEntry checks the step's entry point and constants against the shader. One in which it finds no entry point is left to the compiler.
func (b *builder) checkEntry(m *wgsl.Module, def *manifest.Dispatch) {
	for _, c := range def.Constants {
		if b.err == nil && !slices.Contains(m.Overrides, c.Name) && !slices.Contains(m.Overrides, "") {
			b.failAt(def.Node.Get("constants", c.Name), "%s has no such override%s", def.Shader, spell.Hint(c.Name, m.Overrides))
		}
	}
	if len(m.Entries) > 0 && m.Entry(def.Entry) == "" {
		b.failAt(def.Node.Get("entry"), "must be an entry point of %s: %s", def.Shader, strings.Join(m.Entries, ", "))
	}
}
