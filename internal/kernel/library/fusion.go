package library

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
)

// defineFused adds the operators that are graphs of others, and returns the sources that still count.
// A built-in one is left out if a user's definition has taken its name or that of any of its parts.
func (l *Library) defineFused(sources []source) []source {
	var usersFused []string
	for _, s := range sources {
		if s.Fused() && s.label != "" {
			usersFused = append(usersFused, s.Op)
		}
	}
	takenByUser := func(name string) bool {
		return l.Hides(name) || slices.ContainsFunc(usersFused, func(fused string) bool { return strings.EqualFold(fused, name) })
	}
	return slices.DeleteFunc(sources, func(s source) bool {
		if !s.Fused() || s.doc.Faults() > 0 {
			return false
		}
		builtin := s.label == ""
		hidden := builtin && (l.index(s.Op) >= 0 || takenByUser(s.Op))
		s.ReadFusion(func(node jsondoc.Node) *op.Operator {
			name := op.BareName(node.Text())
			known := l.Find(name)
			if builtin && takenByUser(name) {
				hidden = true
			} else if takenByUser(name) && !l.Hides(name) || known != nil && known.Fusion != nil {
				node.Errorf("%s is fused itself; give its parts instead", name)
			} else if part := l.FindAt(node, node.Text()); part != nil {
				return part.Operator
			}
			return nil
		})
		switch {
		case hidden || s.doc.Faults() > 0:
		case builtin:
			l.Operators = append(l.Operators, &Operator{Operator: s.Define.Operator(), Fusion: s.Define.Fusion})
		default:
			l.define(s)
		}
		return hidden
	})
}

// addUnfused gives a fused operator its baseline. For a user's operator that is
// the default, so that their variants are timed in turn with it and held against it.
func (l *Library) addUnfused(o *Operator) {
	unfused := l.composed(manifest.Unfused, "Its parts one after another, each by its default variant")
	o.partsPlain = new(l.PlainParts())
	if !o.IsBuiltin() {
		o.Variants = slices.Insert(o.Variants, 0, unfused)
		return
	}
	own := slices.IndexFunc(o.Variants, func(v Variant) bool { return v.Folder != "" })
	if own < 0 {
		own = len(o.Variants)
	}
	o.Variants = slices.Insert(o.Variants, own, unfused)
}

// PlainParts is the variant that runs the calls of a graph one after another, each by its plain variant.
func (l *Library) PlainParts() Variant { return l.composed("plain parts", "") }

func (l *Library) composed(name, summary string) Variant {
	return Variant{Variant: &manifest.Variant{Name: name, Summary: summary}, Name: name, Parts: l}
}

// Of finds the library's entry for a contract.
func (l *Library) Of(contract *op.Operator) *Operator { return l.Operators[l.index(contract.Name)] }
