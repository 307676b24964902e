package runner

import (
	"example.com/wgslbench/internal/engine/protocol"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

// RuntimePath is where the local server has ONNX Runtime Web's files, beside the engine's own.
const RuntimePath = "peer/"

// peer is the model that the peer runs for a call, or else an UnfitError that says why there is none.
func (s *Session) peer(call *op.Call) (*protocol.RuntimeModel, error) {
	switch o := s.Library.Find(call.Case.Op); {
	case o.Fusion != nil:
		return nil, plan.UnfitError("there is no peer: " + o.Name + " is a fusion of several operators, and no ONNX node")
	case !o.IsBuiltin() && o.ONNX == nil:
		return nil, plan.UnfitError(`there is no peer: ` + o.Name + `'s "define" has no "reference" to say which ONNX operator or model it is`)
	default:
		return &protocol.RuntimeModel{URL: s.PeerURL, CaseModel: onnx.ModelOf(o.Operator, call.Case)}, nil
	}
}

// modelPeer is a whole model for the peer. Integers stay on the CPU, as an application would pass them.
func (s *Session) modelPeer(step *op.Call) *protocol.RuntimeModel {
	model, inPlaceOf := step.Graph.Model, graph.UpdatedInPlace(step)
	peer := &onnx.CaseModel{Graph: model.Encode()}
	for _, t := range step.Case.Inputs {
		if model.Constant[t.Name] && t.Data.Kind != gen.Values {
			peer.Weights = append(peer.Weights, onnx.Port{Name: t.Name, Tensor: t.Name})
		}
	}
	for _, t := range model.Feeds {
		peer.Inputs = append(peer.Inputs, onnx.Port{Name: t.Name, Tensor: t.Name, OnCPU: !t.DType.IsFloat()})
	}
	for _, t := range step.Case.Outputs {
		peer.Outputs = append(peer.Outputs, onnx.Port{Name: t.Name, Tensor: t.Name, InPlaceOf: inPlaceOf[t.Name]})
	}
	return &protocol.RuntimeModel{URL: s.PeerURL, CaseModel: peer, Feeds: model.Feeds}
}
