package view

import (
	"fmt"
	"strings"

	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/report"
	"example.com/wgslbench/internal/result"
)

// Step is one dispatch, with the WGSL that ran.
type Step struct {
	Shader, Summary string
	Code            Code
}

func steps(e *result.Entry) (list []Step) {
	p := e.Plan
	if p == nil {
		return nil
	}
	for i, s := range p.AllSteps() {
		var reads, writes []string
		for _, b := range s.Bindings {
			if b.Tensor != "" && b.Access == program.ReadWrite {
				writes = append(writes, b.Tensor)
			} else if b.Tensor != "" {
				reads = append(reads, b.Tensor)
			}
		}
		var parts []string
		if s.Groups[0] > 0 {
			parts = append(parts, fmt.Sprintf("%s × %s × %s workgroups", report.Grouped(s.Groups[0]), report.Grouped(s.Groups[1]), report.Grouped(s.Groups[2])))
		}
		if reads != nil {
			parts = append(parts, "reads "+strings.Join(reads, ", "))
		}
		if writes != nil {
			parts = append(parts, "writes "+strings.Join(writes, ", "))
		}
		if i < len(p.Prepare) {
			parts = append(parts, "a prepare step")
		} else if len(e.StepsUs) == len(p.Steps) {
			parts = append(parts, duration(e.StepsUs[i-len(p.Prepare)]))
		}
		list = append(list, Step{report.Printable(s.Shader), joined(parts...), Code(s.Code)})
	}
	return list
}
