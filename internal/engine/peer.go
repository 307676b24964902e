package engine

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// peerKernel is ONNX Runtime Web's. It runs once on our buffers while its
// dispatches are recorded; from then on those are checked and timed like any others.
type peerKernel struct{ caseModel }

// access is unknown, so the inputs are watched for changes.
func (peerKernel) access(string) program.Access { return program.ReadWrite }

func (k peerKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	session, err := k.load(gpu.GPUOnly, tensors)
	if err != nil {
		return nil, skipIfRefused(err)
	}
	held.add(session.Close)

	// An output that is updated in place starts as a copy of its input, and then stands for both.
	var starts []program.Start
	fed := maps.Clone(tensors)
	for _, port := range k.Outputs {
		if port.InPlaceOf != "" {
			starts, fed[port.InPlaceOf] = append(starts, program.Start{Tensor: port.Tensor, From: port.InPlaceOf}), tensors[port.Tensor]
		}
	}
	started, errStart := findStarted(starts, tensors)
	inputs, errInputs := k.views(held, k.Inputs, fed)
	outputs, errOutputs := k.views(held, k.Outputs, tensors)
	if err := cmp.Or(errStart, errInputs, errOutputs); err != nil {
		return nil, err
	}
	recording, err := session.Record(inputs, outputs)
	switch {
	case err != nil:
		return nil, skipIfRefused(err)
	case recording.Copies > 0:
		return nil, plan.UnfitError("the peer copies between buffers, which a timed pass cannot hold")
	case len(recording.Program) == 0:
		return nil, plan.UnfitError("the peer dispatched nothing on the GPU")
	}
	restore := k.harness.restoring(held, started)
	return &instance{program: slices.Concat(restore, recording.Program), restore: restore, steps: recording.Program, started: started}, nil
}

// skipIfRefused makes a skip of the runtime's own refusals.
func skipIfRefused(err error) error {
	refusal, ok := errors.AsType[gpu.RefusalError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(refusal.Error(), "CPU EP"):
		return plan.UnfitError("the peer has no GPU kernel for this case, and would run it on the CPU")
	}
	return plan.UnfitError("the peer lacks this case: " + refusal.Error())
}

// The peer is plainly wrong where an error is above these shares of the output's typical size and of the element.
// Sums of 8,192 terms in float16 stay below them, and so do operands that are rounded to int8.
const plainlyWrongOfTypical, plainlyWrongOfElement = 0.25, 0.05

// verifyPeer fails the peer only if it is plainly wrong, and calls it less accurate if a sampled element misses the operator's bound.
// It returns the worst share of that bound.
func (t *trial) verifyPeer(c *candidate, within func(*manifest.Accuracy) error) (float64, error) {
	sampled, err := t.sampleErrors()
	if err != nil {
		return 0, err
	}
	tolerance := casefile.Tolerance{Abs: plainlyWrongOfTypical * sampled.typical, Rel: plainlyWrongOfElement}
	err = t.allowPadding(within(&manifest.Accuracy{BoundScale: 1, Tolerance: tolerance}))
	if err == nil && sampled.share > 1 && !c.LessAccurate {
		c.LessAccurate = true
		c.Notes = append(c.Notes, fmt.Sprintf("less accurate: errors reach %.2g%% of the output's RMS", 100*sampled.worst))
	}
	return sampled.share, err
}

// allowPadding excuses writes to the rest of an output's last 16 bytes, since the peer's own buffers end no sooner.
func (t *trial) allowPadding(err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok && strings.HasPrefix(f.Fault, "past the end") {
		if s := t.tensors[f.Tensor]; s.DType.Bytes(f.Wrong) <= -s.Bytes()&15 {
			return nil
		}
	}
	return err
}

// sampledErrors describes the float outputs of a call at their sampled elements.
type sampledErrors struct {
	// typical is the least root mean square among the outputs, and worst the largest error as a share of its own output's.
	typical, worst float64
	// share is the largest share of the bound. An error where none is allowed counts as the largest float32, which JSON can hold.
	share float64
}

func (t *trial) sampleErrors() (e sampledErrors, err error) {
	for _, s := range t.outputs {
		wanted, errWanted := t.wantedSample(s)
		got, errGot := t.elements(s, wanted.indices)
		if err := cmp.Or(errWanted, errGot); err != nil {
			return e, err
		}
		rule := check.RuleFor(t.call, s.DType, nil)
		var squares, largest float64
		for i, want := range wanted.elements {
			if difference := math.Abs(s.DType.Decode(got[i]) - want.Value); !math.IsNaN(difference) && !math.IsInf(want.Value, 0) {
				squares, largest = squares+want.Value*want.Value, max(largest, difference)
			}
			e.share = min(max(e.share, rule.Share(got[i], want)), math.MaxFloat32)
		}
		if rms := math.Sqrt(squares / float64(len(got))); rms > 0 && s.DType.IsFloat() {
			e.typical, e.worst = min(cmp.Or(e.typical, rms), rms), max(e.worst, largest/rms)
		}
	}
	return e, nil
}
