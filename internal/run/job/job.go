// Package job is the policy of a whole run: which cases it takes and in what
// order, how several browsers share them, and what its results come to.
package job

import (
	"context"
	"fmt"
	"slices"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
	"example.com/wgslbench/internal/result/demand"
	"example.com/wgslbench/internal/run/runner"
)

// Job is a run of the same cases in one or more browsers.
type Job struct {
	Lanes    []*Lane
	Settings result.Settings
	Shard    result.Shard
	Reverse  bool
	// Step, if set, takes the place of RunCase.
	Step Step

	// Given is what the run must check to be green.
	Given   result.Given
	Demands demand.Demands
	// Baseline, if set, is what the results may not fall behind by more than Threshold.
	Baseline  *compare.Side
	Threshold float64
}

// Step gives a case its entries.
type Step func(context.Context, *runner.Session, *op.Call) ([]result.Entry, error)

// RunCase is the Step that lets the session choose the variants.
func RunCase(ctx context.Context, s *runner.Session, call *op.Call) ([]result.Entry, error) {
	return s.Run(ctx, call)
}

// Progress is told of each case in each browser.
type Progress interface {
	Start(name string)
	Finish(entries []result.Entry)
}

// Arrange gives the shard's cases in the order to run them.
func (j *Job) Arrange(all []*op.Call) (calls []*op.Call, err error) {
	for i, call := range all {
		if j.Shard.Has(i) {
			calls = append(calls, call)
		}
	}
	if len(calls) == 0 {
		return nil, fmt.Errorf("--shard %s has none of the %d cases", j.Shard, len(all))
	}
	if j.Reverse {
		slices.Reverse(calls)
	}
	return calls, nil
}

// Software reports whether any browser has a software adapter. All then take the cases that it can get through.
func (j *Job) Software() bool {
	return slices.ContainsFunc(j.Lanes, func(l *Lane) bool { return l.Session.File.Environment.Software })
}

// Run gives each case to every browser before the next, and lets them take turns to
// go first, so that a GPU that warms up or a machine that gets busy touches all alike.
func (j *Job) Run(ctx context.Context, calls []*op.Call, progress Progress) error {
	step := j.Step
	if step == nil {
		step = RunCase
	}
	for i, call := range calls {
		for turn := range j.Lanes {
			lane, name := j.Lanes[(i+turn)%len(j.Lanes)], call.Case.ID()
			if len(j.Lanes) > 1 {
				name = lane.Name + ": " + name
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			progress.Start(name)
			if j.Step == nil {
				lane.Session.Expect(calls[i+1:])
			}
			entries, err := step(ctx, lane.Session, call)
			if err != nil {
				return err
			}
			progress.Finish(entries)
		}
	}
	return nil
}
