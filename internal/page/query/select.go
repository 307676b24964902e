package query

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
)

// DType is the type by which a case is picked: that of its first output.
func DType(call *op.Call) string {
	if len(call.Case.Outputs) == 0 {
		return ""
	}
	return call.Case.Outputs[0].DType.String()
}

func (q Query) selection(filter string) suite.Selection {
	return suite.Selection{Preset: strings.Join(q.Presets, ","), Filter: filter, Primary: q.Primary}
}

// Listed returns the cases that pass the filters. Unlike the command's, the text filter ignores case.
func (q Query) Listed(calls []*op.Call) ([]*op.Call, error) {
	filter := q.Filter
	if _, err := regexp.Compile(filter); err == nil && filter != "" && !slices.ContainsFunc(calls, func(c *op.Call) bool { return c.Case.ID() == filter }) {
		filter = "(?i)" + filter
	}
	listed, err := q.selection(filter).Apply(calls)
	among := func(names []string, name string) bool {
		return len(names) == 0 || slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
	}
	return slices.DeleteFunc(listed, func(c *op.Call) bool { return !among(q.Operators, c.Case.Op) || !among(q.DTypes, DType(c)) }), err
}

// Gone returns the ticked names that none of the calls has.
func (q Query) Gone(calls []*op.Call) []string {
	return lists.Except(q.Cases, func(id string) bool {
		return slices.ContainsFunc(calls, func(c *op.Call) bool { return c.Case.ID() == id })
	})
}

// Selected returns the cases to run: those of all that are ticked, or else those that are listed.
func (q Query) Selected(all, listed []*op.Call) []*op.Call {
	if len(q.Cases) == 0 {
		return listed
	}
	return lists.Filter(all, func(c *op.Call) bool { return slices.Contains(q.Cases, c.Case.ID()) })
}

// Quick is a selection that ends soon: the smoke preset on a GPU, and otherwise each operator's cheapest case, if that is small.
func Quick(calls []*op.Call, software bool) []*op.Call {
	smoke, _ := suite.Selection{Preset: suite.SoftwarePreset}.Apply(calls) // there is no filter to be wrong
	if len(smoke) > 0 && !software {
		return smoke
	}
	cheapest := lists.Map(lists.GroupBy(calls, func(c *op.Call) string { return c.Case.Op }), func(ofOperator []*op.Call) *op.Call {
		return slices.MinFunc(ofOperator, func(a, b *op.Call) int { return cmp.Compare(cost(a), cost(b)) })
	})
	small := lists.Except(cheapest, func(c *op.Call) bool { return cost(c) > quickCost })
	if len(small) > 0 && software {
		return small
	}
	return cheapest
}

// quickCost is the most bytes and operations that a software adapter gets through in a few seconds.
const quickCost = 1e8

func cost(call *op.Call) float64 { return float64(call.Case.Bytes()) + call.Flops }
