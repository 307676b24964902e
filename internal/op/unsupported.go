package op

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// unsupported names the parts of the ONNX schema that a case uses and the operator lacks, or returns "".
func (o *Operator) unsupported(c *casefile.Case) string {
	var lacking []string
	for _, t := range slices.Concat(c.Inputs, c.Outputs) {
		if p, _ := Find(slices.Concat(o.Inputs, o.Outputs), t.Name); p.Unsupported {
			lacking = append(lacking, t.Name)
		}
	}
	for _, a := range o.Attrs {
		value, given := c.Attrs[a.Name]
		// A number may be quoted, so only the spelling counts.
		same := func(v formula.Value) bool { return v.String() == value.String() || v.String() == value.Str }
		if given && a.Only != nil && !slices.ContainsFunc(a.Only, same) {
			lacking = append(lacking, fmt.Sprintf("%s = %s", a.Name, value))
		}
	}
	if lacking == nil {
		return ""
	}
	return fmt.Sprintf("wgslbench does not support %s with %s", o.Name, strings.Join(lacking, ", "))
}

// Lacks makes a skip of a case that ONNX allows and the operator does not take.
func (b *Binder) Lacks(format string, args ...any) {
	b.Case.Unsupported = fmt.Sprintf("wgslbench does not support %s with %s", b.Case.Op, fmt.Sprintf(format, args...))
	b.LacksOnlyKernel = false
}

// LacksKernel is Lacks for a case that the contract goes on to give a right reference, as for a type that WGSL does not have.
func (b *Binder) LacksKernel(format string, args ...any) {
	if b.Case.Unsupported == "" {
		b.Lacks(format, args...)
		b.LacksOnlyKernel = true
	}
}

// FloatInput returns an input that ONNX also allows to be float64, which makes the case a skip.
func (b *Binder) FloatInput(name string) *casefile.Tensor {
	if t := b.Input(name); t != nil && t.DType == tensor.Float64 {
		b.LacksKernel("%s", t.DType)
		return t
	}
	return b.Input(name, FloatTypes...)
}
