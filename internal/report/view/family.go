package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
	"example.com/wgslbench/internal/result"
)

// Family is cases that differ only in size, or else all the cases of an operator.
type Family struct {
	Name string

	// Scaling plots its times against its size, over the floor. A step in the line is a cliff.
	Scaling func() *plot.Figure

	leads []*result.Entry // one for each case
	sizes []float64
	axis  plot.Axis
	alike bool
}

func (r *Results) families() []*Family {
	const fewestAlike = 3
	timed := lists.Filter(r.leads, func(e *result.Entry) bool { return e.Timed() && e.Work.Bytes > 0 && !e.OfModel() })
	defined := lists.Filter(timed, func(e *result.Entry) bool { return r.caseOf(e) != nil })
	var all, plotted []*Family
	for _, leads := range lists.GroupBy(defined, func(e *result.Entry) string { return kind(r.caseOf(e)) }) {
		if len(leads) >= fewestAlike {
			all = append(all, r.bySize(kind(r.caseOf(leads[0])), leads)...)
		}
	}
	slices.SortStableFunc(all, func(a, b *Family) int { return len(b.leads) - len(a.leads) })
	for _, leads := range lists.GroupBy(timed, func(e *result.Entry) string { return e.Op }) {
		all = append(all, r.byWork(leads[0].Op+", all cases", leads, false)...)
	}
	for _, f := range all {
		if varies(f.sizes) && !slices.ContainsFunc(plotted, func(other *Family) bool { return slices.Equal(other.leads, f.leads) }) {
			f.Name, f.Scaling = report.Printable(f.Name), sync.OnceValue(func() *plot.Figure { return r.scaling(f) })
			plotted = append(plotted, f)
		}
	}
	return plotted
}

func (r *Results) caseOf(e *result.Entry) *casefile.Case { return r.File.Definitions[e.ID()].Case }

// kind describes all of a case but its sizes.
func kind(c *casefile.Case) string {
	parts := []string{c.Op}
	if len(c.Outputs) > 0 {
		parts = append(parts, c.Outputs[0].DType.String())
	}
	parts = append(parts, c.Attrs.Pairs()...)
	inputs := lists.Map(c.Inputs, func(t casefile.Tensor) string { return t.Name + " " + shortTypes.Replace(t.DType.String()) })
	return strings.Join(parts, " ") + " (" + strings.Join(inputs, ", ") + ")"
}

// bySize plots cases of one kind against the one size that varies, if there is one.
func (r *Results) bySize(name string, leads []*result.Entry) []*Family {
	if title, sizes := freeSize(lists.Map(leads, r.caseOf)); sizes != nil {
		return []*Family{{Name: name, leads: leads, sizes: sizes, axis: plot.Axis{Title: title}, alike: true}}
	}
	return r.byWork(name, leads, true)
}

// byWork plots cases against the work that limits them, which parts those that move bytes from those that compute.
func (r *Results) byWork(name string, leads []*result.Entry, alike bool) []*Family {
	moving := &Family{Name: name, leads: lists.Except(leads, r.computeBound), axis: plot.Axis{Title: "bytes moved by a call", Label: byteTick}, alike: alike}
	computing := &Family{Name: name, leads: lists.Filter(leads, r.computeBound), axis: plot.Axis{Title: "operations in a call"}, alike: alike}
	moving.sizes = lists.Map(moving.leads, func(e *result.Entry) float64 { return e.Work.Bytes })
	computing.sizes = lists.Map(computing.leads, func(e *result.Entry) float64 { return e.Work.Flops })
	if moving.leads != nil && computing.leads != nil {
		moving.Name, computing.Name = name+" that memory limits", name+" that compute limits"
	}
	return []*Family{moving, computing}
}

func varies(values []float64) bool { return len(values) > 1 && slices.Min(values) < slices.Max(values) }

// freeSize finds the one size in which the cases' inputs differ. It gives no sizes if there are several.
func freeSize(cases []*casefile.Case) (name string, sizes []float64) {
	first := cases[0]
	for t, input := range first.Inputs {
		if slices.ContainsFunc(cases, func(c *casefile.Case) bool { return t >= len(c.Inputs) || len(c.Inputs[t].Shape) != len(input.Shape) }) {
			return "", nil
		}
		for axis := range input.Shape {
			values := lists.Map(cases, func(c *casefile.Case) float64 { return float64(c.Inputs[t].Shape[axis]) })
			switch {
			case !varies(values):
			case sizes == nil:
				name, sizes = fmt.Sprintf("axis %d of %s", axis, input.Name), values
			case !slices.Equal(values, sizes):
				return "", nil
			}
		}
	}
	for _, arg := range first.Args.Names() {
		if sizes != nil && slices.Equal(sizes, lists.Map(cases, func(c *casefile.Case) float64 { return c.Args[arg].Num })) {
			return report.Printable(arg + ", " + name), sizes
		}
	}
	return report.Printable(name), sizes
}

func (r *Results) scaling(f *Family) *plot.Figure {
	chart := plot.Chart{Title: "Time against size", Note: f.Name, X: f.axis, Y: plot.Axis{Title: "time of a call", Label: timeTick}}
	taken, floor := plot.Line{Class: "trend"}, plot.Line{Class: "floor", Key: "limit"}
	for n, e := range f.leads {
		taken.Through = append(taken.Through, plot.XY{X: f.sizes[n], Y: e.MedianUs})
		floor.Through = append(floor.Through, plot.XY{X: f.sizes[n], Y: e.FloorUs})
		for _, other := range r.byCase[e.ID()] {
			p := r.point(other, f.sizes[n], other.MedianUs)
			p.Series = report.Printable(other.Variant)
			chart.Points = append(chart.Points, p)
		}
	}
	if f.alike { // other cases lie on no one curve
		chart.Lines = []plot.Line{floor, taken}
	}
	for _, line := range chart.Lines {
		slices.SortStableFunc(line.Through, func(a, b plot.XY) int { return cmp.Compare(a.X, b.X) })
	}
	return chart.Layout()
}
