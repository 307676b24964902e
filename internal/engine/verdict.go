package engine

import (
	"errors"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/engine/timing"
	"example.com/wgslbench/internal/result"
)

// verdict is an outcome on its way. It is open until an error ends it or it is concluded.
type verdict struct {
	protocol.Outcome
	// err is what ended it.
	err error
	// unvouched says why nothing can vouch for outputs in which no fault was found.
	unvouched *result.Cause
}

func (v *verdict) isOpen() bool { return v.Status == "" }

// endWithError does nothing if there is none. Whatever time and evidence the outcome had goes.
func (v *verdict) endWithError(err error) {
	if err == nil {
		return
	}
	cause := result.CauseOf(err)
	entry := result.Entry{Status: cause.Kind.Status(), Cause: cause, CompileUs: v.CompileUs, Hazards: v.Hazards, Sanitized: v.Sanitized}
	v.err, v.Outcome = err, protocol.Outcome{Entry: entry, Dump: v.Dump}
	v.Failure, _ = errors.AsType[*result.Failure](err)
}

// conclude passes a candidate that nothing has failed, if anything could have.
func (v *verdict) conclude(timeUnchecked bool) {
	if !v.isOpen() {
		return
	}
	if v.unvouched == nil {
		v.Status = result.Pass
		return
	}
	v.Status, v.Cause, v.Unchecked, v.Check = result.Skip, v.unvouched, true, nil
	if !timeUnchecked {
		v.MedianUs, v.LowUs, v.HighUs, v.PrepareUs, v.SamplesUs, v.StepsUs, v.Sampling, v.Warnings = 0, 0, 0, 0, nil, nil, nil, nil
	}
}

// deservesTime reports whether a time would belong to a verdict, or was asked for all the same.
func (v *verdict) deservesTime(task *protocol.Task) bool {
	return task.Timed && v.isOpen() && (v.unvouched == nil || task.TimeUnchecked)
}

func (v *verdict) setTime(m timing.Measurement) {
	s := timing.Summarize(m.SamplesUs)
	v.MedianUs, v.LowUs, v.HighUs, v.SamplesUs = s.Median, s.Low, s.High, m.SamplesUs
	v.Sampling = &result.Sampling{Timer: m.Timer, Calls: m.Passes * m.Calls, Dropped: m.Dropped}
	v.SlowClock, v.Warnings = m.SlowClock, append(v.Warnings, m.Warnings...)
}

func isFailure(err error) bool {
	_, wrong := errors.AsType[*result.Failure](err)
	return wrong
}
