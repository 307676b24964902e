package graph

import (
	"fmt"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// origin says what a tensor depends on. Each includes those before it.
type origin int

const (
	ofWeights origin = iota
	ofSizes          // and of masks, which say no more than how long the inputs are
	ofInputs
)

// value is what is known of a tensor before anything runs.
type value struct {
	dtype tensor.DType
	shape tensor.Shape
	// root is the tensor whose bytes it has: itself, unless it is a view.
	root string
	// data has its elements, if Go has them. Only then does its origin matter.
	data   *gen.Spec
	origin origin
	// unsized is set for an input that still has a free size.
	unsized *onnx.Value
	// opaque marks a tensor of unknown type or shape. Lacking names the type if that is the cause.
	opaque  bool
	lacking string
	// hinted says that its shape rests on what the file declares between nodes, which can be wrong.
	hinted bool
}

func (v *value) known() bool { return v.data != nil }

func isUnknown(v *value) bool { return v != nil && !v.known() }

func isOpaque(v *value) bool { return v != nil && v.opaque }

func isUnsized(v *value) bool { return v != nil && v.unsized != nil }

// isIndex reports whether a type is one that sizes, positions and masks have.
func isIndex(t tensor.DType) bool { return t == tensor.Bool || !t.IsFloat() && t.Bits() >= 32 }

func (v *value) reader() *gen.Reader {
	return gen.NewReader(v.dtype, v.shape.Count(), v.data.Elements(v.dtype, v.shape.Count(), nil))
}

func (v *value) tensor(name string) *casefile.Tensor {
	return &casefile.Tensor{Name: name, DType: v.dtype, Shape: v.shape, Data: v.data}
}

// ints reads a known list of sizes or axes.
func (v *value) ints() ([]int, error) {
	if v.dtype.IsFloat() || v.shape.Count() > tensor.MaxRank {
		return nil, fmt.Errorf("%s%s is no list of up to %d sizes or axes", v.dtype, v.shape, tensor.MaxRank)
	}
	list, elements := make([]int, v.shape.Count()), v.reader()
	for i := range list {
		list[i] = int(elements.Int(i))
	}
	return list, nil
}

// latest is the origin of what is made of some inputs.
func latest(inputs []*value) (o origin) {
	for _, v := range inputs {
		if v != nil {
			o = max(o, v.origin)
		}
	}
	return o
}

// filled gives a tensor whose elements are all alike. A large one takes no memory.
func filled(dtype tensor.DType, count int, bits uint64) *gen.Spec {
	element := func(int) uint64 { return bits }
	if count <= mostListed {
		return gen.Listed(dtype, count, element)
	}
	return &gen.Spec{Kind: gen.Cycle, Packed: gen.Listed(dtype, 1, element).Packed, Period: 1}
}

// value looks a tensor up, and sizes an input whose free sizes have got values since. It is nil for an empty name.
func (b *builder) value(name string) (*value, error) {
	if v := b.values[name]; isUnsized(v) {
		if err := b.addSizedInput(v.unsized); err != nil {
			return nil, err
		}
	}
	return b.values[name], nil
}

// source gives the tensor of a name that no call writes, or nil. What Go worked out becomes one when it is first needed.
func (b *builder) source(name string) *casefile.Tensor {
	if v := b.values[name]; b.sources[name] == nil && v != nil && v.known() {
		b.sources[name], b.model.Constant[name] = v.tensor(name), v.origin == ofWeights
	}
	return b.sources[name]
}

func (b *builder) addSource(t casefile.Tensor, from origin) {
	v := &value{dtype: t.DType, shape: t.Shape, root: t.Name, origin: from}
	if t.Data != nil && t.Data.Kind != gen.File {
		v.data = t.Data
	}
	b.values[t.Name], b.sources[t.Name], b.model.Constant[t.Name] = v, &t, from == ofWeights
}

func (b *builder) addConstant(name string, t onnx.Tensor) {
	if t.Lacking != "" {
		b.values[name] = &value{opaque: true, lacking: t.Lacking}
		return
	}
	b.addSource(casefile.Tensor{Name: name, DType: t.DType, Shape: t.Shape, Data: t.Data}, ofWeights)
}

func (b *builder) addInitializer(t onnx.Tensor) {
	b.addConstant(t.Name, t)
	b.flat.Initializers = append(b.flat.Initializers, t)
}
