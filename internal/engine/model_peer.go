package engine

import (
	"cmp"
	"fmt"
	"math"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

// peerStep is the dispatches of one run of the model in ONNX Runtime Web.
type peerStep struct {
	protocol.Outcome
	submissions []gpu.Program
}

// recordPeer runs the model in the peer, and holds its outputs to those of a way that passed. It is nil if no peer is wanted.
func (j *modelJob) recordPeer(ours *way) *peerStep {
	if j.Peer == nil {
		return nil
	}
	p := &peerStep{}
	var err error = plan.UnfitError("wgslbench's own step gave no outputs to check the peer's against")
	if ours.Status == "" {
		err = j.catchInModel(func() error { return j.runPeer(p, ours) })
	}
	c := candidate{Outcome: p.Outcome}
	c.settle("", skipIfRefused(err))
	p.Outcome = c.Outcome
	p.Status, p.Peer = cmp.Or(p.Status, result.Pass), true
	return p
}

func (j *modelJob) runPeer(p *peerStep, ours *way) error {
	model := gpu.Model{Graph: j.Peer.Graph, Provider: gpu.PreferGPU}
	for _, name := range j.Peer.Weights {
		model.Files = append(model.Files, gpu.DataFile{Path: name, Buffer: j.sources[name].buffer, Size: j.sources[name].Bytes()})
	}
	session, err := j.browser.NewSession(j.Peer.URL, j.Device, model)
	if err != nil {
		return err
	}
	j.held.add(session.Close)
	inputs, outputs, written, err := j.peerTensors()
	if err != nil {
		return err
	}
	recording, err := session.Record(inputs, outputs)
	if err != nil {
		return err
	} else if len(recording.Program) == 0 {
		return plan.UnfitError("the peer dispatched nothing on the GPU")
	}
	if err := j.judgePeer(p, written, ours); err != nil {
		return err
	}
	if p.Model = (&result.Model{Dispatches: len(recording.Program)}); recording.Copies > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("its %d copies between buffers are not in the time", recording.Copies))
	}
	costs, err := j.runCautiously(recording.Program)
	p.submissions = cut(recording.Program, costs)
	return err
}

// peerTensors gives the peer buffers of its own. Integers stay on the CPU, as an application would pass them.
func (j *modelJob) peerTensors() (inputs, outputs []gpu.Tensor, written []*slot, err error) {
	fed := slots{}
	for i := range j.Peer.Feeds {
		t := &j.Peer.Feeds[i]
		feed := gpu.Tensor{Name: t.Name, DType: t.DType, Shape: t.Shape}
		if t.DType.IsFloat() {
			fed[t.Name] = j.newSlot(&j.held, t, inputGuard)
			feed.Buffer, err = fed[t.Name].buffer, cmp.Or(err, j.load(fed[t.Name], j.files))
		} else {
			feed.Bytes = j.files.chunk(t, 0, t.Count())
		}
		inputs = append(inputs, feed)
	}
	for i := range j.Case.Outputs {
		t := &j.Case.Outputs[i]
		s := fed[j.Peer.InPlaceOf[t.Name]]
		if s == nil {
			s = j.newSlot(&j.held, t, outputGuard)
			j.poison(check.Poison, s)
		}
		outputs, written = append(outputs, gpu.Tensor{Name: t.Name, DType: t.DType, Shape: t.Shape, Buffer: s.buffer}), append(written, s.seenAs(t))
	}
	return inputs, outputs, written, cmp.Or(err, j.files.err)
}

// judgePeer measures the peer's error on a sample of each output. Its nodes cannot be checked one by one,
// and it may sum in float16 or round operands to int8, so only an error far beyond what those explain fails it.
func (j *modelJob) judgePeer(p *peerStep, written []*slot, ours *way) error {
	const plainlyWrong, lessAccurate = 0.25, 0.005
	p.Check = &result.Check{}
	for _, s := range written {
		indices := check.Sample(s.Shape, check.Samples)
		got, errGot := j.elements(s, indices)
		want, errWant := j.elements(ours.checked[s.Name], indices)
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
		if !finite || squares.RelativeError() > plainlyWrong {
			fault := fmt.Sprintf("differ from wgslbench's own, by %.0f%% of their root mean square", 100*squares.RelativeError())
			return (&verifier{trial: j.bareTrial()}).differences(s, ours.checked[s.Name], check.Rule{DType: s.DType, Tolerance: orderTolerance(s.DType)}, fault)
		}
	}
	p.LessAccurate = p.Check.RelativeError > lessAccurate
	p.Notes = append(p.Notes, fmt.Sprintf("sampled outputs differ from wgslbench's own by %.2g%% of their root mean square", 100*p.Check.RelativeError))
	return nil
}
