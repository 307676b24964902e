package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/report/plot"
)

// Family is cases that differ only in size, or else all the cases of an operator.
type Family struct {
	Name string

	leads  []int // an entry for each case
	sizes  []float64
	axis   plot.Axis
	alike  bool
	figure *plot.Figure
}

// Families lists the groups of timed cases whose times are worth plotting against their size, the most telling first.
func (r *Results) Families() []*Family {
	if r.families != nil {
		return r.families
	}
	var kinds []string
	byKind, byOp := map[string][]int{}, map[string][]int{}
	for i := range r.File.Results {
		e := &r.File.Results[i]
		if !e.Timed() || e.Work.Bytes <= 0 || e.OfModel() || !r.leads(i) {
			continue
		}
		byOp[e.Op] = append(byOp[e.Op], i)
		if c := r.caseOf(i); c != nil {
			k := kind(c)
			byKind[k] = append(byKind[k], i)
			if len(byKind[k]) == 3 {
				kinds = append(kinds, k)
			}
		}
	}
	for _, k := range kinds {
		r.addFamily(k, byKind[k], true)
	}
	slices.SortStableFunc(r.families, func(a, b *Family) int { return len(b.leads) - len(a.leads) })
	for _, op := range r.ops {
		r.addFamily(op+", all cases", byOp[op], false)
	}
	return r.families
}

func (r *Results) caseOf(index int) *casefile.Case {
	return r.File.Definitions[r.File.Results[index].ID()].Case
}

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

// addFamily plots against the one size that varies, if there is one. Otherwise size
// is the work that limits a case, which parts those that compute from those that move bytes.
func (r *Results) addFamily(name string, leads []int, alike bool) {
	add := func(f *Family, suffix string) {
		same := func(other *Family) bool { return slices.Equal(other.leads, f.leads) }
		f.Name, f.alike = report.Printable(name+suffix), alike
		if varies(f.sizes) && !slices.ContainsFunc(r.families, same) {
			r.families = append(r.families, f)
		}
	}
	if alike {
		if title, sizes := r.freeSize(leads); sizes != nil {
			add(&Family{leads: leads, sizes: sizes, axis: plot.Axis{Title: title}}, "")
			return
		}
	}
	moving := &Family{axis: plot.Axis{Title: "bytes moved by a call", Label: byteTick}}
	computing := &Family{axis: plot.Axis{Title: "operations in a call"}}
	for _, i := range leads {
		if e := &r.File.Results[i]; r.computeBound(e) {
			computing.leads, computing.sizes = append(computing.leads, i), append(computing.sizes, e.Work.Flops)
		} else {
			moving.leads, moving.sizes = append(moving.leads, i), append(moving.sizes, e.Work.Bytes)
		}
	}
	if moving.leads == nil || computing.leads == nil {
		add(moving, "")
		add(computing, "")
	} else {
		add(moving, " that memory limits")
		add(computing, " that compute limits")
	}
}

func varies(values []float64) bool { return len(values) > 1 && slices.Min(values) < slices.Max(values) }

// freeSize finds the one size in which the cases' inputs differ. It gives no sizes if there are several.
func (r *Results) freeSize(leads []int) (name string, sizes []float64) {
	column := func(read func(*casefile.Case) float64) []float64 {
		return lists.Map(leads, func(i int) float64 { return read(r.caseOf(i)) })
	}
	first := r.caseOf(leads[0])
	for t, input := range first.Inputs {
		if slices.ContainsFunc(leads, func(i int) bool {
			inputs := r.caseOf(i).Inputs
			return t >= len(inputs) || len(inputs[t].Shape) != len(input.Shape)
		}) {
			return "", nil
		}
		for axis := range input.Shape {
			values := column(func(c *casefile.Case) float64 { return float64(c.Inputs[t].Shape[axis]) })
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
		if sizes != nil && slices.Equal(sizes, column(func(c *casefile.Case) float64 { return c.Args[arg].Num })) {
			return report.Printable(arg + ", " + name), sizes
		}
	}
	return report.Printable(name), sizes
}

// Scaling plots a family's times against its size, over the floor. A step in the line is a cliff.
func (r *Results) Scaling(f *Family) *plot.Figure {
	if f.figure != nil {
		return f.figure
	}
	chart := plot.Chart{Title: "Time against size", Note: f.Name, X: f.axis, Y: plot.Axis{Title: "time of a call", Label: timeTick}}
	taken, floor := plot.Line{Class: "trend"}, plot.Line{Class: "floor", Key: "limit"}
	for n, lead := range f.leads {
		e := &r.File.Results[lead]
		taken.Through = append(taken.Through, plot.XY{X: f.sizes[n], Y: e.MedianUs})
		floor.Through = append(floor.Through, plot.XY{X: f.sizes[n], Y: e.FloorUs})
		for _, i := range r.byCase[e.ID()] {
			p := r.point(i, f.sizes[n], r.File.Results[i].MedianUs)
			p.Series = report.Printable(r.File.Results[i].Variant)
			chart.Points = append(chart.Points, p)
		}
	}
	if f.alike { // other cases lie on no one curve
		chart.Lines = []plot.Line{floor, taken}
	}
	for _, line := range chart.Lines {
		slices.SortStableFunc(line.Through, func(a, b plot.XY) int { return cmp.Compare(a.X, b.X) })
	}
	f.figure = chart.Layout()
	return f.figure
}
