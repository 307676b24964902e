package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// choice is what the query makes of the cases.
type choice struct {
	builtin                      bool
	all, listed, selected, quick []*op.Call
	command                      string
	// gone are the ticked cases that do not exist.
	gone []string
	// err says why the text filter is of no use.
	err error
}

func (a *App) choose() *choice {
	if a.choice != nil {
		return a.choice
	}
	c := &choice{all: a.loaded.Calls}
	if c.builtin = a.query.Builtin || !a.loaded.GivesCases; c.builtin {
		c.all = slices.DeleteFunc(slices.Clone(a.builtin), func(call *op.Call) bool { return a.loaded.Library.Hides(call.Case.Op) })
	}
	c.listed, c.err = a.query.Listed(c.all)
	c.selected, c.quick = a.query.Selected(c.listed), query.Quick(c.all, a.environment != nil && a.environment.Software)
	if c.gone = a.query.Gone(c.all); len(c.gone) > 0 && len(a.query.Ticked(c.listed)) == 0 {
		c.selected = nil // not all of them, which nobody asked for
	}
	if len(c.selected) > 0 {
		c.command = a.query.Command(c.all, c.selected, a.served.With(a.dropped).Arguments(!c.builtin), c.builtin)
	}
	a.choice = c
	return c
}

// picker is the tab of cases.
type picker struct {
	Query query.Query
	// Sources has a choice only if the user has given cases.
	Sources           []option
	Facets            []facet
	Headline          int
	Variants, Without []option

	Watched, Dropped   []string
	Pasting, Filtering bool

	Pasted string
	// Unsaved are the pastes that the command names.
	Unsaved []string

	FilterError, Summary, Command string
	Copied, Ticked, NoCases       bool
	Rows                          []caseRow
	More                          int
}

// option is a box, a radio button or an item of a menu.
type option struct {
	Value, Label string
	Count        int
	On           bool
}

func sortOptions(options []option) {
	slices.SortFunc(options, func(a, b option) int { return strings.Compare(strings.ToLower(a.Value), strings.ToLower(b.Value)) })
}

// facet is a parameter that narrows the list.
type facet struct {
	Name, Title string
	Options     []option
}

// caseRow is comparable, so that it need be rendered only once.
type caseRow struct {
	// Heading is the operator, if this is its first case in the list.
	Heading string
	// Index is its place among all the cases.
	Index                  int
	ID, Name, Preset       string
	Shapes, Memory         string
	Notes, Unfit           string
	Headline, Ticked, Idle bool
}

func (a *App) picker() *picker {
	c, q := a.choose(), a.query
	p := &picker{
		Query: q, Command: c.command, Copied: a.copied, Pasting: a.pasting, Filtering: a.filtering, Pasted: a.pasted,
		Watched: a.served.Roots(), Dropped: a.dropped.Roots(),
		Ticked: len(q.Ticked(c.listed))+len(c.gone) > 0, NoCases: len(c.all) == 0, Variants: a.variants(), Without: a.features(),
		Facets: []facet{
			newFacet("operator", "Operator", q.Operators, c.all, func(call *op.Call) string { return call.Case.Op }),
			newFacet("preset", "Preset", q.Presets, c.all, func(call *op.Call) string { return call.Case.Preset }),
			newFacet("dtype", "Output type", q.DTypes, c.all, query.DType),
		},
	}
	sortOptions(p.Facets[0].Options)
	slices.SortStableFunc(p.Facets[1].Options, func(a, b option) int {
		return slices.Index(casefile.Presets, a.Value) - slices.Index(casefile.Presets, b.Value)
	})
	if own := len(a.loaded.Calls); a.loaded.GivesCases {
		p.Sources = []option{{"0", "Your cases", own, !c.builtin}, {"1", "Built-in cases", len(a.builtin), c.builtin}}
	}
	for _, f := range a.dropped.Cases {
		if f.Pasted && !c.builtin {
			p.Unsaved = append(p.Unsaved, f.Name)
		}
	}
	for _, call := range c.all {
		if call.Case.Primary {
			p.Headline++
		}
	}
	if c.err != nil {
		p.FilterError = report.Printable(c.err.Error())
	}
	p.Summary = fmt.Sprintf("%d of %s selected", len(c.selected), report.Count(len(c.all), "case"))
	shown := c.listed[:min(len(c.listed), a.limit)]
	p.More = len(c.listed) - len(shown)
	index := 0
	for i, call := range shown {
		index += slices.Index(c.all[index:], call)
		row := a.caseRow(call, index)
		if row.Idle = p.Ticked && !row.Ticked; i == 0 || shown[i-1].Case.Op != call.Case.Op {
			row.Heading = report.Printable(call.Case.Op)
		}
		p.Rows = append(p.Rows, row)
	}
	return p
}

func (a *App) caseRow(call *op.Call, index int) caseRow {
	c := call.Case
	row := caseRow{
		Index: index, ID: c.ID(), Name: report.Printable(c.Name), Preset: report.Printable(c.Preset), Notes: report.Printable(c.Notes), Headline: c.Primary,
		Shapes: view.Shapes(c.Inputs) + "  →  " + view.Shapes(c.Outputs), Memory: report.Bytes(float64(query.Memory(call))),
		Ticked: slices.Contains(a.query.Cases, c.ID()), Unfit: a.unfit(call),
	}
	return row
}

// unfit says why the device cannot run a call, if it cannot.
func (a *App) unfit(call *op.Call) string {
	if a.environment == nil {
		return ""
	}
	info := a.environment.Info
	if a.query.Limits == result.DefaultLimits {
		info = device.Baseline()
	}
	if err := plan.Fits(call, info); err != nil {
		return report.Printable(err.Error())
	}
	return ""
}

// newFacet also offers what the URL asks for but no case has, so that it can be turned off.
func newFacet(name, title string, chosen []string, calls []*op.Call, of func(*op.Call) string) facet {
	f := facet{Name: name, Title: title}
	find := func(value string) *option {
		i := slices.IndexFunc(f.Options, func(o option) bool { return strings.EqualFold(o.Value, value) })
		if i < 0 {
			i, f.Options = len(f.Options), append(f.Options, option{Value: value, Label: report.Printable(value)})
		}
		return &f.Options[i]
	}
	for _, call := range calls {
		if value := of(call); value != "" {
			find(value).Count++
		}
	}
	for _, value := range chosen {
		o := find(value)
		o.Value, o.On = value, true
	}
	return f
}

func (a *App) variants() []option {
	labels := map[string]string{"": "each case's default", result.AllVariants: "all that can run"}
	return offer(append([]string{"", result.AllVariants}, a.loaded.Library.VariantNames()...), []string{a.query.Variant}, labels)
}

func (a *App) features() []option {
	labels := map[string]string{device.SubgroupMatrix: "subgroup matrices"}
	return offer([]string{device.ShaderF16, device.Subgroups, device.SubgroupMatrix, device.Timestamps}, a.query.Without, labels)
}

func offer(values, chosen []string, labels map[string]string) (options []option) {
	for _, value := range chosen {
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	for _, value := range values {
		options = append(options, option{Value: value, Label: report.Printable(cmp.Or(labels[value], value)), On: slices.Contains(chosen, value)})
	}
	return options
}
