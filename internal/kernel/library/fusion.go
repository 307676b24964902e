package library

import (
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
)

// defineFused adds an operator that is a graph of others, and reports whether it did.
// A built-in one is left out if a user's definition hides it or any of its parts.
func (l *Library) defineFused(s source) bool {
	builtin, hidden := s.label == "", s.label == "" && l.index(s.Op) >= 0
	s.ReadFusion(func(name jsondoc.Node) *op.Operator {
		if builtin && l.Hides(op.BareName(name.Text())) {
			hidden = true
			return nil
		}
		part := l.FindAt(name, name.Text())
		if part == nil {
			return nil
		} else if part.Fusion != nil {
			name.Errorf("%s is fused itself; give its parts instead", part.Name)
		}
		return part.Operator
	})
	if hidden || s.doc.Faults() > 0 {
		return false
	}
	if builtin {
		l.Operators = append(l.Operators, &Operator{Operator: s.Define.Operator()})
	} else {
		l.define(s)
	}
	return true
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
func (l *Library) PlainParts() Variant { return l.composed(manifest.Plain, "") }

func (l *Library) composed(name, summary string) Variant {
	return Variant{Variant: &manifest.Variant{Name: name, Summary: summary}, Name: name, Parts: l}
}

// Of finds the library's entry for a contract.
func (l *Library) Of(contract *op.Operator) *Operator { return l.Operators[l.index(contract.Name)] }
