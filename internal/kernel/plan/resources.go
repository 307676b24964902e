package plan

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
)

// findResources looks at what a shader's entry point uses besides buffers.
func (s *shader) findResources(def *manifest.Dispatch) error {
	entry := def.Entry
	if entry == "" && len(s.module.Entries) == 1 {
		entry = s.module.Entries[0]
	}
	if !slices.Contains(s.module.Entries, entry) {
		return nil // the compiler will say what is wrong
	}
	handles := s.module.Handles(entry)
	if len(handles) > 0 {
		return mistake(def.Node.Get("shader"), fmt.Errorf("%s uses %s, a %s, but textures and samplers are not supported: a kernel can use only buffers",
			def.Shader, handles[0].Name, handles[0].Type))
	}
	s.immediate = s.module.Immediate(entry)
	if s.immediate != "" && len(def.Immediates) == 0 {
		return mistake(def.Node.Get("immediates"), fmt.Errorf("nothing is given for %s, the var<immediate> of %s", s.immediate, def.Shader))
	}
	return nil
}
