package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// recordPeer runs the model in ONNX Runtime Web, and holds its outputs to those of our own step.
func (m *modelRun) recordPeer(model *protocol.RuntimeModel, ours *assignment) *wholeStep {
	p := &wholeStep{}
	if !ours.isOpen() {
		p.endWithError(&result.Cause{Kind: result.PeerUnverified})
		return p
	}
	p.endWithError(m.catchOutOfMemory(m.task, func() error { return m.runPeer(p, peerKernel{runtimeModel{m.harness, model}}, ours) }))
	return p
}

// runPeer judges the peer's real run, since its recording lacks the nodes that ran on the CPU.
// Only its dispatches are timed, which favours it.
func (m *modelRun) runPeer(p *wholeStep, k peerKernel, ours *assignment) error {
	tensors := maps.Clone(m.sources)
	for _, feed := range m.newSlots(&m.held, tensors, k.Feeds) {
		if err := m.load(feed, m.stored); err != nil {
			return err
		}
	}
	outputs := m.newSlots(&m.held, tensors, m.task.Call.Case.Outputs)
	m.poison(check.Poison, outputs...)
	recording, err := k.record(&m.held, gpu.PreferGPU, tensors)
	if err != nil {
		return err
	}
	if err := m.judgePeer(p, outputs, ours); err != nil {
		return err
	}
	all := len(recording.Steps) + recording.Uploads
	recording.Steps = slices.DeleteFunc(recording.Steps, func(c program.Command) bool { return !c.IsDispatch() })
	p.Model = &result.Model{Dispatches: len(recording.Steps)}
	if copies := all - len(recording.Steps); copies > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("its %d copies between buffers are not in the time", copies))
	}
	in, err := k.replay(&m.held, recording, tensors)
	if err == nil {
		p.costed, err = m.runCautiously(in.steps)
	}
	return err
}

// judgePeer measures the peer's error on a sample of each output. Its nodes cannot be checked one by one,
// and it may sum in float16 or round operands to int8, so only an error far beyond what those explain fails it.
func (m *modelRun) judgePeer(p *wholeStep, outputs []*slot, ours *assignment) error {
	const plainlyWrong, lessAccurate = 0.25, 0.005
	p.Check = &result.Check{}
	for _, s := range outputs {
		indices := check.Sample(s.Shape, check.Samples)
		got, errGot := m.elements(s, indices)
		want, errWant := m.elements(ours.checked[s.Name], indices)
		if err := cmp.Or(errGot, errWant); err != nil {
			return err
		}
		var squares check.Squares
		finite := true
		for i := range indices {
			value := s.DType.Decode(got[i])
			squares.Add(value, s.DType.Decode(want[i]))
			finite = finite && (!math.IsNaN(value) && !math.IsInf(value, 0) || got[i] == want[i])
		}
		p.Check.RelativeError = max(p.Check.RelativeError, squares.RelativeError())
		if finite && squares.RelativeError() <= plainlyWrong {
			continue
		}
		err := m.differences(s, ours.checked[s.Name], check.Rule{DType: s.DType, Tolerance: orderTolerance(s.DType)}, result.UnlikeOurs)
		if failure, ok := errors.AsType[*result.Failure](err); ok && finite {
			failure.RelativeError, failure.AllowedError = squares.RelativeError(), plainlyWrong
		}
		return err
	}
	p.LessAccurate = p.Check.RelativeError > lessAccurate
	p.Notes = append(p.Notes, fmt.Sprintf("sampled outputs differ from wgslbench's own by %.2g%% of their root mean square", 100*p.Check.RelativeError))
	return nil
}
