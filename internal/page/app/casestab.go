package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/query"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/view"
	"example.com/wgslbench/internal/result"
)

// casesTab lists the cases, with the filters and options of a run.
type casesTab struct {
	*picker
	launcher *launcher

	// filtering unfolds the filters, which a narrow page keeps folded. pasting unfolds the box that holds pasted.
	filtering, pasting bool
	pasted             string
}

func (t *casesTab) handlers() handlers {
	return handlers{
		"run":       func(Event) { t.runSelected(false) },
		"quick":     func(Event) { t.runQuick(false) },
		"copy":      func(Event) { go t.copy(t.selection().command, true) },
		"filtering": func(Event) { t.filtering = !t.filtering },
		"pasting":   func(Event) { t.pasting = !t.pasting },
		"pasted":    func(e Event) { t.pasted = e.Value },
		"clear":     func(Event) { t.changeQuery((*query.Query).Widen) },
		"untick":    func(Event) { t.changeQuery(func(q *query.Query) { q.Cases = nil }) },
		"builtin": func(e Event) {
			t.changeQuery(func(q *query.Query) {
				q.Widen()
				q.Builtin = e.Value == "1"
			})
		},
		"limits": func(e Event) {
			limits := result.AdapterLimits
			if e.On {
				limits = result.DefaultLimits
			}
			t.setParameter(e.Name, limits, true)
		},
		"save-pasted": func(e Event) {
			if f, ok := t.files.dropped.Case(e.Value); ok {
				t.host.Download(f.Name, f.Data)
			}
		},
	}
}

func (t *casesTab) runSelected(rerun bool) {
	t.launcher.start(t.selection().selected, t.files.loaded, rerun, t.runSelected)
}

func (t *casesTab) runQuick(rerun bool) {
	t.launcher.start(t.selection().quick, t.files.loaded, rerun, t.runQuick)
}

type casesView struct {
	Query query.Query
	// Sources has a choice only if the user has given cases.
	Sources           []option
	Facets            []facet
	Headline          bool
	Variants, Without []option

	Watched, Dropped   []string
	Pasting, Filtering bool
	Pasted             string
	// Unsaved are the files that the command names, but that are on no disk.
	Unsaved []string

	FilterError, Summary, Command string
	Copied, Ticked, NoCases       bool
	Rows                          []caseRow
	More                          int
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

func (t *casesTab) view() *casesView {
	s, q, loaded := t.selection(), t.query, t.files.loaded
	variants := append([]string{"", result.AllVariants}, loaded.Library.VariantNames()...)
	features := []string{device.ShaderF16, device.Subgroups, device.SubgroupMatrix, device.Int8, device.Timestamps}
	v := &casesView{
		Query: q, Command: s.command, Copied: t.copied, Pasting: t.pasting, Filtering: t.filtering, Pasted: t.pasted,
		Watched: t.files.served.Roots(), Dropped: t.files.dropped.Roots(),
		Ticked: len(q.Cases) > 0, NoCases: len(s.all) == 0, Summary: s.summary(), Facets: facets(q, s.all),
		Variants: offer(variants, []string{q.Variant}), Without: offer(features, q.Without),
		Headline: slices.ContainsFunc(s.all, func(call *op.Call) bool { return call.Case.Primary }),
		Rows:     t.rows(s), More: max(len(s.listed)-t.limit, 0),
	}
	if loaded.GivesCases {
		v.Sources = []option{{"0", "Your cases", len(loaded.Calls), !s.builtin}, {"1", "Built-in cases", len(t.files.builtinCalls), s.builtin}}
	}
	for _, f := range t.files.dropped.Cases {
		if !f.OnDisk() && !s.builtin {
			v.Unsaved = append(v.Unsaved, f.Name)
		}
	}
	if s.filterErr != nil {
		v.FilterError = report.Printable(s.filterErr.Error())
	}
	return v
}

func (s *selection) summary() string {
	text := fmt.Sprintf("%d of %s selected", len(s.selected), report.Count(len(s.all), "case"))
	hidden := lists.Except(s.selected, func(call *op.Call) bool { return slices.Contains(s.listed, call) })
	if len(hidden) > 0 {
		text += fmt.Sprintf(", %d of them hidden by the filters", len(hidden))
	}
	return text
}

func (t *casesTab) rows(s *selection) (rows []caseRow) {
	index := 0
	for i, call := range s.listed[:min(len(s.listed), t.limit)] {
		index += slices.Index(s.all[index:], call)
		c := call.Case
		ticked := slices.Contains(t.query.Cases, c.ID())
		row := caseRow{
			Index: index, ID: c.ID(), Name: report.Printable(c.Name), Preset: report.Printable(c.Preset), Notes: report.Printable(c.Notes),
			Shapes: view.Shapes(c.Inputs) + "  →  " + view.Shapes(c.Outputs), Memory: report.Bytes(float64(call.Case.Bytes())),
			Headline: c.Primary, Ticked: ticked, Idle: len(t.query.Cases) > 0 && !ticked, Unfit: t.unfit(call),
		}
		if i == 0 || s.listed[i-1].Case.Op != c.Op {
			row.Heading = report.Printable(c.Op)
		}
		rows = append(rows, row)
	}
	return rows
}

func facets(q query.Query, calls []*op.Call) []facet {
	operators := tally(q.Operators, calls, func(call *op.Call) string { return call.Case.Op })
	sortOptions(operators)
	presets := tally(q.Presets, calls, func(call *op.Call) string { return call.Case.Preset })
	slices.SortStableFunc(presets, func(a, b option) int {
		return slices.Index(casefile.Presets, a.Value) - slices.Index(casefile.Presets, b.Value)
	})
	return []facet{{"operator", "Operator", operators}, {"preset", "Preset", presets}, {"dtype", "Output type", tally(q.DTypes, calls, query.DType)}}
}

// tally counts the calls by a property. It also offers what the URL asks for but no case has, so that it can be turned off.
func tally(chosen []string, calls []*op.Call, of func(*op.Call) string) (options []option) {
	values := lists.Filter(lists.Map(calls, of), func(value string) bool { return value != "" })
	for _, spellings := range lists.GroupBy(slices.Concat(values, chosen), strings.ToLower) {
		last := spellings[len(spellings)-1] // the URL's, if it is chosen
		count := len(lists.Filter(values, func(value string) bool { return strings.EqualFold(value, last) }))
		options = append(options, option{Value: last, Label: report.Printable(spellings[0]), Count: count, On: slices.Contains(chosen, last)})
	}
	return options
}

var optionLabels = map[string]string{"": "each case's default", result.AllVariants: "all that can run", device.SubgroupMatrix: "subgroup matrices"}

// offer lists values, and any others that are chosen.
func offer(values, chosen []string) []option {
	return lists.Map(lists.Distinct(values, chosen), func(value string) option {
		return option{Value: value, Label: report.Printable(cmp.Or(optionLabels[value], value)), On: slices.Contains(chosen, value)}
	})
}
