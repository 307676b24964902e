package plan

import (
	"fmt"
	"math"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/text/formula"
)

// starts leaves out the entries whose condition fails, and those of optional tensors that the case lacks.
func (b *builder) starts() error {
	for _, def := range b.Variant.Start {
		wanted, err := b.env.Holds(def.When)
		if err != nil {
			return mistake(def.Node.Get("when"), err)
		}
		target := b.tensor(def.Tensor)
		if !wanted || target == nil || target.Count() == 0 || def.Input != "" && b.tensor(def.Input) == nil {
			continue
		}
		start := program.Start{Tensor: def.Tensor, From: def.Input}
		if def.Input == "" {
			start.Fill, err = b.fillWords(target, def.From)
		} else {
			err = b.checkCopy(target, def)
		}
		if err != nil {
			return mistake(def.Node, err)
		}
		b.plan.Start = append(b.plan.Start, start)
	}
	return nil
}

// checkCopy lets scratch be of any type, since atomics see a float's bits as an integer.
func (b *builder) checkCopy(target *casefile.Tensor, def manifest.Start) error {
	source, isOutput := b.tensor(def.Input), b.Call.Case.Tensor(target.Name) != nil
	if source.Bytes() > target.Bytes() || isOutput && source.DType != target.DType {
		return fmt.Errorf("%s cannot start as a copy of %s", target, source)
	}
	return nil
}

// fillWords gives 64 bits of elements that all have an expression's value.
func (b *builder) fillWords(t *casefile.Tensor, e *formula.Expr) ([]uint32, error) {
	value, err := b.env.Float(e)
	if err != nil {
		return nil, fmt.Errorf("%q is neither an input nor a number: %w", e.Source, err)
	}
	least, most := t.DType.Range()
	if !t.DType.IsFloat() && (value < least || value > most || value != math.Trunc(value)) {
		return nil, fmt.Errorf("%v is not a value of type %s", value, t.DType)
	}
	var bits uint64
	for shift := 0; shift < 64; shift += t.DType.Bits() {
		bits |= t.DType.Encode(value) & t.DType.Mask() << shift
	}
	return []uint32{uint32(bits), uint32(bits >> 32)}, nil
}
