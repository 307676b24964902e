package casefile

import (
	"regexp"
	"slices"

	"example.com/wgslbench/internal/text/filekind"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// Files from other harnesses have keys of their own, so an unknown key is only a warning.
// But if it holds values, a run without them would pass for a check of them.

// checkKeys is Node.Keys, but also refuses an unknown key that holds values.
func checkKeys(node jsondoc.Node, vital, other []string) {
	known := slices.Concat(vital, other)
	for _, m := range node.Members() {
		if slices.Contains(known, m.Name) || !holdsValues(m.Node) && (!namesValues.MatchString(m.Name) || !holdsNumber(m.Node)) {
			continue
		}
		if nearest, isSlip := spell.Nearest(m.Name, known); isSlip {
			m.Errorf("unknown key; did you mean %q?", nearest)
		} else {
			m.Errorf(`unknown key, whose values would be left out; expected values go under outputs.NAME.data, an input's under inputs.NAME.data, and anything else under "provenance"`)
		}
		other = append(slices.Clone(other), m.Name)
	}
	node.Keys(vital, other)
}

// namesValues matches the keys under which even a lone number is contents, and not some other harness's setting.
var namesValues = regexp.MustCompile(`(?i)^(expect|golden|want|result|ref|output|answer|truth|target|value|fill)`)

func holdsNumber(node jsondoc.Node) bool {
	return isNumber(node) || node.IsObject() && slices.ContainsFunc(node.Members(), func(m jsondoc.Member) bool { return holdsNumber(m.Node) })
}

// holdsValues reports whether a node has, at any depth, a list of numbers, a tensor, or a reference to either.
func holdsValues(node jsondoc.Node) bool {
	switch {
	case node.IsText():
		return slices.Contains([]filekind.Kind{filekind.Tensors, filekind.RawData}, filekind.ByName(node.Text()))
	case node.IsList():
		return node.Len() > 0 && (isNumber(node.Index(0)) || holdsValues(node.Index(0)))
	case node.IsObject():
		return slices.ContainsFunc(node.Members(), func(m jsondoc.Member) bool {
			return slices.Contains([]string{"data", "kind", "$ref"}, m.Name) || holdsValues(m.Node)
		})
	}
	return false
}

var number = regexp.MustCompile(`(?i)^[-+]?([\d.]+(e[-+]?\d+)?|nan|inf(inity)?)$`)

func isNumber(node jsondoc.Node) bool { return number.MatchString(node.Digits()) }
