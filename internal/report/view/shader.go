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
	all := p.AllSteps()
	for i, s := range all {
		var reads, writes []string
		for name, access := range s.Tensors() {
			if access == program.ReadWrite {
				writes = append(writes, name)
			} else {
				reads = append(reads, name)
			}
		}
		var parts []string
		if s.Indirect != nil {
			parts = append(parts, "as many workgroups as "+s.Indirect.Tensor+" says")
		} else if s.Groups[0] > 0 {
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
		code := s.Code
		if i > 0 && code == all[i-1].Code { // a repeat
			code = ""
		}
		list = append(list, Step{report.Printable(s.Label()), joined(parts...), Code(code)})
	}
	return list
}
