package graph

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// The inputs of a decoder whose values follow from the step.
const (
	attentionMask = "attention_mask"
	positionIDs   = "position_ids"
)

// feeds lists the model's inputs. Old files list their weights among them too.
func (b *builder) feeds() (list []*onnx.Value) {
	for i := range b.File.Inputs {
		if v := &b.File.Inputs[i]; !b.model.Constant[v.Name] {
			list = append(list, v)
		}
	}
	return list
}

func (b *builder) addInputs() error {
	feeds := b.feeds()
	if b.Data != nil && len(b.Data.Inputs) != len(feeds) {
		return fmt.Errorf("the model has %d inputs, but the data set has %d", len(feeds), len(b.Data.Inputs))
	}
	for i, v := range feeds {
		var err error
		switch {
		case v.Lacking != "":
			b.values[v.Name] = &value{opaque: true, lacking: v.Lacking}
		case b.Data != nil:
			err = b.addGivenInput(v, pick(b.Data.Inputs, v.Name, i))
		case v.Dims == nil:
			err = fmt.Errorf("the input %s has no declared shape", v.Name)
		default:
			err = b.addSizedInput(v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// pick finds a data set's tensor by its name, or else by its place.
func pick(tensors []onnx.Tensor, name string, place int) onnx.Tensor {
	if tensors[place].Name != name {
		if i := slices.IndexFunc(tensors, func(t onnx.Tensor) bool { return t.Name == name }); i >= 0 {
			return tensors[i]
		}
	}
	return tensors[place]
}

func (b *builder) addGivenInput(v *onnx.Value, t onnx.Tensor) error {
	if !fitsDeclared(t.DType, t.Shape, v) {
		return fmt.Errorf("shapes disagree: the input %s is declared as %s, but the data set has %s%s", v.Name, declaredText(v), t.DType, t.Shape)
	}
	for axis, d := range v.Dims {
		if d.Size < 0 && d.Name != "" {
			b.dims[d.Name] = t.Shape[axis]
		}
	}
	b.addSource(casefile.Tensor{Name: v.Name, DType: t.DType, Shape: t.Shape, Data: t.Data}, false)
	return nil
}

// addSizedInput leaves an input unsized while a size of it has no value.
func (b *builder) addSizedInput(v *onnx.Value) error {
	shape, open := b.shapeOf(v)
	if open != nil {
		b.values[v.Name] = &value{unsized: v}
		return nil
	} else if !shape.Fits() {
		return fmt.Errorf("the input %s would have shape %s, above the limit of 2^40 elements", v.Name, shape)
	}
	t := casefile.Tensor{Name: v.Name, DType: v.DType, Shape: shape}
	if fits := b.Step != nil && shape.Count() <= maxFoldedTensor; fits && v.Name == attentionMask {
		t.Data = listed(t.DType, shape.Count(), func(int) float64 { return 1 })
	} else if fits && v.Name == positionIDs {
		t.Data = listed(t.DType, shape.Count(), func(i int) float64 { return float64(b.Step.Total - b.Step.New + i%b.Step.New) })
	}
	b.addSource(t, false)
	return nil
}

func listed(dtype tensor.DType, count int, element func(int) float64) *gen.Spec {
	bits := gen.Elements(func(i int) uint64 { return dtype.Encode(element(i)) })
	return &gen.Spec{Kind: gen.Values, Packed: bits.Pack(dtype, 0, count)}
}

func (b *builder) addOutputs() error {
	if b.Data != nil && len(b.Data.Outputs) != len(b.File.Outputs) {
		return fmt.Errorf("the model has %d outputs, but the data set has %d", len(b.File.Outputs), len(b.Data.Outputs))
	}
	for i := range b.File.Outputs {
		declared := &b.File.Outputs[i]
		v, err := b.value(declared.Name)
		switch {
		case err != nil:
			return err
		case v == nil:
			return fmt.Errorf("nothing gives the output %s", declared.Name)
		case len(b.lacking) > 0:
			continue
		case v.opaque:
			b.lacking["an output that is "+v.lacking]++
			continue
		case v.unsized != nil:
			return b.freeSizeError()
		case !fitsDeclared(v.dtype, v.shape, declared) || !b.holdsTotal(declared, v.shape):
			return fmt.Errorf("shapes disagree: the output %s is declared as %s, but comes out as %s%s", declared.Name, declaredText(declared), v.dtype, v.shape)
		}
		t := casefile.Tensor{Name: declared.Name, DType: v.dtype, Shape: v.shape}
		if b.Data != nil {
			want := pick(b.Data.Outputs, t.Name, i)
			if want.DType != t.DType || !slices.Equal(want.Shape, t.Shape) {
				return fmt.Errorf("shapes disagree: the output %s comes out as %s%s, but the data set has %s%s", t.Name, t.DType, t.Shape, want.DType, want.Shape)
			}
			t.Data, t.Tolerance = want.Data, &b.Data.Tolerance
		}
		b.call.Case.Outputs, b.call.Graph.Results[t.Name] = append(b.call.Case.Outputs, t), op.Place{Tensor: v.root}
	}
	return nil
}

// holdsTotal is false of a cache that grew although it had room for all of a step's tokens.
func (b *builder) holdsTotal(declared *onnx.Value, shape tensor.Shape) bool {
	axis := slices.IndexFunc(declared.Dims, func(d onnx.Dim) bool { return d.Name == totalTokens })
	return axis < 0 || b.Step == nil || shape[axis] <= max(b.Step.Total, b.dims[pastTokens])
}

// describeForPeer keeps what another runtime needs to run the same step.
func (b *builder) describeForPeer() {
	for _, v := range b.feeds() {
		if _, err := b.value(v.Name); err == nil && b.sources[v.Name] != nil {
			b.weights.fill(b.sources[v.Name], nil, "")
			b.model.Feeds = append(b.model.Feeds, *b.sources[v.Name])
		}
	}
	file, constant := b.File, b.model.Constant
	b.model.Encode = func() []byte { return withNamedWeights(file, constant).Encode() }
}

// withNamedWeights moves the weights that calls read into files of their own names, and drops the large ones that none reads.
func withNamedWeights(original *onnx.File, read map[string]bool) *onnx.File {
	f, weights := *original, slices.Clone(original.Initializers)
	f.Nodes, f.Initializers = nil, nil
	for _, n := range original.Nodes {
		if t := n.Attr("value").Tensor; n.Op == constantOp && t != nil {
			weights = append(weights, onnx.Tensor{Name: n.Outputs[0], DType: t.DType, Shape: t.Shape, Data: t.Data})
		} else {
			f.Nodes = append(f.Nodes, n)
		}
	}
	for _, t := range weights {
		if t.Data == nil || t.Data.Kind != gen.Values {
			t.Data = nil
		}
		if t.Data != nil || read[t.Name] {
			f.Initializers = append(f.Initializers, t)
		}
	}
	return &f
}
