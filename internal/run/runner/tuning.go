package runner

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/tune"
)

// TuneOptions shape the search on one case.
type TuneOptions struct {
	// Budget is the time after which no more candidates start.
	Budget time.Duration
	// Batch, if set, is how many candidates are tried at once.
	Batch int
	// Stop, if set, is told what share of the budget is spent, and can end the search sooner.
	Stop func(spent float64) bool
	// Watch, if set, is called before each batch, and the function that it returns after. The final batch has the fastest again.
	Watch func(final bool) func([]result.Entry)
}

// Tune searches a case's variants and tunables. It adds to the file the best candidate and
// those that were wrong, so that they decide its verdict. The choice is nil if none passed.
func (s *Session) Tune(ctx context.Context, call *op.Call, options TuneOptions) (tune.Outcome, *tune.Choice, error) {
	starts, err := s.Starts(call)
	if err != nil {
		e := s.record(call, nil, []result.Entry{s.Unrun(call, "", err)})[0]
		return tune.Outcome{Default: e, Best: e}, nil, nil
	}
	began := time.Now()
	search := tune.Search{Starts: starts, Batch: options.Batch, OnlyRivals: result.IsOneVariant(s.Variant) && !starts[0].Variant.IsCalled(s.Variant)}
	search.Spent = func() bool {
		spent := float64(time.Since(began)) / float64(options.Budget)
		return options.Stop != nil && options.Stop(spent) || spent >= 1
	}
	search.Try = func(plans []*plan.Plan, quick bool) (entries []result.Entry, err error) {
		if options.Watch != nil {
			done := options.Watch(!quick)
			defer func() { done(entries) }()
		}
		return s.Try(ctx, call, plans, quick)
	}
	out, err := search.Run()
	if err == nil {
		err = s.sanitizeWinner(ctx, call, &out.Best)
	}
	if err != nil {
		return out, nil, err
	}
	// A candidate that does not compile is only ruled out.
	wrong := lists.Filter(out.Rejected, func(e result.Entry) bool { return e.Status == result.Fail })
	s.record(call, nil, append([]result.Entry{out.Best}, wrong...))
	if out.Best.Status != result.Pass {
		return out, nil, nil
	}
	env := &s.File.Environment
	return out, &tune.Choice{
		Adapter: env.Adapter, Family: env.Family(), Browser: env.Browser, Signature: call.Case.Signature(), Cache: s.Cache, Case: call.Case.ID(),
		Variant: out.Best.Variant, Tunables: out.Best.Plan.Tunables, MedianUs: out.Best.MedianUs, DefaultUs: out.Default.MedianUs,
	}, nil
}

// Starts lists where a search for the fastest kernel begins: the default, then
// the other variants that the run selects. A variant that declares a looser
// accuracy takes part only if it is asked for by name.
func (s *Session) Starts(call *op.Call) ([]plan.Request, error) {
	if call.Recording() != nil {
		return nil, plan.UnfitError("a recording has no tunables; `wgslbench import` writes its shaders as kernel folders, which can have some")
	}
	if err := plan.Fits(call, s.device()); err != nil {
		return nil, err
	}
	options := Survey(s.Library.Find(call.Case.Op), call, s.device())
	ranking := Ranking(options)
	var starts []plan.Request
	for _, o := range ranking {
		if _, err := plan.Build(o.Request); err == nil {
			starts = append(starts, o.Request)
			break
		} else if !plan.IsUnfit(err) {
			return nil, err
		}
	}
	if starts == nil {
		return nil, plan.UnfitError("no variant can run the case")
	}
	for _, o := range selected(options, ranking, s.Variant) {
		if o.Variant.Name == starts[0].Variant.Name || o.Variant.Accuracy != nil && s.Variant == result.AllVariants {
			continue
		}
		if _, err := plan.Build(o.Request); err == nil {
			starts = append(starts, o.Request)
		} else if !plan.IsUnfit(err) {
			return nil, err
		}
	}
	return starts, nil
}

// applyTuning puts the tuning file's choice at the head of the ranking. It
// returns a note if it did, and otherwise a warning that says why not.
func (s *Session) applyTuning(call *op.Call, options, ranking []Option) (tuned []Option, note, warning string) {
	if s.Tuning == nil {
		return ranking, "", ""
	}
	choice, ok := s.Tuning.Find(s.File, call.Case)
	if !ok {
		return ranking, "", "the tuning file has no choice for this case, adapter and browser, so the default ran"
	}
	i := slices.IndexFunc(options, func(o Option) bool { return o.Variant.Name == choice.Variant })
	if i < 0 {
		return ranking, "", fmt.Sprintf("the tuning file's variant %s no longer exists, so the default ran", choice.Variant)
	}
	request := options[i].Request
	request.Tunables = choice.Tunables
	option := newOption(request)
	if option.Err != nil {
		return ranking, "", fmt.Sprintf("the tuning file's choice of %s cannot run (%v), so the default ran", choice.Variant, option.Err)
	}
	options[i] = option
	where := choice.Browser
	if choice.Cache != "" && choice.Cache != s.Cache {
		where += ", for a " + choice.Cache + " cache"
	}
	return slices.Insert(ranking, 0, option), fmt.Sprintf("tuned in %s: %s %s", where, choice.Variant, plan.TunableText(choice.Tunables)), ""
}
