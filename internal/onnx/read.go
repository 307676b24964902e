package onnx

import (
	"bytes"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/datafile"
)

// Limits on a model.
const (
	maxNesting   = 32
	MaxNodes     = 100_000
	maxHeldBytes = 128 << 20
	// itemBytes is about what one node, attribute, tensor or list item takes in memory.
	itemBytes = 128
)

// Read reads a model. Its external data files are opened with open, which may be nil if there are none to be had.
// The field numbers below are those of onnx.proto.
func Read(f datafile.File, open datafile.Open) (*File, error) {
	d := &decoder{file: f}
	head := d.peek(span{0, min(f.Size, 64)})
	if err := refuseOtherKinds(head); err != nil {
		return nil, err
	}
	r := reader{decoder: d, external: &externalFiles{open: open}}
	defer r.external.close()
	m, hasGraph := &File{Opsets: map[string]int{}}, false
	for f := range d.fields(span{0, f.Size}) {
		switch f.number {
		case 7:
			hasGraph = f.kind == protowire.BytesType
			r.graph(m, f.span)
		case 8:
			domain, version := r.opset(f.span)
			m.Opsets[domain] = version
		}
	}
	const irVersionTag = 0x08 // the field that exporters write first
	switch {
	case !hasGraph && head[0] != irVersionTag:
		return nil, errors.New("not an ONNX model, or a truncated one")
	case d.err != nil:
		return nil, d.err
	case !hasGraph:
		return nil, errors.New("truncated, or not an ONNX model: it has no graph")
	case len(m.Opsets) == 0:
		return nil, errors.New("truncated, or not an ONNX model: it imports no operator set")
	case len(m.Outputs) == 0:
		return nil, errors.New("its graph has no outputs")
	}
	return m, nil
}

func refuseOtherKinds(head []byte) error {
	switch {
	case len(head) == 0:
		return errors.New("the file is empty")
	case datafile.IsLFSPointer(head):
		return errors.New("this is a Git LFS pointer, not the model; `git lfs pull` fetches that")
	case bytes.HasPrefix(head, []byte("GGUF")):
		return errors.New("this is a GGUF file, which holds weights and no graph; wgslbench reads ONNX models")
	}
	return nil
}

type reader struct {
	*decoder
	external *externalFiles
	// nesting counts the graphs around what is being read.
	nesting int
	// holdsAll keeps even a large tensor's values in memory.
	holdsAll bool
}

func (r reader) opset(s span) (domain string, version int) {
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			domain = r.text(f)
		case 2:
			version = f.int()
		}
	}
	return domainOf(domain), version
}

func (r reader) graph(m *File, s span) {
	r.nesting++
	if r.nesting > maxNesting {
		r.fail("its graphs nest deeper than the limit of %d", maxNesting)
	}
	for f := range r.fields(s) {
		r.hold(itemBytes)
		switch f.number {
		case 1:
			m.Nodes = append(m.Nodes, r.node(f.span))
			if len(m.Nodes) > MaxNodes {
				r.fail("it has more than the limit of %d nodes", MaxNodes)
			}
		case 5:
			m.Initializers = append(m.Initializers, r.tensor(f.span))
		case 11:
			m.Inputs = append(m.Inputs, r.value(f.span))
		case 12:
			m.Outputs = append(m.Outputs, r.value(f.span))
		case 13:
			m.Values = append(m.Values, r.value(f.span))
		case 15:
			m.Initializers = append(m.Initializers, r.sparseTensor(f.span))
		}
	}
}

func (r reader) node(s span) (n Node) {
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			n.Inputs = append(n.Inputs, r.text(f))
		case 2:
			n.Outputs = append(n.Outputs, r.text(f))
		case 3:
			n.Name = r.text(f)
		case 4:
			n.Op = r.text(f)
		case 5:
			n.Attrs = append(n.Attrs, r.attribute(f.span))
		case 7:
			n.Domain = r.text(f)
		}
	}
	n.Domain = domainOf(n.Domain)
	return n
}

func (r reader) value(s span) (v Value) {
	v.Lacking = "a sequence, a map or an optional value"
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			v.Name = r.text(f)
		case 2:
			for kind := range r.fields(f.span) {
				if kind.number == 1 {
					r.tensorType(&v, kind.span)
				}
			}
		}
	}
	return v
}

func (r reader) tensorType(v *Value, s span) {
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			v.DType, v.Lacking = elementType(f.int())
		case 2:
			v.Dims = []Dim{}
			for dim := range r.fields(f.span) {
				v.Dims = append(v.Dims, r.dim(dim.span))
				if len(v.Dims) > tensor.MaxRank {
					r.fail("%s has more than the limit of %d dimensions", v.Name, tensor.MaxRank)
				}
			}
		}
	}
}

func (r reader) dim(s span) Dim {
	d := Dim{Size: -1}
	for f := range r.fields(s) {
		switch f.number {
		case 1:
			d.Size = max(f.int(), -1)
		case 2:
			d.Name = r.text(f)
		}
	}
	return d
}
