package engine

import (
	"cmp"
	"math"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/engine/gpu"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
)

// comparison is what the GPU found on comparing every element.
type comparison struct {
	got, want, bounds *slot
	rule              check.Rule

	worst        float64
	wrong, first int
	cells        *result.Map
}

// compare judges got against want. Without bounds, elements are held to the rule's tolerance alone.
func (h *harness) compare(got, want, bounds *slot, rule check.Rule) (comparison, error) {
	return h.startCompare(got, want, bounds, rule)()
}

// startCompare returns the function that waits for the comparison, so that several can share one wait. It must be called.
func (h *harness) startCompare(got, want, bounds *slot, rule check.Rule) func() (comparison, error) {
	c := comparison{got: got, want: want, bounds: bounds, rule: rule, cells: check.NewMap(got.Shape)}
	params := []uint32{
		uint32(got.Count()), uint32(got.DType.Bits()), flagWord(got.DType.IsFloat()), flagWord(bounds != nil),
		floatWord(rule.Scale), floatWord(rule.Tolerance.Abs), floatWord(rule.Tolerance.Rel), check.Poison,
		uint32(max(got.Shape.Last(), 1)), uint32(c.cells.CellRows), uint32(c.cells.CellCols), uint32(c.cells.Cols),
	}
	if bounds == nil {
		bounds = want
	}
	var held cleanup
	defer held.free()
	report := held.keep(h.NewBuffer(4 * (2 + len(c.cells.Counts))))
	h.Run(h.toolDispatch(&held, h.tools.compare, got.words(), params, got.buffer, want.buffer, bounds.buffer, report))
	reading := report.Read(0, report.Size())
	return func() (comparison, error) {
		words, err := gpu.Words(reading)
		if err != nil {
			return c, err
		}
		c.first, c.worst = int(^words[0]), float64(math.Float32frombits(words[1]))
		for i, n := range words[2:] {
			c.cells.Counts[i] = int(n)
			c.wrong += int(n)
		}
		return c, nil
	}
}

// differences compares two tensors within the rule's tolerance alone. If they differ, the error is a *result.Failure.
func (h *harness) differences(got, want *slot, rule check.Rule, fault result.FaultKind) error {
	c, err := h.compare(got, want, nil, rule)
	if err != nil || c.wrong == 0 {
		return err
	}
	return h.describe(c, check.NewTally(got.Tensor, rule, check.Poison, fault))
}

// describe makes a failure of a comparison that found wrong elements, and lists the first of them.
func (h *harness) describe(c comparison, tally *check.Tally) error {
	const window = 4096
	got, want, bounds := c.got.cursor(), c.want.cursor(), c.bounds.cursor()
	for i := c.first; i < min(c.first+window, got.Count()); i++ {
		tally.AddBits(i, got.bits(i), want.bits(i), bounds.slack(i))
		if tally.Failure() == nil { // the GPU's rounding put the first just over the bound
			bound := c.rule.Bound(op.Element{Value: want.value(i), Slack: bounds.slack(i)})
			tally.Reject(i, got.bits(i), check.Spell(got.DType, want.bits(i)), bound)
		}
	}
	failure := tally.Failure()
	failure.Wrong, failure.Compared, failure.Map = c.wrong, got.Count(), c.cells
	return cmp.Or(errorOf(got, want, bounds), error(failure))
}
