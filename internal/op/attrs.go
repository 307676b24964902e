package op

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/internal/text/formula"
)

// takeConstants turns the inputs that decide shapes, such as Slice's starts, into the
// attributes that they are in a call, and returns the other inputs.
func (b *Binder) takeConstants(o *Operator, inputs []casefile.Tensor) (others []casefile.Tensor) {
	for _, t := range inputs {
		i := slices.IndexFunc(o.Attrs, func(a Attr) bool { return a.Input > 0 && a.Name == t.Name })
		if i < 0 {
			others = append(others, t)
			continue
		}
		value, err := o.Attrs[i].ValueOf(&t)
		if _, twice := b.Case.Attrs[t.Name]; twice {
			err = errors.New("is given as an attribute too")
		}
		if err != nil {
			b.Fail([]string{"inputs", t.Name}, "%v", err)
			continue
		}
		b.Case.Attrs[t.Name] = value
	}
	return others
}

// IsList reports whether the type is a list of numbers.
func (t AttrType) IsList() bool { return t == Ints || t == Floats }

// IsFloat reports whether the type is one float or a list of them.
func (t AttrType) IsFloat() bool { return t == Float || t == Floats }

// ValueOf reads an attribute from the input that gives it.
func (a Attr) ValueOf(t *casefile.Tensor) (formula.Value, error) {
	const mostValues = 1 << 10
	list := formula.Value{Kind: formula.List}
	switch {
	case t.DType.IsFloat() && !a.Type.IsFloat():
		return list, fmt.Errorf("must have an integer type, not %s", t.DType)
	case !a.Type.IsList() && t.Count() != 1:
		return list, fmt.Errorf("must be one number, not of shape %s", t.Shape)
	case a.Type.IsList() && len(t.Shape) > 1 || t.Count() > mostValues:
		return list, fmt.Errorf("must be a short list, not of shape %s", t.Shape)
	case t.Data == nil || t.Data.Kind != gen.Values && t.Data.Kind != gen.Cycle:
		return list, errors.New(`decides a shape, so it needs its values listed under "data"`)
	}
	element := t.Data.Elements(t.DType, t.Count(), nil)
	for i := range t.Count() {
		number := t.DType.Decode(element(i))
		if math.IsNaN(number) || math.IsInf(number, 0) {
			return list, errors.New("must be finite")
		}
		list.Items = append(list.Items, formula.Num(number))
	}
	if !a.Type.IsList() {
		return list.Items[0], nil
	}
	return list, nil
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
