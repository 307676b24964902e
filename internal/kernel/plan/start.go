package plan

import (
	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/program"
)

// starts leaves out the entries whose condition fails, and those of optional tensors that the case lacks.
func (b *builder) starts() {
	for _, def := range b.Variant.Start {
		wanted, target := b.holds(def.Node.Get("when"), def.When), b.tensor(def.Tensor)
		if !wanted || target == nil || target.Count() == 0 || def.Input != "" && b.tensor(def.Input) == nil {
			continue
		}
		start := program.Start{Tensor: def.Tensor, From: def.Input}
		if def.Input == "" {
			start.Fill = b.fillWords(target, def)
		} else {
			b.checkCopy(target, def)
		}
		b.plan.Start = append(b.plan.Start, start)
	}
}

// checkCopy lets scratch be of any type, since atomics see a float's bits as an integer.
func (b *builder) checkCopy(target *casefile.Tensor, def manifest.Start) {
	source, isOutput := b.tensor(def.Input), b.Call.Case.Tensor(target.Name) != nil
	if source.Bytes() > target.Bytes() || isOutput && source.DType != target.DType {
		b.failAt(def.Node, "%s cannot start as a copy of %s", target, source)
	}
}

// fillWords gives 64 bits of elements that all have an expression's value.
func (b *builder) fillWords(t *casefile.Tensor, def manifest.Start) []uint32 {
	value, err := b.env.Float(def.From)
	if err != nil {
		b.failAt(def.Node, "%q is neither an input nor a number: %v", def.From.Source, err)
	}
	if !t.DType.IsFloat() && !t.DType.Holds(value) {
		b.failAt(def.Node, "%v is not a value of type %s", value, t.DType)
	}
	var bits uint64
	for shift := 0; shift < 64; shift += t.DType.Bits() {
		bits |= t.DType.Encode(value) & t.DType.Mask() << shift
	}
	return []uint32{uint32(bits), uint32(bits >> 32)}
}
