package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/cover"
	"example.com/wgslbench/internal/run/job"
)

const mostRandomCases = 100_000

// How many smaller cases are tried for a failure. By default its report must not take minutes.
const shrinksOnRequest, shrinksByDefault = 150, 25

var errIdleSeed = errors.New("--seed has no use, since this run draws no random cases")

// randomRun is a `test` that has random cases.
type randomRun struct {
	*app
	count int
	seed  uint64
	drawn map[string]random.Case // by OP/NAME
	// runCase gives a case its entries, and shrinks is how many smaller ones may be tried for each failure.
	runCase job.Step
	shrinks int
	// smallest has, for each browser's file, the smallest case that each operator's variant is known to fail.
	smallest map[*result.File]map[[2]string]random.Case
	// flags are the run's own that a command needs to get the same verdict.
	flags []string
}

func (r *randomRun) run(ctx context.Context, f *runFlags) error {
	if r.count < 1 || r.count > mostRandomCases {
		return fmt.Errorf("--random must be from 0 to %d, not %d", mostRandomCases, r.count)
	}
	lib, err := r.loadKernels(&f.input)
	if err != nil {
		return err
	}
	cases, err := r.draw(r.operators(lib, f), f.input.Filter)
	if err != nil {
		return err
	}
	// The cases go through the reader, so that what a failure prints is what ran.
	s := suite.New(lib, "")
	s.Add(suite.File{Name: "random cases", Data: random.File(cases)})
	if err := r.sayProblems(s.Problems); err != nil {
		return err
	}
	r.say("Drew %d cases with --seed %d", len(cases), r.seed)
	r.runCase, r.shrinks = job.RunCase, shrinksOnRequest
	f.step, f.afterRun = r.runAndShrink, r.printFailures
	return r.runInput(ctx, f, &input{library: lib, calls: s.Calls})
}

// operators are those to draw from: the one named, or all that have the variant asked for.
func (r *randomRun) operators(lib *library.Library, f *runFlags) []*library.Operator {
	if f.input.op != "" {
		return []*library.Operator{lib.Find(f.input.op)}
	}
	var all, having []*library.Operator
	for _, o := range lib.Operators {
		if o.Draw == nil {
			r.say(`warning: %s is left out: its manifest has no "random" under "define"`, o.Name)
			continue
		}
		all = append(all, o)
		if f.hasVariant(o) {
			having = append(having, o)
		}
	}
	if having == nil {
		return all
	}
	return having
}

// draw takes the operators in turn, and passes over the names that the filter does not match.
func (r *randomRun) draw(operators []*library.Operator, filter string) ([]random.Case, error) {
	pattern, err := regexp.Compile(filter)
	if err != nil {
		return nil, fmt.Errorf("bad filter: %w", err)
	}
	var cases []random.Case
	r.drawn = map[string]random.Case{}
	for i := 0; i < r.count*len(operators) && len(cases) < r.count; i++ {
		o, n := operators[i%len(operators)], i/len(operators)
		id := o.Name + "/" + random.Name(r.seed, n)
		if !pattern.MatchString(id) {
			continue
		}
		if r.drawn[id], err = o.RandomCase(r.seed, n); err != nil {
			return nil, err
		}
		cases = append(cases, r.drawn[id])
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("the filter matches none of the random cases, which have names like %s/%s", operators[0].Name, random.Name(r.seed, 0))
	}
	slices.SortStableFunc(cases, func(a, b random.Case) int { return strings.Compare(a.Op, b.Op) }) // the report has a table for each
	return cases, nil
}

// runWithRandomCases runs the cases of the paths, and then gives each user's variant random ones.
func (r *randomRun) runWithRandomCases(ctx context.Context, f *runFlags, paths []string) error {
	in, err := r.load(&f.input, paths)
	if err != nil {
		return err
	}
	if err := f.validate(in); err != nil {
		return err
	}
	given := job.OfVariant(result.Given{Variants: job.UserVariants(in.library)}, f.options.Variant)
	cases, err := cover.Draw(ctx, in.library, given.Variants, r.seed)
	if err != nil {
		return err
	}
	r.sayGaps(cases.Gaps)
	if len(cases.Calls) == 0 && f.given("seed") {
		return errIdleSeed
	}
	if len(cases.Calls) > 0 {
		r.say("Drew %s for your variants with --seed %d; --random 0 leaves them out", report.Count(len(cases.Calls), "random case"), r.seed)
		in.calls = cases.Among(in.calls)
		r.drawn, r.runCase, r.shrinks = cases.Drawn, cases.Run, shrinksByDefault
		f.step, f.afterRun = r.runAndShrink, r.printFailures
	}
	return r.runInput(ctx, f, in)
}

func (r *randomRun) sayGaps(gaps []cover.Gap) {
	var noRecipe []string
	for _, gap := range gaps {
		if !gap.NoRecipe {
			r.say("note: only %s could be drawn that %s of %s accepts", report.Count(gap.Cases, "random case"), gap.Variant, gap.Op)
		} else if !slices.Contains(noRecipe, gap.Op) {
			noRecipe = append(noRecipe, gap.Op)
		}
	}
	if len(noRecipe) > 1 {
		r.say(`note: %s and %d more get no random cases: their manifests have no "random" under "define"`, noRecipe[0], len(noRecipe)-1)
	} else if len(noRecipe) == 1 {
		r.say(`note: %s gets no random cases: its manifest has no "random" under "define"`, noRecipe[0])
	}
}
