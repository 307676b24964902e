package engine

import (
	"errors"
	"time"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// runtimeModel is a call as a model for ONNX Runtime Web, which serves as the peer and as a reference.
type runtimeModel struct {
	harness *harness
	*protocol.RuntimeModel
}

// ready has nothing to wait for: the model is loaded when it is bound, since its weights are among the tensors.
func (runtimeModel) ready() (time.Duration, error) { return 0, nil }

// load gives the runtime its own copy of the weights, as they are now.
func (m runtimeModel) load(provider gpu.Provider, tensors slots) (gpu.Session, error) {
	var held cleanup
	defer held.free()
	model := gpu.SessionModel{Graph: m.Graph, Provider: provider}
	for path, data := range m.Files {
		model.Files = append(model.Files, gpu.DataFile{Path: path, Bytes: data})
	}
	weights, err := m.views(&held, m.Weights, tensors)
	if err != nil {
		return nil, err
	}
	for _, w := range weights {
		model.Files = append(model.Files, gpu.DataFile{Path: w.Name, Buffer: w.Buffer, Size: w.DType.Bytes(w.Shape.Count())})
	}
	return m.harness.browser.NewSession(m.URL, m.harness.Device, model)
}

// views gives the case's tensors as the model names and takes them.
func (m runtimeModel) views(held *cleanup, ports []onnx.Port, tensors slots) (views []gpu.Tensor, err error) {
	for _, port := range ports {
		s := tensors[port.Tensor]
		if port.Widen {
			s, err = m.harness.widened(held, s)
			if err != nil {
				return nil, err
			}
		}
		view := gpu.Tensor{Name: port.Name, DType: s.DType, Shape: s.Shape, Buffer: s.buffer}
		if port.OnCPU {
			data, err := s.readChunk(0, s.Count())
			if err != nil {
				return nil, err
			}
			view.Buffer, view.Bytes = nil, data[:s.Bytes()]
		}
		views = append(views, view)
	}
	return views, nil
}

// widened holds the same values as int64.
func (h *harness) widened(held *cleanup, s *slot) (*slot, error) {
	wide := h.newSlot(held, &casefile.Tensor{Name: s.Name, DType: tensor.Int64, Shape: s.Shape}, inputGuard)
	narrow := s.cursor()
	elements := gen.Elements(func(i int) uint64 { return tensor.Int64.Encode(narrow.value(i)) })
	wide.buffer.Write(0, elements.Pack(tensor.Int64, 0, s.Count()))
	return wide, narrow.err
}

// cpuReference is a kernel that has done its work, on ONNX Runtime's CPU provider, by the time that it is bound.
type cpuReference struct{ runtimeModel }

func (cpuReference) Reads(string) bool    { return true }
func (cpuReference) MayWrite(string) bool { return false }

func (k cpuReference) bind(held *cleanup, tensors slots) (*instance, error) {
	err := k.compute(held, tensors)
	if refusal, ok := errors.AsType[*gpu.RefusalError](err); ok {
		err = &result.Cause{Kind: result.ReferenceRefused, Reference: k.Name, Detail: refusal.Message}
	}
	return &instance{}, err
}

func (k cpuReference) compute(held *cleanup, tensors slots) error {
	session, err := k.load(gpu.CPU, tensors)
	if err != nil {
		return err
	}
	defer session.Close()
	inputs, err := k.views(held, k.Inputs, tensors)
	if err != nil {
		return err
	}
	var outputs []gpu.Tensor
	for _, port := range k.Outputs {
		s := tensors[port.Tensor]
		outputs = append(outputs, gpu.Tensor{Name: port.Name, DType: s.DType, Shape: s.Shape, Buffer: s.buffer})
	}
	return session.Compute(inputs, outputs)
}
