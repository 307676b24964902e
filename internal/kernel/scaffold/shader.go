package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"text/template"

	"github.com/tailscale/hujson"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/manifest"
	"example.com/wgslbench/internal/lists"
)

// The shaders of a folder around a paste. Only a new operator has the second, as its reference.
const (
	PastedShader    = "shader.wgsl"
	UnchangedShader = "unchanged.wgsl"
)

const casesName, entryQuestion = "cases.json", "Entry point"

var directive = regexp.MustCompile(`(?m)^\s*(#\w+)`)

// Paste is an existing shader, with what its author has said of it.
type Paste struct {
	Code string `json:"code"`
	// Op is the operator that it computes, or "" for a new one that is named after Folder.
	Op     string `json:"op,omitempty"`
	Folder string `json:"folder"`
	// Answers take the place of guesses, by their questions.
	Answers map[string]string `json:"answers,omitempty"`
}

// Question is about something that a shader does not tell.
type Question struct {
	Text string
	// Value is the answer, or else a guess. It is one of the Choices, if there are any.
	Value   string
	Choices []string
}

// Refused reports whether the front end finds a mistake in the code. It does so in any template too.
func (p Paste) Refused() bool {
	return !parseShader(p.Code, p.Answers[entryQuestion]).valid
}

// Files gives a folder around the shader, whose manifest and cases rest on the answers to the questions.
func (p Paste) Files(lib *library.Library) (map[string][]byte, []Question, error) {
	g := &guess{shader: parseShader(p.Code, p.Answers[entryQuestion]), answers: p.Answers, known: map[string]string{}, Variants: []variant{{"pasted", PastedShader}}}
	// With both branches of an #ifdef, the declarations would contradict each other.
	if found := directive.FindStringSubmatch(p.Code); found != nil && len(g.shader.Errors) > 0 {
		return nil, nil, fmt.Errorf("%s is not WGSL; paste what the preprocessor makes of the shader, or use wgslbench record on its app", found[1])
	}
	if len(g.shader.Entries) == 0 {
		return nil, nil, g.shader.withMistake("the shader has no @compute function")
	}
	if handles := g.shader.Handles(g.shader.entry); len(handles) > 0 {
		return nil, nil, fmt.Errorf("%s is a %s, and wgslbench has only buffers", handles[0].Name, handles[0].Type)
	}
	if len(g.shader.Entries) > 1 {
		g.Entry = g.shader.entry
		g.questions = append(g.questions, Question{Text: entryQuestion, Value: g.Entry, Choices: g.shader.runnable()})
	}
	files := map[string][]byte{}
	var err error
	if o := lib.Find(p.Op); o != nil {
		files[casesName], err = g.implement(lib, o)
	} else if err = g.define(operatorName(lib, p.Folder)); err == nil {
		files[casesName], err = g.fill(casesName)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, v := range g.Variants {
		files[v.Shader] = []byte(p.Code)
	}
	g.fillSlots()
	g.dispatch()
	files[manifest.FileName], err = g.fill(manifest.FileName)
	return files, g.questions, err
}

func (g *guess) fill(name string) ([]byte, error) {
	quote := func(text string) string { return string(hujson.String(text)) }
	name += ".tmpl"
	var out bytes.Buffer
	err := template.Must(template.New(name).Funcs(template.FuncMap{"quote": quote}).ParseFS(templates, "pasted/"+name)).Execute(&out, g)
	return out.Bytes(), err
}

// implement takes the tensors and sizes of the operator's first small case, and gives those cases.
func (g *guess) implement(lib *library.Library, o *library.Operator) ([]byte, error) {
	written := lists.Filter(o.Variants, func(v library.Variant) bool { return v.Parts == nil })
	if len(written) == 0 {
		return nil, fmt.Errorf("%s has no cases to start with", o.Name)
	}
	cases, err := casesFor(lib, o, written[len(written)-1]) // the last takes the most cases
	if err != nil {
		return nil, err
	}
	s := readCases(lib, o, cases)
	if len(s.Calls) == 0 {
		return nil, errors.New(s.Problems.Error())
	}
	call := s.Calls[0]
	name := func(t casefile.Tensor) string { return t.Name }
	g.Op, g.Reads, g.Writes = o.Name, lists.Map(call.Case.Inputs, name), lists.Map(call.Case.Outputs, name)
	for _, name := range call.Case.Attrs.Names() {
		g.known[name] = "attrs." + name
	}
	for name := range call.Sizes {
		g.known[name] = name
	}
	return cases, nil
}
