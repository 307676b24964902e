package check

import (
	"math"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// FlushReruns lists the calls on which plain shows what float16 subnormals count for. Plain may
// flush them itself, and then only lifting them does.
func FlushReruns(call *op.Call) []*op.Call {
	return slices.Concat(WithoutSubnormals(call, gen.FlushSubnormals), WithoutSubnormals(call, gen.LiftSubnormals))
}

// NudgeReruns lists the calls on which plain shows how much extreme data magnifies rounding. On ordinary
// values a manifest's tolerance is taken at its word, and so it is on all if neither it nor a bound allows an error.
func NudgeReruns(call *op.Call, hasBounds bool) []*op.Call {
	if !call.Case.Extreme || call.Tolerance == (casefile.Tolerance{}) && !hasBounds {
		return nil
	}
	return Nudged(call)
}

// NearOverflow reports whether an element may overflow within its bound. That goes
// for both halves of a word, since SwiftShader's pack2x16float spoils one with the other.
func NearOverflow(t *casefile.Tensor, element func(int) op.Element, i int) bool {
	_, greatest := t.DType.Range()
	overflows := func(i int) bool {
		e := element(min(i, t.Count()-1))
		return !(math.Abs(e.Value)+e.Slack <= greatest)
	}
	return overflows(i) || t.DType == tensor.Float16 && overflows(i^1)
}
