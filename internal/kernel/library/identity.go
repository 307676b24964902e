package library

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
)

// Resolve finds the operator of a name, given in any case and with or without a domain.
// A wrong domain gets a warning, unless the name means another operator there.
func (l *Library) Resolve(full string) (o *Operator, warning string, err error) {
	domain, name := op.SplitName(full)
	i := l.index(name)
	if i < 0 {
		return nil, "", fmt.Errorf("unknown operator %q (--kernels DIR can define more)%s", name, spell.Hint(name, l.Names()))
	}
	o = l.Operators[i]
	switch {
	case o.InDomain(domain):
		return o, "", nil
	case o.HasNamesake:
		return nil, "", fmt.Errorf("unknown operator %q (--kernels DIR can define more); %s is a different one", domain+"."+o.Name, o.FullName())
	}
	return o, fmt.Sprintf("%s is not in the domain %s; taking it as %s", o.Name, domain, o.FullName()), nil
}

// Find is Resolve without its messages.
func (l *Library) Find(full string) *Operator {
	o, _, _ := l.Resolve(full)
	return o
}

// FindAt is Resolve for a name that a file gives or implies, and reports its messages at that place.
func (l *Library) FindAt(place jsondoc.Node, full string) *Operator {
	o, warning, err := l.Resolve(full)
	if err != nil {
		place.Errorf("%v", err)
	} else if warning != "" {
		place.Warnf("%s", warning)
	}
	return o
}

// Hides reports whether a user's definition has taken the name of a built-in operator.
func (l *Library) Hides(name string) bool {
	i := l.index(name)
	return i >= 0 && l.Operators[i].hides
}

// index finds a bare name. A library has one operator of each, so that OP/NAME needs no domain.
func (l *Library) index(name string) int {
	return slices.IndexFunc(l.Operators, func(o *Operator) bool { return strings.EqualFold(o.Name, name) })
}

// define adds the operator that a manifest defines. It takes the place of a built-in
// one of its name, so that a new built-in operator breaks nobody's folder.
func (l *Library) define(s source) {
	node := s.Node.Get("define")
	o := &Operator{Operator: s.Define.Operator(), Fusion: s.Define.Fusion}
	if s.label != "" {
		o.definition = node
		o.Domain, _ = op.SplitName(s.Node.Get("op").Text())
	}
	i := l.index(o.Name)
	if i < 0 {
		l.Operators = append(l.Operators, o)
		return
	}
	old := l.Operators[i]
	switch {
	case old.IsBuiltin():
		node.Notef("this hides the built-in operator %s, with its variants and cases", old.FullName())
		o.hides, o.HasNamesake = true, old.HasNamesake
		if o.Domain != "" && old.InDomain(o.Domain) {
			o.AlsoIn = append([]string{old.Domain}, old.AlsoIn...)
		}
		l.Operators = append(slices.Delete(l.Operators, i, i+1), o)
	case node.Value().String() != old.definition.Value().String():
		node.Warnf("%s defines %s differently, and that definition is used", old.definition.Where().File, old.Name)
	}
}
