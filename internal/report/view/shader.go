package view

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/report"
)

// Step is one dispatch, with the WGSL that ran.
type Step struct {
	Shader, Summary string
	Code            Code
}

func steps(p *plan.Plan) (list []Step) {
	if p == nil {
		return nil
	}
	for i, s := range p.AllSteps() {
		var reads, writes []string
		for _, b := range s.Bindings {
			if b.Tensor != "" && b.Access == plan.ReadWrite {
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
		}
		list = append(list, Step{report.Printable(s.Shader), joined(parts...), Code(s.Code)})
	}
	return list
}

// Code is WGSL.
type Code string

// Token is plain text followed by text that is set off.
type Token struct{ Plain, Marked, Class string }

var marked = regexp.MustCompile(`//.*|@\w+|\b(?:alias|break|const|continue|else|enable|fn|for|if|let|loop|override|return|struct|switch|var|while)\b`)

// Tokens splits the code at its comments, attributes and keywords.
func (c Code) Tokens() (tokens []Token) {
	text := report.Printable(strings.NewReplacer("\t", "    ", "\r", "").Replace(strings.TrimRight(string(c), "\n")))
	end := 0
	for _, match := range marked.FindAllStringIndex(text, -1) {
		class := "keyword"
		switch text[match[0]] {
		case '/':
			class = "comment"
		case '@':
			class = "attribute"
		}
		tokens, end = append(tokens, Token{text[end:match[0]], text[match[0]:match[1]], class}), match[1]
	}
	return append(tokens, Token{Plain: text[end:]})
}

// Numbers has a line number for each line of the code.
func (c Code) Numbers() string {
	var numbers strings.Builder
	for line := range strings.Count(strings.TrimRight(string(c), "\n"), "\n") + 1 {
		numbers.WriteString(strconv.Itoa(line+1) + "\n")
	}
	return numbers.String()
}
