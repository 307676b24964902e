package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// peerKernel is ONNX Runtime Web's. It runs once on our buffers while its work
// is recorded; from then on that is a program, and is checked and timed like any other.
type peerKernel struct{ runtimeModel }

// What it does with a tensor is unknown, so the inputs are watched for changes.
func (peerKernel) Reads(string) bool    { return true }
func (peerKernel) MayWrite(string) bool { return true }

func (k peerKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	recording, err := k.record(held, gpu.GPUOnly, tensors)
	if err != nil {
		return nil, err
	}
	if recording.Uploads > 0 {
		return nil, &result.Cause{Kind: result.PeerUploads}
	}
	return k.replay(held, recording, tensors)
}

// record runs the model once, and leaves its outputs in the tensors.
func (k peerKernel) record(held *cleanup, provider gpu.Provider, tensors slots) (gpu.Recording, error) {
	session, err := k.load(provider, tensors)
	if err != nil {
		return gpu.Recording{}, skipIfRefused(err)
	}
	held.add(session.Close)

	// An output that is updated in place starts as a copy of its input, and then stands for both.
	var starts []program.Start
	fed := maps.Clone(tensors)
	for _, port := range k.Outputs {
		if port.InPlaceOf != "" {
			starts = append(starts, program.Start{Tensor: port.Tensor, From: port.InPlaceOf})
			fed[port.InPlaceOf] = tensors[port.Tensor]
		}
	}
	starter, errStart := k.harness.compile(&program.Program{Start: starts}).instantiate(held, tensors)
	inputs, errInputs := k.views(held, k.Inputs, fed)
	outputs, errOutputs := k.views(held, k.Outputs, tensors)
	if err := cmp.Or(errStart, errInputs, errOutputs); err != nil {
		return gpu.Recording{}, err
	}
	k.harness.Run(starter.restore...)
	recording, err := session.Record(inputs, outputs)
	if err != nil {
		return recording, skipIfRefused(err)
	}
	if !slices.ContainsFunc(recording.Steps, func(c program.Command) bool { return c.IsDispatch() }) {
		return recording, &result.Cause{Kind: result.PeerIdle}
	}
	recording.Start = starts
	return recording, nil
}

// replay binds a recording to the buffers that it was made on.
func (k peerKernel) replay(held *cleanup, recording gpu.Recording, tensors slots) (*instance, error) {
	tensors = maps.Clone(tensors)
	for name, buffer := range recording.Buffers {
		tensors[name] = bareSlot(name, buffer)
	}
	replayed := k.harness.compile(&recording.Program)
	if _, err := replayed.ready(); err != nil {
		return nil, err
	}
	in, err := replayed.instantiate(held, tensors)
	if err == nil {
		in.of = nil
	}
	return in, err
}

// skipIfRefused makes a skip of the runtime's own refusals.
func skipIfRefused(err error) error {
	refusal, ok := errors.AsType[*gpu.RefusalError](err)
	switch {
	case !ok:
		return err
	case refusal.NeedsCPU:
		return &result.Cause{Kind: result.PeerNeedsCPU}
	}
	return &result.Cause{Kind: result.PeerRefused, Detail: refusal.Message}
}

// The peer is plainly wrong where an error is above these shares of the output's typical size and of the element.
// Sums of 8,192 terms in float16 stay below them, and so do operands that are rounded to int8.
const plainlyWrongOfTypical, plainlyWrongOfElement = 0.25, 0.05

// verifyPeer fails the peer only if it is plainly wrong, and calls it less accurate if a sampled element misses the operator's bound.
func verifyPeer(v *verifier, peer *result.Entry) error {
	sampled, err := sampleErrors(v.references)
	if err != nil {
		return err
	}
	tolerance := casefile.Tolerance{Abs: plainlyWrongOfTypical * sampled.typical, Rel: plainlyWrongOfElement}
	v.accuracy = &manifest.Accuracy{BoundScale: 1, Tolerance: tolerance}
	err = v.verify()
	v.evidence.WorstShare = sampled.share
	if err != nil && !isPadding(err, v.tensors) {
		return err
	}
	if sampled.share > 1 && !peer.LessAccurate {
		peer.LessAccurate = true
		peer.Notes = append(peer.Notes, fmt.Sprintf("less accurate: errors reach %.2g%% of the output's RMS", 100*sampled.worst))
	}
	return nil
}

// isPadding excuses writes to the rest of an output's last 16 bytes, since the peer's own buffers end no sooner.
func isPadding(err error, tensors slots) bool {
	f, ok := errors.AsType[*result.Failure](err)
	if !ok || f.Kind != result.WrittenPastEnd {
		return false
	}
	s := tensors[f.Tensor]
	return s.DType.Bytes(f.Wrong) <= -s.Bytes()&15
}

// sampledErrors describes the float outputs of a call at their sampled elements.
type sampledErrors struct {
	// typical is the least root mean square among the outputs, and worst the largest error as a share of its own output's.
	typical, worst float64
	// share is the largest share of the bound. An error where none is allowed counts as the largest float32, which JSON can hold.
	share float64
}

func sampleErrors(r *references) (e sampledErrors, err error) {
	for _, s := range r.outputs {
		rule := check.RuleFor(r.call, s.DType, nil)
		var squares, largest, count float64
		err = cmp.Or(err, r.visitSample(s, func(_ int, got uint64, want op.Element) {
			if difference := math.Abs(s.DType.Decode(got) - want.Value); !math.IsNaN(difference) && !math.IsInf(want.Value, 0) {
				squares, largest = squares+want.Value*want.Value, max(largest, difference)
			}
			e.share, count = min(max(e.share, rule.Share(got, want)), math.MaxFloat32), count+1
		}))
		if rms := math.Sqrt(squares / count); rms > 0 && s.DType.IsFloat() {
			e.typical, e.worst = min(cmp.Or(e.typical, rms), rms), max(e.worst, largest/rms)
		}
	}
	return e, err
}
