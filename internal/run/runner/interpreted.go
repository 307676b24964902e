package runner

import (
	"context"
	"slices"

	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// The largest case that the interpreter takes from an adapter. In a browser it needs about a minute for that.
const (
	mostInterpretedFlops = 2e8
	mostInterpretedBytes = 32 << 20
)

// Fallback is the device on which a run checks a user's variant that the adapter cannot run: the interpreter, less
// what the run leaves out on purpose. There is none for a timed run, or one that is on the interpreter already.
func (s *Session) Fallback() (d device.Info, exists bool) {
	own := s.device()
	d = interpreter.Narrowed(interpreter.Info(), s.Without, s.Limits == result.DefaultLimits)
	d.Adapter, d.Software, d.Units = own.Adapter, own.Software, own.Units
	return d, !s.Timed && own.Adapter != interpreter.Name
}

// onFallback is a session that plans for the Fallback, and runs there.
func (s *Session) onFallback() *Session {
	other := s.untimed()
	other.File, other.onInterpreter = new(*s.File), true
	other.File.Environment.Info, _ = s.Fallback()
	return other
}

// leftToFallback lists the users' variants that the run selects and that only the Fallback can run, with why the adapter cannot.
func (s *Session) leftToFallback(o *library.Operator, call *op.Call, ran []result.Entry) (options []Option, reasons map[string]error) {
	d, exists := s.Fallback()
	if !exists || !hasUsersVariant(o) || call.Flops > mostInterpretedFlops || call.Bytes > mostInterpretedBytes {
		return nil, nil
	}
	all, reasons := Survey(o, call, d), map[string]error{}
	for _, option := range selected(all, Ranking(all), s.Variant) {
		hasRun := func(e result.Entry) bool { return e.Variant == option.Variant.Name && e.Plan != nil }
		if !option.Variant.IsUsers() || plan.IsUnfit(option.Err) || slices.ContainsFunc(ran, hasRun) {
			continue
		}
		onAdapter := option.Request
		onAdapter.Device = s.device()
		if _, why := plan.Build(onAdapter); plan.IsUnfit(why) {
			options, reasons[option.Variant.Name] = append(options, option), why
		}
	}
	return options, reasons
}

// addInterpreted checks on the interpreter the users' variants that the adapter cannot run. Their entries replace any skips.
func (s *Session) addInterpreted(ctx context.Context, call *op.Call, surveyed []Option, entries []result.Entry) ([]result.Entry, error) {
	options, reasons := s.leftToFallback(s.Library.Find(call.Case.Op), call, entries)
	if len(options) == 0 {
		return entries, nil
	}
	interpreted, err := s.onFallback().runOptions(ctx, call, options)
	for _, e := range interpreted {
		if e.Cause.OfKind(result.Unfit) {
			continue
		}
		e.Interpreted = true
		e.Notes = append(e.Notes, "checked on the interpreter, since on this adapter the variant "+reasons[e.Variant].Error())
		entries = slices.DeleteFunc(entries, func(skip result.Entry) bool { return skip.Variant == e.Variant || skip.Variant == "" })
		entries = append(entries, e)
		surveyed[slices.IndexFunc(surveyed, func(o Option) bool { return o.Variant.Name == e.Variant })].Err = nil
	}
	return entries, err
}
