package onnx

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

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

// Encode writes the model. A tensor whose values are not listed becomes external data:
// where its Data says, or else all of a file that has the tensor's own name.
func (f *File) Encode() []byte {
	const irVersion = 10
	m := message{}.int(1, irVersion).bytes(7, f.encodeGraph("main"))
	for _, domain := range slices.Sorted(maps.Keys(f.Opsets)) {
		m = m.bytes(8, message{}.text(1, spellDomain(domain)).int(2, f.Opsets[domain]))
	}
	return m
}

func (f *File) encodeGraph(name string) message {
	graph := message{}.text(2, name)
	for _, n := range f.Nodes {
		graph = graph.bytes(1, n.encode())
	}
	for _, t := range f.Initializers {
		graph = graph.bytes(5, t.Encode())
	}
	for i, values := range [][]Value{f.Inputs, f.Outputs, f.Values} {
		for _, v := range values {
			graph = graph.bytes(protowire.Number(11+i), v.encode())
		}
	}
	return graph
}

func spellDomain(domain string) string {
	if domain == op.ONNXDomain {
		return ""
	}
	return domain
}

func (n Node) encode() (m message) {
	for _, name := range n.Inputs {
		m = m.text(1, name)
	}
	for _, name := range n.Outputs {
		m = m.text(2, name)
	}
	for _, a := range n.Attrs {
		m = m.bytes(5, a.encode())
	}
	return m.text(3, n.Name).text(4, n.Op).text(7, spellDomain(n.Domain))
}

func (a Attr) encode() message {
	const typeField = 20
	m := message{}.text(1, a.Name)
	switch {
	case a.Tensor != nil:
		return m.bytes(5, a.Tensor.Encode()).int(typeField, tensorAttr)
	case a.Graph != nil:
		return m.bytes(6, a.Graph.encodeGraph(a.Name)).int(typeField, graphAttr)
	case a.Value.Kind == formula.Text:
		return m.text(4, a.Value.Str).int(typeField, stringAttr)
	}
	number, kind := protowire.Number(3), intAttr
	if a.Value.Kind == formula.List {
		number, kind = 8, intsAttr
	}
	if a.Float { // a float's field and type each come just before the integer's
		number, kind = number-1, kind-1
	}
	for _, item := range a.Value.AsList() {
		if whole, _ := item.Int(); !a.Float {
			m = m.int(number, whole)
			continue
		}
		m = protowire.AppendFixed32(protowire.AppendTag(m, number, protowire.Fixed32Type), math.Float32bits(float32(item.Num)))
	}
	return m.int(typeField, kind)
}

// Encode writes the tensor as a model holds it, which is also the form of a test folder's files.
func (t Tensor) Encode() []byte {
	const external = 1
	var m message
	for _, size := range t.Shape {
		m = m.int(1, size)
	}
	m = m.int(2, t.DType.ONNX()).text(8, t.Name)
	location, at := t.Name, 0
	if t.Data != nil && t.Data.Kind == gen.Values {
		return m.bytes(9, t.Data.Packed)
	} else if t.Data != nil && t.Data.Kind == gen.File {
		location, at = t.Data.Path, t.Data.At
	}
	for _, entry := range [][2]string{{"location", location}, {"offset", strconv.Itoa(at)}, {"length", strconv.Itoa(t.Bytes())}} {
		m = m.bytes(13, message{}.text(1, entry[0]).text(2, entry[1]))
	}
	return m.int(14, external)
}

func (v Value) encode() message {
	var shape message
	for _, d := range v.Dims {
		var dim message
		if d.Size >= 0 {
			dim = dim.int(1, d.Size)
		} else if d.Name != "" {
			dim = dim.text(2, d.Name)
		}
		shape = shape.bytes(1, dim)
	}
	kind := message{}.int(1, v.DType.ONNX())
	if v.Dims != nil {
		kind = kind.bytes(2, shape)
	}
	return message{}.text(1, v.Name).bytes(2, message{}.bytes(1, kind))
}
