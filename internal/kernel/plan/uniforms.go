package plan

import (
	"fmt"
	"slices"

	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/jsondoc"
	"example.com/wgslbench/internal/wgsl"
	"example.com/wgslbench/internal/wgsl/scalar"
)

// uniformUnit is the number of words that the engine pads a uniform to a multiple of.
const uniformUnit = 4

// filling is the words of a uniform or of immediates, with the type that each was written as.
type filling struct {
	words []uint32
	types []tensor.DType
}

// fill gives a word for each number, and one for each item of a list, as a vector or an array needs.
func (b *builder) fill(fields []manifest.Field) (f filling, err error) {
	const textPerWord = 11 // in a result file
	for _, field := range fields {
		value, err := b.env.Eval(field.Value)
		if err != nil {
			return f, err
		}
		items := value.AsList()
		if err := b.budget.spendText(textPerWord * len(items)); err != nil {
			return f, err
		}
		for _, item := range items {
			n, err := item.Float()
			if err != nil || !field.Type.Holds(n) {
				return f, fmt.Errorf("%q gives %s, which is not a value of type %s", field.Value.Source, item, field.Type)
			}
			f.words = append(f.words, uint32(field.Type.Encode(n)))
			f.types = append(f.types, field.Type)
		}
	}
	return f, nil
}

// wordsFor fills a variable of the shader, or with the name "" one that it does not use.
func (b *builder) wordsFor(node jsondoc.Node, s *shader, variable string, fields []manifest.Field, unit int) []uint32 {
	f, err := b.fill(fields)
	b.check(node, err)
	if variable != "" {
		b.check(node, s.checkFilling(variable, f, unit))
	}
	return f.words
}

// checkFilling finds words that the shader would read as something else. Unit is what their number is rounded up to.
func (s *shader) checkFilling(variable string, f filling, unit int) error {
	layout := s.layout(variable)
	isShort := len(f.words) < len(layout)
	for i, word := range f.words[:min(len(f.words), len(layout))] {
		if word != 0 && layout[i].Name == "" && isShort {
			next := i + slices.IndexFunc(layout[i:], func(w wgsl.Word) bool { return w.Name != "" })
			return fmt.Errorf("word %d is WGSL's padding, and %s begins at word %d. Fields are packed with no gaps, so write the padding as zeros", i, layout[next].Name, next)
		}
		if word != 0 && layout[i].Name != "" && s.misreads(layout[i].Kind, f.types[i], word) {
			return fmt.Errorf("word %d is given as %s, but the shader reads it as %s, of type %s", i, f.types[i], layout[i].Name, layout[i].Kind)
		}
	}
	if (len(f.words)+unit-1)/unit*unit < len(layout) {
		return fmt.Errorf("%s takes %d words, with WGSL's padding, but %d are given", variable, len(layout), len(f.words))
	}
	return nil
}

// misreads allows for bits that are meant as they are: a float that the shader casts, and an integer that spells a float such as infinity.
func (s *shader) misreads(read scalar.Kind, given tensor.DType, word uint32) bool {
	const leastNormalFloat = 1 << 23
	switch {
	case s.mentions["bitcast"]:
		return false
	case given == tensor.Float32:
		return read.IsInteger()
	}
	return read == scalar.F32 && (word < leastNormalFloat || given == tensor.Int32 && -word < leastNormalFloat)
}
