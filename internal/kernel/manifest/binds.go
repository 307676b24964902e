package manifest

import "slices"

// Binds reports whether any step of the variant names a tensor.
func (v *Variant) Binds(tensor string) bool {
	return slices.ContainsFunc(slices.Concat(v.Prepare, v.Steps), func(s Step) bool {
		return slices.ContainsFunc(s.Uses, func(u Use) bool { return u.Tensor == tensor }) ||
			slices.ContainsFunc(s.Bindings, func(b Binding) bool { return b.Tensor == tensor })
	})
}
