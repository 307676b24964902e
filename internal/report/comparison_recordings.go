package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/report/wording"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/result/compare"
)

// RecordingSections give, for each recording on both sides, the first dispatch whose results differ and each shader's times.
func RecordingSections(c *compare.Comparison) (sections []Section) {
	for _, row := range c.Rows {
		base, next := row.Base.Entry.Model, row.New.Entry.Model
		if row.Base.Entry.Op != recording.Op || base == nil || next == nil || row.CaseChanged || len(base.Nodes) != len(next.Nodes) {
			continue
		}
		name := row.ID() + " " + row.Variant()
		sections = append(sections,
			Section{name + ": dispatches on the same inputs", differingDispatches(base, next)},
			Section{name + ": shaders, new over base", shaderRatios(base, next)})
	}
	return sections
}

func differingDispatches(base, next *result.Model) (lines []string) {
	differing := lists.Filter(lists.Indices(len(base.Nodes)), func(i int) bool {
		a, b := &base.Nodes[i], &next.Nodes[i]
		return a.Digest != b.Digest && !a.Varies && a.Digest != "" && b.Digest != ""
	})
	if differing == nil {
		return []string{"none that ran on both sides gives other results"}
	}
	describe := func(i int) string {
		var sides []string
		for side, m := range map[string]*result.Model{"base": base, "new": next} {
			if d := m.Nodes[i].Difference; d != nil {
				sides = append(sides, fmt.Sprintf("on the %s side, %s", side, wording.DifferingElement(d)))
			}
		}
		slices.Sort(sides)
		return wording.Dispatch(base, &base.Nodes[i]) + ": " + cmp.Or(strings.Join(sides, "; "), "the signs of zeros or the bits of a NaN")
	}
	lines = append(lines, fmt.Sprintf("%d of %d give other results", len(differing), len(base.Nodes)))
	firstWrong, wrong := lists.Find(differing, func(i int) bool { return base.Nodes[i].Status == result.Fail || next.Nodes[i].Status == result.Fail })
	if wrong {
		lines = append(lines, "the first that differs by more than rounding is "+describe(firstWrong))
	}
	if !wrong || firstWrong != differing[0] {
		lines = append(lines, "the first that differs, within rounding, is "+describe(differing[0]))
	}
	return lines
}

func shaderRatios(base, next *result.Model) (lines []string) {
	others := next.ByOperator()
	for _, own := range base.ByOperator() {
		i := slices.IndexFunc(others, func(other result.OperatorShare) bool { return other.Op == own.Op })
		if i >= 0 && own.Us > 0 && others[i].Us > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s (%s → %s)", own.Op, Digits(others[i].Us/own.Us), Duration(own.Us), Duration(others[i].Us)))
		}
	}
	return lines
}
