package manifest

import (
	"slices"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

const maxOperators = 256

// operators reads one name or a list of them.
func operators(node jsondoc.Node) []jsondoc.Node {
	names := []jsondoc.Node{node}
	if node.IsList() && node.AtMost(maxOperators).Len() > 0 {
		names = node.Items()
	}
	for _, name := range names {
		text := name.Text()
		if name.IsText() {
			identifier(name, op.BareName(text))
		}
	}
	return names
}

// served reads a variant's own "op", which picks among the manifest's operators. Without it, the variant serves all.
func (m *Manifest) served(node jsondoc.Node) (names []string) {
	all := lists.Map(m.Ops, func(name jsondoc.Node) string { return op.BareName(name.Value().Str) })
	if !node.Present() {
		return all
	}
	for _, item := range operators(node) {
		name := op.BareName(item.Value().Str)
		names = append(names, name)
		if item.IsText() && !slices.Contains(all, name) {
			item.Errorf("%q is not among the manifest's operators%s", name, spell.Hint(name, all))
		}
	}
	return names
}

// clashes reports whether two variants have one name and an operator in common.
func (v *Variant) clashes(other *Variant) bool {
	return v.Name == other.Name && slices.ContainsFunc(v.Ops, func(name string) bool { return slices.Contains(other.Ops, name) })
}
