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
	"example.com/wgslbench/internal/result"
)

// Detail is all that is known of an entry.
type Detail struct {
	Warnings, Notes     []string
	Failure             *Failure
	Model               *Model
	Samples             *plot.Figure
	Case, Timing, Check []Fact
	Variants            []Variant
	Steps               []Step
}

// Variant is how one of the operator's variants stood to the case.
type Variant struct {
	Name, Time, Bar, Why string
	// Status is empty if it did not run.
	Status  result.Status
	Current bool
}

func (r *Results) detail(e *result.Entry) *Detail {
	if d := r.details[e]; d != nil {
		return d
	}
	c := r.caseOf(e)
	d := &Detail{
		Failure: newFailure(e.Failure), Samples: samples(e), Variants: r.variants(e), Steps: steps(e), Model: newModel(e, r.rowIDs[e]),
		Case: caseFacts(e, c), Timing: timingFacts(e), Check: checkFacts(e), Warnings: e.Warnings, Notes: e.Notes,
	}
	if c != nil && c.Notes != "" {
		d.Notes = lists.Distinct([]string{c.Notes}, e.Notes) // a model's entry has its case's too
	}
	r.details[e] = d
	return d
}

func caseFacts(e *result.Entry, c *casefile.Case) (f facts) {
	f.add("Name", e.ID())
	f.add("Known failure", e.KnownFailure)
	return append(f, tensorFacts(e, cmp.Or(c, &casefile.Case{}))...)
}

// tensorFacts are a call's tensors, its attributes and its work.
func tensorFacts(e *result.Entry, c *casefile.Case) (f facts) {
	const mostTensors = 16 // a model has hundreds
	tensors := slices.Concat(c.Inputs, c.Outputs)
	if len(tensors) > mostTensors {
		f.add("Tensors", report.Count(len(c.Inputs), "input")+", "+report.Count(len(c.Outputs), "output"))
		tensors = nil
	}
	for _, t := range tensors {
		f.add(t.Name, fmt.Sprintf("%s %s", t.DType, t.Shape))
	}
	f.add("Attributes", strings.Join(c.Attrs.Pairs(), " "))
	f.addIf(e.Work.Bytes > 0, "Counted work", report.Count(int(e.Work.Bytes), "byte")+", "+report.Count(int(e.Work.Flops), "operation"))
	var declared []string
	for _, m := range c.Metrics {
		unit := "operation"
		if m.Type == casefile.Bandwidth {
			unit = "byte"
		}
		declared = append(declared, report.Count(int(m.Value), unit))
	}
	f.add("Declared work", strings.Join(declared, ", "))
	return f
}

func timingFacts(e *result.Entry) (f facts) {
	if e.Timed() {
		f.add("Median", report.Duration(e.MedianUs))
		f.addIf(hasInterval(e), "95% interval", report.Duration(e.LowUs)+" to "+report.Duration(e.HighUs))
		f.addIf(e.Work.Bytes > 0, "Rates", byteRate(e.GBs())+", "+flopRate(e.Gflops()))
	}
	f.addIf(e.FloorUs > 0, "Limit", fmt.Sprintf("%s, set by %s", report.Duration(e.FloorUs), cmp.Or(e.Work.Limit, "the ceilings")))
	if s := e.Sampling; s != nil && s.Calls > 0 {
		f.add("Samples", fmt.Sprintf("%d, each of %s; %s timer", len(e.SamplesUs), report.Count(s.Calls, "call"), s.Timer))
		f.addIf(s.Dropped > 0, "Dropped", report.Count(s.Dropped, "span")+" of zero or less")
		f.addIf(s.Copies > 1, "Cold cache", report.Count(s.Copies, "set")+" of buffers")
	}
	f.add("Steps", report.StepTimes(e))
	f.addIf(e.PrepareUs > 0, "Prepare steps", report.Duration(e.PrepareUs)+", not in the time")
	f.addIf(e.CompileUs > 0, "Compiling", report.Duration(e.CompileUs))
	f.add("Tunables", tunables(e))
	f.add("Shader hash", e.ShaderHash)
	return f
}

func checkFacts(e *result.Entry) (f facts) {
	c := e.Check
	if c == nil {
		return nil
	}
	f.addIf(report.HasError(e), "Worst error", fmt.Sprintf("%.1f%% of the bound", 100*c.WorstShare))
	f.add("Relative error", report.MeasuredError(e))
	f.addIf(c.Float64Elements > 0, "Against float64", report.Count(c.Float64Elements, "element"))
	f.addIf(c.PlainElements > 0, "Against plain", report.Count(c.PlainElements, "element"))
	f.addIf(c.ExpectedElements > 0, "Against expected", report.Count(c.ExpectedElements, "element"))
	f.addIf(c.RandomData, "Data", "the case's own, and random")
	f.add("Output digest", c.Digest)
	return f
}

// variants lists those that ran with their times, then the others with the reason.
func (r *Results) variants(current *result.Entry) (list []Variant) {
	ran := r.byCase[current.ID()]
	slowest := slices.Max(lists.Map(ran, func(e *result.Entry) float64 { return e.MedianUs }))
	for _, e := range ran {
		v := Variant{Name: e.Variant, Status: e.Status, Current: e == current}
		if e.Timed() {
			v.Time, v.Bar = report.Duration(e.MedianUs), width(e.MedianUs/slowest)
		}
		switch {
		case e.Status != result.Pass && e != current:
			v.Why = e.Reason
		case e.Peer:
			v.Why = strings.Join(append([]string{"the peer"}, e.Notes...), "; ")
		case e.Default:
			v.Why = "the default here"
		}
		if e.Variant != "" {
			list = append(list, v)
		}
	}
	for _, option := range r.File.Definitions[current.ID()].Variants {
		why := "could run; not selected"
		if option.Reason != "" {
			why = "cannot run: " + option.Reason
		} else if !option.Preferred {
			why = "could run, but prefers other cases"
		}
		if !slices.ContainsFunc(ran, func(e *result.Entry) bool { return e.Variant == option.Variant }) {
			list = append(list, Variant{Name: option.Variant, Why: why})
		}
	}
	return list
}
