package suite

import (
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/spell"
)

// evidence reports whether something in a case points to an operator.
type evidence func(*library.Operator, *casefile.Case) bool

// countCases is the number of cases that have the evidence.
func countCases(e evidence, o *library.Operator, drafts []casefile.Draft) int {
	return len(lists.Filter(drafts, func(d casefile.Draft) bool { return e(o, d.Case) }))
}

// likeliest keeps the operators that the most cases point to. If no case points to any, it keeps them all.
func likeliest(e evidence, operators []*library.Operator, drafts []casefile.Draft) (kept []*library.Operator, cases int) {
	for _, o := range operators {
		switch n := countCases(e, o, drafts); {
		case n > cases:
			kept, cases = []*library.Operator{o}, n
		case n == cases:
			kept = append(kept, o)
		}
	}
	return kept, cases
}

// guess picks the operator of cases that name none, or returns nil. It weighs the
// strongest evidence first: tensors, attributes, whose operator it is, and last the cases' names.
func guess(operators []*library.Operator, drafts []casefile.Draft) *library.Operator {
	fitting := lists.Except(operators, func(o *library.Operator) bool {
		// A built-in fusion has the tensors of its parts, and no file from elsewhere is of one.
		return o.Fusion != nil && o.IsBuiltin() || countCases(hasTensorsOf, o, drafts) == 0
	})
	likely, _ := likeliest(fits, fitting, drafts)
	likely = preferUsers(likely, drafts)
	likely, _ = likeliest(namedAfter, likely, drafts)
	likely, _ = likeliest(hasWordOf, likely, drafts)
	if len(likely) != 1 {
		return nil
	}
	// A lone input says little, since most operators call theirs "input" or "x", known to us or not.
	o := likely[0]
	if !o.IsBuiltin() || slices.ContainsFunc(drafts, func(d casefile.Draft) bool { return len(d.Case.Inputs) > 1 && hasTensorsOf(o, d.Case) }) {
		return o
	}
	if named, n := likeliest(namedAfter, operators, drafts); n > 0 && !slices.Contains(named, o) {
		return nil
	} else if n == 0 && countCases(hasTellingWordOf, o, drafts) == 0 {
		return nil
	}
	return o
}

// preferUsers drops the built-in operators if a user's own fits too, since that was loaded
// for a reason. A built-in one stays if every case is named after it, and the user's is not.
func preferUsers(operators []*library.Operator, drafts []casefile.Draft) []*library.Operator {
	users := lists.Except(operators, (*library.Operator).IsBuiltin)
	return lists.Except(operators, func(o *library.Operator) bool {
		inUsersName := func(own *library.Operator) bool { return strings.Contains(spell.Fold(own.Name), spell.Fold(o.Name)) }
		return len(users) > 0 && o.IsBuiltin() && (countCases(namedAfter, o, drafts) < len(drafts) || slices.ContainsFunc(users, inUsersName))
	})
}

func hasTensorsOf(o *library.Operator, c *casefile.Case) bool {
	for _, t := range c.Outputs {
		if _, known := op.Find(o.Outputs, t.Name); !known {
			return false
		}
	}
	missing := len(lists.Except(o.Inputs, func(p op.Param) bool { return p.Optional }))
	for _, t := range c.Inputs {
		if p, known := op.Find(o.Inputs, t.Name); !known {
			return false
		} else if !p.Optional {
			missing--
		}
	}
	return missing == 0 && (len(c.Inputs) > 0 || len(o.Inputs) == 0)
}

// fits reports whether a case has the operator's tensors and required attributes, and no others.
func fits(o *library.Operator, c *casefile.Case) bool {
	known := 0
	for _, a := range o.Attrs {
		if _, given := c.Attrs[a.Name]; given {
			known++
		} else if !a.Optional && a.Default.Kind == formula.Missing {
			return false
		}
	}
	return known == len(c.Attrs) && hasTensorsOf(o, c)
}

var word = regexp.MustCompile(`[a-z]+|[0-9]+`)

func words(name string) []string { return word.FindAllString(strings.ToLower(name), -1) }

// namedAfter looks for the operator's name as whole words, so that "matmul-2d" is not named after Mul.
func namedAfter(o *library.Operator, c *casefile.Case) bool {
	parts, name := words(c.Name), spell.Fold(o.Name)
	for first := range parts {
		joined := ""
		for i := first; i < len(parts) && len(joined) < len(name); i++ {
			joined += parts[i]
		}
		if joined == name {
			return true
		}
	}
	return false
}

func hasWordOf(o *library.Operator, c *casefile.Case) bool {
	return slices.ContainsFunc(o.Words, func(w string) bool { return strings.Contains(spell.Fold(c.Name), w) })
}

// hasTellingWordOf is hasWordOf, where the word is more than a detail of some other operator's
// case: it leads the case's name, begins the operator's, or comes with the operator's attributes.
func hasTellingWordOf(o *library.Operator, c *casefile.Case) bool {
	for i, w := range words(c.Name) {
		if slices.Contains(o.Words, w) && (i == 0 || strings.HasPrefix(spell.Fold(o.Name), w) || len(c.Attrs) > 0 && fits(o, c)) {
			return true
		}
	}
	return false
}
