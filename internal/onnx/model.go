// Package onnx turns a case into a one-node ONNX model, for ONNX Runtime Web to run beside our kernels.
package onnx

import (
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Variant is the name of the peer's entries.
const Variant = "ort-web"

// message is a protocol buffer in the making. The field numbers below are those of onnx.proto.
type message []byte

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

func (m message) text(field protowire.Number, value string) message {
	return m.bytes(field, []byte(value))
}

func (m message) int(field protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

// Model encodes a call of a built-in operator. ONNX has no unsigned indices and
// ONNX Runtime wants int64 positions, so it also lists the inputs to be widened.
func Model(o *op.Operator, c *casefile.Case) (model []byte, widen []string) {
	const irVersion, onnxOpset, contribOpset = 10, 22, 1
	var node, graph message
	last := slices.IndexFunc(o.Inputs, func(p op.Param) bool { return p.Name == c.Inputs[len(c.Inputs)-1].Name })
	for _, p := range o.Inputs[:last+1] {
		t := c.Tensor(p.Name)
		if t == nil {
			node = node.text(1, "") // inputs go by position
			continue
		}
		dtype := t.DType
		if p.Index && dtype != tensor.Int64 {
			dtype, widen = tensor.Int64, append(widen, t.Name)
		}
		node, graph = node.text(1, t.Name), graph.bytes(11, valueInfo(t, dtype))
	}
	for i := range c.Outputs {
		t := &c.Outputs[i]
		node, graph = node.text(2, t.Name), graph.bytes(12, valueInfo(t, t.DType))
	}
	for _, a := range o.Attrs {
		if value, given := c.Attrs[a.Name]; given && !value.Equal(a.Default) {
			node = node.bytes(5, attribute(a, value))
		}
	}
	if node = node.text(4, o.Name); o.Domain != op.ONNXDomain {
		node = node.text(7, o.Domain)
	}
	return message{}.int(1, irVersion).bytes(7, graph.bytes(1, node).text(2, c.Name)).
		bytes(8, message{}.text(1, "").int(2, onnxOpset)).
		bytes(8, message{}.text(1, "com.microsoft").int(2, contribOpset)), widen
}

func valueInfo(t *casefile.Tensor, dtype tensor.DType) message {
	var shape message
	for _, d := range t.Shape {
		shape = shape.bytes(1, message{}.int(1, d))
	}
	return message{}.text(1, t.Name).bytes(2, message{}.bytes(1, message{}.int(1, dtype.ONNX()).bytes(2, shape)))
}

func attribute(a op.Attr, value formula.Value) message {
	const typeField, typeFloat, typeInt, typeString, typeInts = 20, 1, 2, 3, 7
	m := message{}.text(1, a.Name)
	switch a.Type {
	case op.Float:
		m = protowire.AppendFixed32(protowire.AppendTag(m, 2, protowire.Fixed32Type), math.Float32bits(float32(value.Num)))
		return m.int(typeField, typeFloat)
	case op.String:
		return m.text(4, value.Str).int(typeField, typeString)
	case op.Ints:
		for _, item := range value.Items {
			m = m.int(8, int(item.Num))
		}
		return m.int(typeField, typeInts)
	}
	n, _ := value.Int() // the contract has checked it
	return m.int(3, n).int(typeField, typeInt)
}
