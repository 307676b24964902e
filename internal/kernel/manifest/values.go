package manifest

import (
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// Limits on the named values of a variant, and on the rows of one file.
const (
	maxValues = 1024
	maxRows   = 1024
)

// Tunable is a whole number that changes speed and not the result. Its default is among the variant's Values.
type Tunable struct {
	Name       string
	Candidates []int
}

// PlaceOf finds where a condition or a value of the variant's Values is written.
func (v *Variant) PlaceOf(e *formula.Expr) jsondoc.Node { return v.places[e] }

// addValues reads the "defaults", "tunables" and "let" of the variant or of a file that it includes.
func (v *Variant) addValues(node jsondoc.Node) {
	for _, row := range node.Get("defaults").AtMost(maxRows).Items() {
		when := v.placedExpr(row.Get("when"))
		for _, m := range row.Required().AtMost(maxValues).Members() {
			if m.Name != "when" {
				v.addRule(m, formula.Rule{When: when, Value: v.placedExpr(m.Required())})
			}
		}
	}
	for _, m := range node.Get("tunables").AtMost(maxValues).Members() {
		m.OnlyKeys("default", "candidates")
		tunable := Tunable{Name: m.Name, Candidates: m.Get("candidates").Ints()}
		if !v.declared[m.Name] {
			v.Tunables = append(v.Tunables, tunable)
			v.definition(m).Whole = true
		}
		v.declared[m.Name] = true
		if m.Get("default").Present() {
			v.addRule(m, formula.Rule{Value: v.placedExpr(m.Get("default"))})
		}
	}
	for _, m := range node.Get("let").AtMost(maxValues).Members() {
		if node.Get("tunables", m.Name).Present() {
			m.Errorf("a tunable has this name too")
		}
		v.declared[m.Name] = true
		v.addRule(m, formula.Rule{Value: v.placedExpr(m.Required())})
	}
}

func (v *Variant) placedExpr(node jsondoc.Node) *formula.Expr {
	e := node.Expr()
	if e != nil {
		v.places[e] = node
	}
	return e
}

// addRule puts a rule after those that the name has, unless one of those always holds.
func (v *Variant) addRule(m jsondoc.Member, rule formula.Rule) {
	d := v.definition(m)
	if !isTotal(*d) {
		d.Rules = append(d.Rules, rule)
	}
}

func (v *Variant) definition(m jsondoc.Member) *formula.Definition {
	if v.valueIndex[m.Name] == 0 {
		v.Values = append(v.Values, formula.Definition{Name: identifier(m.Node, m.Name)})
		v.valueIndex[m.Name] = len(v.Values)
	}
	return &v.Values[v.valueIndex[m.Name]-1]
}

// isTotal reports whether the definition has a value in every case.
func isTotal(d formula.Definition) bool {
	return len(d.Rules) > 0 && d.Rules[len(d.Rules)-1].When == nil
}

// checkValues finds the names that some case would leave without a value, such as a slip in a row.
func (v *Variant) checkValues() {
	if len(v.Values) > maxValues {
		v.Node.Errorf("has %d tunables and named values; the limit is %d", len(v.Values), maxValues)
		return
	}
	for _, d := range v.Values {
		switch {
		case isTotal(d):
		case d.Whole:
			v.Field("tunables", d.Name).Get("default").Required()
		case d.Rules[0].Value != nil:
			v.PlaceOf(d.Rules[0].Value).Errorf(`needs a value for the other cases, from "tunables", "let" or a row without "when"`)
		}
	}
}
