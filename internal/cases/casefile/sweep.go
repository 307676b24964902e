package casefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/text/formula"
	"example.com/wgslbench/internal/text/jsondoc"
)

// maxSwept limits the cases that the sweeps of one file make.
const maxSwept = 10000

// member is one case of a family: its arguments, and what they add to the family's name.
type member struct {
	args   formula.Scope
	suffix string
}

// family reads a case, or with a "sweep" one for each combination of its values.
func (r *reader) family(node jsondoc.Node) (drafts []Draft) {
	for _, m := range r.sweep(node.Get("sweep")) {
		d := r.draft(node, m)
		drafts = append(drafts, d)
		if !d.Sound {
			break // the others would repeat the fault
		}
	}
	return drafts
}

// sweep lists the combinations, with the last argument changing fastest.
func (r *reader) sweep(node jsondoc.Node) []member {
	members := []member{{args: formula.Scope{}}}
	for _, arg := range node.AtMost(maxEntries).Members() {
		if !arg.IsList() || arg.Len() == 0 {
			arg.Errorf("must be a list of one or more values")
			return nil
		}
		if r.swept+len(members)*arg.Len() > maxSwept {
			node.Errorf("the file's sweeps make more than the limit of %d cases", maxSwept)
			return nil
		}
		var more []member
		for _, m := range members {
			for _, item := range arg.Items() {
				args := maps.Clone(m.args)
				args[arg.Name] = item.Required().Value()
				more = append(more, member{args, m.suffix + "-" + arg.Name + "=" + label(args[arg.Name])})
			}
		}
		members = more
	}
	if node.Present() {
		r.swept += len(members)
	}
	return members
}

// label spells a value for a case's name.
func label(v formula.Value) string {
	if v.Kind != formula.List {
		return cmp.Or(v.Str, v.String())
	}
	return strings.Join(lists.Map(v.Items, label), "x")
}

// readsArgs tells an expression from plain text, such as an attribute may have.
func readsArgs(node jsondoc.Node) bool {
	return node.IsText() && strings.Contains(node.Text(), "args.")
}

// resolve reads a value in which any text that mentions args is an expression.
func resolve(c *Case, node jsondoc.Node) formula.Value {
	switch {
	case node.IsList() && slices.ContainsFunc(node.Items(), readsArgs):
		return formula.ListOf(node.Items(), func(item jsondoc.Node) formula.Value { return resolve(c, item) })
	case !readsArgs(node):
		return node.Value()
	}
	e := node.Expr()
	if e == nil {
		return formula.Num(0)
	}
	env := formula.Env{Scope: formula.Scope{"args": formula.Nested(c.Args)}}
	v, err := env.Eval(e)
	if err != nil {
		node.Errorf("%v", err)
		return formula.Num(0)
	}
	return v
}

// resolveNumber reads a number that may be an expression. It is nil if the node is absent.
func resolveNumber(c *Case, node jsondoc.Node) *float64 {
	if !node.Present() {
		return nil
	}
	if !readsArgs(node) {
		return new(node.Float(0))
	}
	f, err := resolve(c, node).Float()
	if err != nil {
		node.Errorf("%v", err)
	}
	return &f
}
