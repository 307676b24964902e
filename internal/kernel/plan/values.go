package plan

import (
	"maps"
	"slices"

	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// defineValues gives the tunables and the "let" values. Given tunables take the place of their defaults.
func (b *builder) defineValues() error {
	v := b.Variant
	definitions := slices.Clone(v.Values)
	for _, t := range v.Tunables {
		n, given := findTunable(b.Call.Case.Tunables, t.Name)
		if !given {
			n, given = findTunable(b.Tunables, t.Name)
		}
		if !given {
			continue
		}
		if n < 1 && len(t.Candidates) > 0 && n < slices.Min(t.Candidates) {
			return unfit("cannot take %d for the tunable %s", n, t.Name)
		}
		b.env.Scope[t.Name] = formula.Num(n)
		definitions = slices.DeleteFunc(definitions, func(d formula.Definition) bool { return d.Name == t.Name })
	}
	err := b.define(definitions)
	for _, t := range v.Tunables {
		b.plan.Tunables[t.Name] = int(b.env.Scope[t.Name].Num)
	}
	return err
}

func (b *builder) define(definitions []formula.Definition) error {
	if failure := b.env.Define(definitions); failure != nil {
		return mistake(b.Variant.PlaceOf(failure.Expr), failure)
	}
	return nil
}

// findTunable finds a tunable by a name in any style.
func findTunable(tunables map[string]int, name string) (int, bool) {
	for _, key := range slices.Sorted(maps.Keys(tunables)) {
		if spell.Fold(key) == spell.Fold(name) {
			return tunables[key], true
		}
	}
	return 0, false
}
