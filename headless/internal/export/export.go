// Package export takes a kernel out of the harness: its final WGSL, its bindings
// and dispatch sizes, and one HTML file that checks and times it with nothing else.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result/version"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// Format is the newest version of plan.json.
const Format = 1

// The files that every export has, beside its shaders.
const (
	PlanFile = "plan.json"
	PageFile = "index.html"
)

// Kernel is what to export.
type Kernel struct {
	Call     *op.Call
	Contract *op.Operator
	Plan     *plan.Plan
	// Reference is the plain variant with its bounds, or nil if there is none.
	Reference *plan.Plan
	// Device names what the plans were made for.
	Device string
}

// description is plan.json.
type description struct {
	Format     int            `json:"format"`
	Version    string         `json:"version"`
	Case       string         `json:"case"`
	Variant    string         `json:"variant"`
	Device     string         `json:"plannedFor"`
	ShaderHash string         `json:"shaderHash"`
	Attrs      formula.Scope  `json:"attrs,omitempty"`
	Tunables   map[string]int `json:"tunables,omitempty"`
	Inputs     []buffer       `json:"inputs"`
	Outputs    []buffer       `json:"outputs"`
	kernelSteps
}

// kernelSteps is a plan whose shaders are kept apart, as files.
type kernelSteps struct {
	Features []string        `json:"features"`
	Scratch  []buffer        `json:"scratch"`
	Start    []program.Start `json:"start,omitempty"`
	Prepare  []step          `json:"prepare"`
	Steps    []step          `json:"steps"`
}

type step struct {
	Shader    string             `json:"shader"`
	Entry     string             `json:"entry,omitempty"`
	Constants map[string]float64 `json:"constants,omitempty"`
	Bindings  []program.Binding  `json:"bindings"`
	Groups    [3]int             `json:"groups"`
}

// buffer is a tensor. Its buffer must be Bytes long, rounded up to 16.
type buffer struct {
	Name  string       `json:"name"`
	DType tensor.DType `json:"dtype"`
	Shape tensor.Shape `json:"shape"`
	Bytes int          `json:"bytes"`
}

type shader struct{ Name, Code string }

// Files gives the contents of an export, by name.
func Files(k Kernel) (map[string][]byte, error) {
	c := k.Call.Case
	d := description{
		Format: Format, Version: version.String(), Case: c.ID(), Variant: k.Plan.Variant, Device: k.Device, ShaderHash: k.Plan.Hash(),
		Attrs: c.Attrs, Tunables: k.Plan.Tunables, Inputs: buffers(c.Inputs), Outputs: buffers(c.Outputs),
	}
	var shaders []shader
	d.kernelSteps, shaders = split(k.Plan, "")
	files := map[string][]byte{}
	for _, s := range shaders {
		files[s.Name] = []byte(s.Code)
	}
	var described bytes.Buffer
	encoder := json.NewEncoder(&described)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(d); err != nil {
		return nil, err
	}
	files[PlanFile] = described.Bytes()
	var err error
	files[PageFile], err = page(k, d, shaders)
	return files, err
}

// split numbers the shaders in the order in which they run.
func split(p *plan.Plan, prefix string) (kernelSteps, []shader) {
	var shaders []shader
	steps := []step{}
	for i, s := range p.AllSteps() {
		name := fmt.Sprintf("%s%d-%s", prefix, i+1, SafeName(path.Base(s.Shader)))
		shaders = append(shaders, shader{name, s.Code})
		steps = append(steps, step{name, s.Entry, s.Constants, s.Bindings, s.Groups})
	}
	return kernelSteps{
		Features: append([]string{}, p.Features...), Scratch: buffers(p.Scratch), Start: p.Start,
		Prepare: slices.Clip(steps[:len(p.Prepare)]), Steps: steps[len(p.Prepare):],
	}, shaders
}

func buffers(tensors []casefile.Tensor) []buffer {
	list := []buffer{}
	for _, t := range tensors {
		list = append(list, buffer{t.Name, t.DType, append(tensor.Shape{}, t.Shape...), t.Bytes()})
	}
	return list
}

var unsafeInName = regexp.MustCompile(`[^\w.-]+`)

// SafeName makes text fit to be a file's name on any system.
func SafeName(text string) string { return unsafeInName.ReplaceAllString(text, "-") }
