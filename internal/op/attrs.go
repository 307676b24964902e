package op

import (
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// takeConstants turns the inputs that decide shapes, such as Slice's starts, into the
// attributes that they are in a call, and returns the other inputs.
func (b *Binder) takeConstants(o *Operator, inputs []casefile.Tensor) (others []casefile.Tensor) {
	const mostValues = 1 << 10
	attrs := b.Case.Attrs
	for _, t := range inputs {
		_, twice := attrs[t.Name]
		switch field := []string{"inputs", t.Name}; {
		case !slices.ContainsFunc(o.Attrs, func(a Attr) bool { return a.Input > 0 && a.Name == t.Name }):
			others = append(others, t)
		case twice:
			b.Fail(field, "is given as an attribute too")
		case t.DType.IsFloat() || len(t.Shape) > 1 || t.Count() > mostValues:
			b.Fail(field, "must be a short list of integers, not %s%s", t.DType, t.Shape)
		case t.Data == nil || t.Data.Kind != gen.Values && t.Data.Kind != gen.Cycle:
			b.Fail(field, `decides a shape, so it needs its values listed under "data"`)
		default:
			list, element := formula.Value{Kind: formula.List}, t.Data.Elements(t.DType, t.Count(), nil)
			for i := range t.Count() {
				list.Items = append(list.Items, formula.Num(t.DType.Decode(element(i))))
			}
			attrs[t.Name] = list
		}
	}
	return others
}

// Integers reads an attribute that lists whole numbers. One that is left out gives otherwise.
func (b *Binder) Integers(name string, otherwise []int) []int {
	v, given := b.Case.Attrs[name]
	if !given {
		return otherwise
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = unquoted(item)
	}
	b.Case.Attrs[name] = v
	list, err := v.IntList()
	if err != nil {
		b.BadAttr(name, "%v", err)
	}
	return list
}

// Axis reads an attribute that names an axis of a tensor. A negative one counts from the end.
func (b *Binder) Axis(name string, t *casefile.Tensor) int {
	rank := len(t.Shape)
	if rank == 0 {
		b.BadTensor(t, "shape", "must have an axis, not be a scalar")
		return 0
	}
	return (b.Between(name, -rank, rank-1) + rank) % rank
}

// Epsilon reads the small float32 that keeps a divisor from being zero.
func (b *Binder) Epsilon(name string) float64 {
	epsilon := b.Number(name)
	if _, most := tensor.Float32.Range(); epsilon < 0 || epsilon > most {
		b.BadAttr(name, "must be a float32 that is not negative, not %g", epsilon)
	}
	return float64(float32(epsilon))
}
