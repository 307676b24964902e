package view

import (
	"fmt"
	"slices"
	"strings"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// Step is a shader with its WGSL, or a copy or a clear. Steps that repeat it are listed under it.
type Step struct {
	Name, Summary string
	Code          Code
	Repeats       []Fact
}

func steps(e *result.Entry) (list []Step) {
	p := e.Plan
	if p == nil {
		return nil
	}
	for i, s := range p.AllSteps() {
		parts := describeCommand(&s)
		if i < len(p.Prepare) {
			parts = append(parts, "a prepare step")
		} else if len(e.StepsUs) == len(p.Steps) {
			parts = append(parts, duration(e.StepsUs[i-len(p.Prepare)]))
		}
		step := Step{Name: report.Printable(s.Label()), Summary: joined(parts...), Code: Code(s.Code)}
		if first := slices.IndexFunc(list, func(other Step) bool { return other.Code == step.Code }); first >= 0 {
			list[first].Repeats = append(list[first].Repeats, Fact{step.Name, step.Summary})
		} else {
			list = append(list, step)
		}
	}
	return list
}

func describeCommand(c *program.Command) (parts []string) {
	var reads, writes []string
	for tensor, access := range c.Tensors() {
		if access == program.ReadWrite {
			writes = append(writes, tensor)
		} else {
			reads = append(reads, tensor)
		}
	}
	if c.Groups[0] > 0 {
		parts = append(parts, fmt.Sprintf("%s × %s × %s workgroups", report.Grouped(c.Groups[0]), report.Grouped(c.Groups[1]), report.Grouped(c.Groups[2])))
	}
	if c.Indirect != nil {
		parts = append(parts, "workgroups from "+c.Indirect.Tensor)
	}
	if reads != nil {
		parts = append(parts, "reads "+strings.Join(reads, ", "))
	}
	if writes != nil {
		parts = append(parts, "writes "+strings.Join(writes, ", "))
	}
	return parts
}
