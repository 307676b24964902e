package job

import (
	"slices"

	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/result/demand"
	"example.com/wgslbench/internal/run/runner"
)

// Outcome is what a job came to.
type Outcome struct {
	// Runs has each lane's results, which are empty if it never had a device.
	Runs []result.Part
	// Comparisons set each run against the baseline, and then the other browsers against the first.
	Comparisons []*compare.Comparison
	// Regressed is about the baseline alone: browsers are expected to differ.
	Regressed bool
}

// Conclude holds each lane's results to the demands, and compares them.
func (j *Job) Conclude(complete bool) (o Outcome) {
	for _, l := range j.Lanes {
		file := runner.NewFile(j.Settings)
		if l.Session != nil {
			file = l.Session.File
		}
		file.Complete, file.Label, file.Shard, file.Violations = complete, l.Label, j.Shard.String(), nil
		file.Given = j.Given
		j.Demands.Apply(file)
		o.Runs = append(o.Runs, result.Part{Name: l.Name, File: file})
		if j.Baseline != nil {
			o.Comparisons = append(o.Comparisons, compare.Sides(*j.Baseline, compare.One(l.Name, file), j.Threshold))
		}
	}
	o.Regressed = slices.ContainsFunc(o.Comparisons, (*compare.Comparison).Regressed)
	first := compare.One(o.Runs[0].Name, o.Runs[0].File)
	for _, run := range o.Runs[1:] {
		o.Comparisons = append(o.Comparisons, compare.Sides(first, compare.One(run.Name, run.File), j.Threshold))
	}
	return o
}

// Verdict is the worst that can be said of some runs. A greater one is worse.
type Verdict int

// The verdicts.
const (
	Passed Verdict = iota
	// Unchecked says that something which the user gave did not run. demand.Unchecked says what.
	Unchecked
	AllSkipped
	Incomplete
	Failed
)

// Judge gives the verdict on a run, in one browser or in several.
func Judge(files ...*result.File) (worst Verdict) {
	if len(demand.Unchecked(files...)) > 0 {
		worst = Unchecked
	}
	for _, f := range files {
		switch c := f.Count(); {
		case demand.Failed(f):
			return Failed
		case !f.Complete:
			worst = Incomplete
		case c.Pass+c.Fail+c.Error == 0:
			worst = max(worst, AllSkipped)
		}
	}
	return worst
}
