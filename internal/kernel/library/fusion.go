package library

import (
	"slices"
	"strings"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/defined"
	"example.com/wgslbench/internal/text/jsondoc"
)

// defineFused adds the operators that are graphs of others.
func (l *Library) defineFused(fused []source) {
	findPart := func(node jsondoc.Node) *op.Operator {
		name := op.BareName(node.Text())
		known := l.Find(name)
		if known != nil && known.Fusion != nil || slices.ContainsFunc(fused, func(s source) bool { return s.defines(name) }) {
			node.Errorf("%s is fused itself; give its parts instead", name)
		} else if part := l.FindAt(node, node.Text()); part != nil {
			return part.Operator
		}
		return nil
	}
	for _, s := range fused {
		if s.doc.Faults() == 0 {
			s.ReadFusion(findPart)
		}
		if s.doc.Faults() == 0 {
			l.define(s)
		}
	}
}

func (s source) defines(name string) bool { return s.Define != nil && strings.EqualFold(s.Op, name) }

// isDisplacedBy reports whether a user's definition takes the name of a built-in fusion, or that of any of its parts.
func (o *Operator) isDisplacedBy(s source) bool {
	if o.Fusion == nil || s.doc.Faults() > 0 {
		return false
	}
	return s.defines(o.Name) || slices.ContainsFunc(o.Fusion.Forms, func(form defined.Form) bool {
		return slices.ContainsFunc(form.Parts, func(p defined.Part) bool { return s.defines(p.Operator.Name) })
	})
}

// addUnfused gives a fused operator its baseline. For a user's operator that is
// the default, so that their variants are timed in turn with it and held against it.
func (l *Library) addUnfused(o *Operator) {
	unfused := l.composed(manifest.Unfused, "Its parts one after another, each by its default variant")
	o.partsPlain = new(l.composed("plain parts", "Its parts one after another, each by its plain variant"))
	if o.IsBuiltin() {
		o.Variants = append(o.Variants, unfused)
	} else {
		o.Variants = slices.Insert(o.Variants, 0, unfused)
	}
}

// Fusions lists those of the fused operators.
func (l *Library) Fusions() (users, builtin []*defined.Fusion) {
	for _, o := range l.Operators {
		if o.Fusion != nil && o.IsBuiltin() {
			builtin = append(builtin, o.Fusion)
		} else if o.Fusion != nil {
			users = append(users, o.Fusion)
		}
	}
	return users, builtin
}

func (l *Library) composed(name, summary string) Variant {
	return Variant{Variant: &manifest.Variant{Name: name, Summary: summary}, Name: name, Parts: l}
}

// Of finds the library's entry for a contract.
func (l *Library) Of(contract *op.Operator) *Operator { return l.Operators[l.index(contract.Name)] }
