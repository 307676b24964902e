package plan

import (
	"fmt"
	"maps"
	"slices"

	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/text/spell"
	"example.com/wgslbench/internal/wgsl"
)

// definition is a tunable's default or a "let" that is yet to be evaluated.
type definition struct {
	name    string
	expr    *formula.Expr
	reads   map[string]bool
	node    jsondoc.Node
	tunable bool
}

// defineValues gives the tunables and the "let" values in the order in which
// they need each other, so that a default can build on a named value.
func (b *builder) defineValues() error {
	v := b.Variant
	var pending []definition
	for _, t := range v.Tunables {
		n, given := lookup(b.Call.Case.Tunables, t.Name)
		if !given {
			n, given = lookup(b.Tunables, t.Name)
		}
		if given && n < 1 && len(t.Candidates) > 0 && n < slices.Min(t.Candidates) {
			return unfit("cannot take %d for the tunable %s", n, t.Name)
		}
		if given {
			b.scope[t.Name], b.plan.Tunables[t.Name] = formula.Num(n), n
		} else {
			pending = append(pending, definition{t.Name, t.Default, wgsl.Mentions(t.Default.Source), v.Field("tunables", t.Name, "default"), true})
		}
	}
	for _, let := range v.Let {
		pending = append(pending, definition{let.Name, let.Expr, wgsl.Mentions(let.Expr.Source), v.Field("let", let.Name), false})
	}
	ready := func(d definition) bool {
		return !slices.ContainsFunc(pending, func(other definition) bool { return other.name != d.name && d.reads[other.name] })
	}
	for len(pending) > 0 {
		i := max(slices.IndexFunc(pending, ready), 0) // what looks like a circle may be a field of the same name
		d := pending[i]
		value, err := d.expr.Eval(b.scope)
		if err != nil && !ready(d) {
			err = fmt.Errorf("%w: some values need each other in a circle", err)
		}
		if err == nil && d.tunable {
			b.plan.Tunables[d.name], err = value.Int()
			value = formula.Num(b.plan.Tunables[d.name])
		}
		if err != nil {
			return mistake(d.node, err)
		}
		b.scope[d.name], pending = value, slices.Delete(pending, i, i+1)
	}
	return nil
}

// lookup finds a tunable by a name in any style.
func lookup(tunables map[string]int, name string) (int, bool) {
	for _, key := range slices.Sorted(maps.Keys(tunables)) {
		if spell.Fold(key) == spell.Fold(name) {
			return tunables[key], true
		}
	}
	return 0, false
}
