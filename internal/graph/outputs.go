package graph

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
)

func (b *builder) addOutputs() error {
	if b.Data != nil && len(b.Data.Outputs) != len(b.File.Outputs) {
		return fmt.Errorf("the model has %d outputs, but the data set has %d", len(b.File.Outputs), len(b.Data.Outputs))
	}
	for i := range b.File.Outputs {
		declared := &b.File.Outputs[i]
		v, err := b.value(declared.Name)
		b.reached = site{declared.Name, []*value{v}}
		switch {
		case err != nil:
			return err
		case v == nil:
			return fmt.Errorf("nothing gives the output %s", declared.Name)
		case b.lacks.any():
			continue
		case v.opaque:
			b.lacks.count("an output that is " + v.lacking)
			continue
		case v.unsized != nil:
			b.lacks.needsSize = true
			continue
		case declared.DType != 0 && v.dtype != declared.DType || !b.holdsTotal(declared, v.shape): // any other size is only a hint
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
		b.call.Case.Outputs, b.call.Graph.Results[t.Name] = append(b.call.Case.Outputs, t), program.Place{Tensor: v.root}
	}
	return nil
}

// holdsTotal is false of a cache that grew although it had room for all of a step's tokens.
func (b *builder) holdsTotal(declared *onnx.Value, shape tensor.Shape) bool {
	axis := slices.IndexFunc(declared.Dims, func(d onnx.Dim) bool { return d.Name == totalTokens })
	return axis < 0 || axis >= len(shape) || b.Step == nil || shape[axis] <= max(b.Step.Total, b.dims[pastTokens])
}
