package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/result"
)

// send gives each of a task's candidates an outcome. If they break the device or the browser, it gets another, and tries
// them one by one so that only the guilty one is blamed. On an error the run cannot go on, and the last outcomes may be missing.
func (s *Session) send(ctx context.Context, task *protocol.Task) ([]protocol.Outcome, error) {
	together, fatal := s.attempt(ctx, task)
	if together.broke == nil || fatal != nil || len(task.Candidates) == 1 && task.Ahead == nil {
		return together.outcomes, fatal
	}
	var outcomes []protocol.Outcome
	blamed := false
	for i := range task.Candidates {
		alone, fatal := s.attempt(ctx, narrowed(task, i))
		if n := len(alone.outcomes); n > 0 {
			outcomes = append(outcomes, alone.outcomes[n-1])
		}
		if fatal != nil {
			return outcomes, fatal
		}
		blamed = blamed || alone.broke != nil
	}
	for i := 0; i < len(outcomes) && !blamed; i++ {
		outcomes[i].Warnings = append(outcomes[i].Warnings, fmt.Sprintf("retried alone, since the first attempt at this case broke off: %v", together.broke))
	}
	return outcomes, nil
}

// entrant is a candidate for a task, with what makes an entry of its outcome.
type entrant struct {
	protocol.Candidate
	// unplanned, if set, is its outcome, and it is not sent.
	unplanned error
	entry     func(protocol.Outcome) result.Entry
}

// enter is the one way from a case, a model or a recording to the engine. It gives each entrant its entry, in order.
// The peer comes last, and runs only beside another. On an error the last entries may be missing.
func (s *Session) enter(ctx context.Context, task *protocol.Task, entrants []entrant) (entries []result.Entry, err error) {
	for _, e := range entrants {
		if e.unplanned == nil && (e.Peer == nil || task.Candidates != nil) {
			task.Candidates = append(task.Candidates, e.Candidate)
		}
	}
	var outcomes []protocol.Outcome
	if task.Candidates != nil {
		outcomes, err = s.send(ctx, task)
	}
	for _, e := range entrants {
		switch {
		case e.unplanned != nil:
			entries = append(entries, e.entry(endedBy(e.unplanned)))
		case len(outcomes) == 0:
			return entries, err
		default:
			entries, outcomes = append(entries, e.entry(outcomes[0])), outcomes[1:]
		}
	}
	return entries, err
}

// narrowed is the task for one of its candidates, which is then the last.
func narrowed(task *protocol.Task, candidate int) *protocol.Task {
	one := *task
	one.Candidates = task.Candidates[candidate : candidate+1]
	one.Ahead = nil                       // a later case's shader may have been what broke the compiler
	if task.IsModel() && !one.IsModel() { // the peer is held to the outputs of our own step
		one.Candidates = []protocol.Candidate{task.Candidates[0], task.Candidates[candidate]}
	}
	return &one
}

// attempt is what came of sending a task once.
type attempt struct {
	outcomes []protocol.Outcome
	// broke is set if that cost the device, which has been replaced since.
	broke error
}

func (s *Session) attempt(ctx context.Context, task *protocol.Task) (attempt, error) {
	response, err := s.call(ctx, s.Timeout, protocol.Request{Task: task})
	if err == nil && len(response.Outcomes) != len(task.Candidates) {
		err = errors.New("the engine's answer does not match its task: is it of another version?")
	}
	if err == nil {
		return attempt{outcomes: response.Outcomes}, nil
	}
	if ctx.Err() != nil {
		return attempt{}, ctx.Err()
	}
	ended := lists.Map(task.Candidates, func(protocol.Candidate) protocol.Outcome { return endedBy(err) })
	if broken, ok := errors.AsType[brokenError](err); ok {
		return attempt{ended, err}, s.recover(ctx, broken)
	}
	return attempt{outcomes: ended}, nil
}

// endedBy is the outcome of a candidate that the engine did not get to the end of.
func endedBy(err error) protocol.Outcome {
	cause := result.CauseOf(err)
	return protocol.Outcome{Entry: result.Entry{Status: cause.Kind.Status(), Cause: cause}}
}

// brokenError is a failure after which the device cannot be used.
type brokenError struct {
	error
	silent bool // the engine itself did not answer
}

func (s *Session) call(ctx context.Context, limit time.Duration, request protocol.Request) (protocol.Response, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	response, err := s.engine.Call(limited, request)
	switch {
	case ctx.Err() != nil:
		return response, ctx.Err()
	case err != nil && limited.Err() != nil:
		return response, brokenError{fmt.Errorf("no answer within the time limit of %v", limit), true}
	case err != nil:
		return response, brokenError{err, true}
	case response.Lost:
		return response, brokenError{errors.New(response.Error), false}
	case response.Error != "":
		return response, errors.New(response.Error)
	}
	m := &s.File.Memory
	m.WasmBytes, m.GPUPeakBytes = max(m.WasmBytes, response.Memory.WasmBytes), max(m.GPUPeakBytes, response.Memory.GPUPeakBytes)
	m.GPUBytes = response.Memory.GPUBytes
	return response, nil
}

// recover gets a working device again: a new one from the same engine if that
// still answers, or else from a new engine. It must be the same adapter, or the
// rest of the file would be about another.
func (s *Session) recover(ctx context.Context, cause brokenError) error {
	reopen := func() error {
		environment, err := s.open(ctx)
		if first := &s.File.Environment; err == nil && (environment.Adapter != first.Adapter || environment.Software != first.Software) {
			err = fmt.Errorf("the browser now offers %s in place of %s", environment.Adapter, first.Adapter)
		}
		return err
	}
	if !cause.silent && reopen() == nil {
		return nil
	}
	err := s.engine.Restart(ctx)
	if err == nil {
		err = reopen()
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w; and no new device could be had: %w", cause, err)
	}
	return ctx.Err()
}
