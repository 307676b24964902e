package engine

import (
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// peerKernel is ONNX Runtime Web's. It runs once on our buffers while its
// dispatches are recorded; from then on those are checked and timed like any others.
type peerKernel struct {
	harness *harness
	task    *protocol.Task
	session gpu.Session
	took    time.Duration
	err     error
}

func (k *peerKernel) ready() (time.Duration, error) {
	if k.session == nil && k.err == nil {
		start := time.Now()
		k.session, k.err = k.harness.browser.NewSession(k.task.Peer.URL, k.harness.Device, k.task.Peer.Model)
		k.took = time.Since(start)
	}
	return k.took, skipIfRefused(k.err)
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

// access is unknown, so the inputs are watched for changes. A model that was refused needs none loaded.
func (k *peerKernel) access(string) plan.Access {
	if _, err := k.ready(); err != nil {
		return ""
	}
	return plan.ReadWrite
}

func (k *peerKernel) bind(held *cleanup, tensors slots) (*instance, error) {
	views := func(list []casefile.Tensor) (views []gpu.Tensor) {
		for _, t := range list {
			s := tensors[t.Name]
			if slices.Contains(k.task.Peer.Widen, t.Name) {
				s = k.widened(held, s)
			}
			views = append(views, gpu.Tensor{Name: s.Name, DType: s.DType, Shape: s.Shape, Buffer: s.buffer})
		}
		return views
	}
	program, err := k.session.Record(views(k.task.Case.Inputs), views(k.task.Case.Outputs))
	if err == nil && len(program) == 0 {
		return nil, plan.UnfitError("the peer dispatched nothing on the GPU")
	}
	return &instance{program: program, steps: program}, skipIfRefused(err)
}

// widened holds the same values as int64.
func (k *peerKernel) widened(held *cleanup, s *slot) *slot {
	f := &files{browser: k.harness.browser, urls: k.task.URLs}
	narrow := s.Data.Elements(s.DType, s.Count(), f.read)
	wide := k.harness.newSlot(held, &casefile.Tensor{Name: s.Name, DType: tensor.Int64, Shape: s.Shape}, inputGuard)
	elements := gen.Elements(func(i int) uint64 { return tensor.Int64.Encode(s.DType.Decode(narrow(i))) })
	wide.buffer.Write(0, elements.Pack(tensor.Int64, 0, s.Count()))
	return wide
}

func (k *peerKernel) close() {
	if k.session != nil {
		k.session.Close()
	}
}
