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
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

// peerKernel is ONNX Runtime Web's. It runs once on our buffers while its
// dispatches are recorded; from then on those are checked and timed like any others.
type peerKernel struct{ caseModel }

// access is unknown, so the inputs are watched for changes.
func (peerKernel) access(string) plan.Access { return plan.ReadWrite }

func (k peerKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	session, err := k.load(gpu.GPUOnly, tensors)
	if err != nil {
		return nil, skipIfRefused(err)
	}
	held.add(session.Close)

	// An output that is updated in place starts as a copy of its input, and then stands for both.
	var starts []plan.Start
	fed := maps.Clone(tensors)
	for _, port := range k.Outputs {
		if port.InPlaceOf != "" {
			starts, fed[port.InPlaceOf] = append(starts, plan.Start{Tensor: port.Tensor, From: port.InPlaceOf}), tensors[port.Tensor]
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

// verifyPeer holds the peer to the operator's bound and, if it misses that, calls it less accurate unless it is plainly wrong.
func (t *trial) verifyPeer(c *candidate, within func(*manifest.Accuracy) error) error {
	verify := func(a *manifest.Accuracy) error { return t.allowPadding(within(a)) }
	if !c.LessAccurate {
		err := verify(nil)
		if _, wrong := errors.AsType[*result.Failure](err); !wrong {
			return err
		}
	}
	typical, worst, err := t.sampleErrors()
	if err != nil {
		return err
	}
	tolerance := casefile.Tolerance{Abs: plainlyWrongOfTypical * typical, Rel: plainlyWrongOfElement}
	if err = verify(&manifest.Accuracy{BoundScale: 1, Tolerance: tolerance}); err == nil && !c.LessAccurate {
		c.LessAccurate = true
		c.Notes = append(c.Notes, fmt.Sprintf("less accurate than the bound: sampled errors reach %.2g%% of the output's root mean square", 100*worst))
	}
	return err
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

// sampleErrors gives the least root mean square among the float outputs, and the largest error as a share of its own output's.
func (t *trial) sampleErrors() (typical, worst float64, err error) {
	for _, s := range t.outputs {
		wanted, err := t.wantedSample(s)
		if err != nil {
			return 0, 0, err
		}
		got, err := t.elements(s, wanted.indices)
		if err != nil {
			return 0, 0, err
		}
		var squares, largest float64
		for i, want := range wanted.elements {
			w := want.Value
			if difference := math.Abs(s.DType.Decode(got[i]) - w); !math.IsNaN(difference) && !math.IsInf(w, 0) {
				squares, largest = squares+w*w, max(largest, difference)
			}
		}
		if rms := math.Sqrt(squares / float64(len(got))); rms > 0 && s.DType.IsFloat() {
			typical, worst = min(cmp.Or(typical, rms), rms), max(worst, largest/rms)
		}
	}
	return typical, worst, nil
}
