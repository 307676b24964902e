package interpreter

import (
	"errors"
	"slices"

	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/kernel/plan"
)

// NewSession loads a model for the CPU, if there is a browser to do so.
func (h *Host) NewSession(runtimeURL string, _ gpu.Device, m gpu.SessionModel) (gpu.Session, error) {
	if h.Runtime == nil || m.Provider != gpu.CPU {
		return nil, plan.UnfitError("the reference is ONNX Runtime Web, which needs a browser's adapter and not the interpreter")
	}
	m.Files = slices.Clone(m.Files)
	for i, f := range m.Files {
		if f.Buffer != nil {
			m.Files[i] = gpu.DataFile{Path: f.Path, Bytes: f.Buffer.(*buffer).Data[:f.Size]}
		}
	}
	session, err := h.Runtime.NewSession(runtimeURL, h.RuntimeDevice, m)
	return &copyingSession{session, h.RuntimeDevice}, err
}

// copyingSession gives the runtime copies of the interpreter's buffers, on the device that it knows.
type copyingSession struct {
	gpu.Session
	device gpu.Device
}

func (*copyingSession) Record(_, _ []gpu.Tensor) (gpu.Recording, error) {
	return gpu.Recording{}, errors.ErrUnsupported
}

func (s *copyingSession) Compute(inputs, outputs []gpu.Tensor) error {
	copies := slices.Concat(inputs, outputs)
	for i, t := range copies {
		if t.Buffer != nil {
			copies[i].Buffer = s.device.NewBuffer(t.Buffer.Size())
			defer copies[i].Buffer.Destroy()
			copies[i].Buffer.Write(0, t.Buffer.(*buffer).Data)
		}
	}
	if err := s.Session.Compute(copies[:len(inputs)], copies[len(inputs):]); err != nil {
		return err
	}
	for i, t := range outputs {
		data, err := copies[len(inputs)+i].Buffer.Read(0, t.Buffer.Size()).Wait()
		if err != nil {
			return err
		}
		t.Buffer.Write(0, data)
	}
	return nil
}
