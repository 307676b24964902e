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
			start.Fill, err = fillWords(target, def.From, b.env.Scope)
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
func fillWords(t *casefile.Tensor, e *formula.Expr, scope formula.Scope) ([]uint32, error) {
	value, err := e.Float(scope)
	if err != nil {
		return nil, fmt.Errorf("%q is neither an input nor a number: %w", e.Source, err)
	}
	if lo, hi := t.DType.Range(); !t.DType.IsFloat() && (value < lo || value > hi || value != math.Trunc(value)) {
		return nil, fmt.Errorf("%v is not a value of type %s", value, t.DType)
	}
	var bits uint64
	for shift := 0; shift < 64; shift += t.DType.Bits() {
		bits |= t.DType.Encode(value) & t.DType.Mask() << shift
	}
	return []uint32{uint32(bits), uint32(bits >> 32)}, nil
}

// bindingAlignment is WebGPU's default minStorageBufferOffsetAlignment.
const bindingAlignment = 256

// narrow applies a binding's "offset" and "size".
func (b *builder) narrow(binding *program.Binding, given manifest.Binding) (err error) {
	bytes := (b.tensor(given.Tensor).Bytes() + 3) &^ 3
	if node := given.Node.Get("offset"); given.Offset != nil {
		if binding.Offset, err = b.count(node, given.Offset); err != nil {
			return err
		}
		if binding.Offset%bindingAlignment != 0 || binding.Offset >= max(bytes, 1) {
			return mistake(node, fmt.Errorf("%d must be a multiple of %d bytes, and below the %d of %s", binding.Offset, bindingAlignment, bytes, given.Tensor))
		}
	}
	if node := given.Node.Get("size"); given.Size != nil {
		if binding.Size, err = b.count(node, given.Size); err != nil {
			return err
		}
		if left := bytes - binding.Offset; binding.Size == 0 || binding.Size%4 != 0 || binding.Size > left {
			return mistake(node, fmt.Errorf("%d must be a multiple of 4 bytes, from 4 to the %d that are left of %s", binding.Size, left, given.Tensor))
		}
	}
	return nil
}
