package manifest

import "slices"

// Binds reports whether any step of the variant gives a tensor to a shader, or copies it.
func (v *Variant) Binds(tensor string) bool {
	return slices.ContainsFunc(Flatten(slices.Concat(v.Prepare, v.Steps)), func(s Step) bool {
		if s.Dispatch == nil {
			return s.Copy != nil && s.Copy.From.Tensor == tensor
		}
		return slices.ContainsFunc(s.Dispatch.Uses, func(u Use) bool { return u.Tensor == tensor }) ||
			slices.ContainsFunc(s.Dispatch.Bindings, func(b Binding) bool { return b.Tensor == tensor })
	})
}
