// Package export takes a kernel out of the harness: its final WGSL, its bindings
// and dispatch sizes, and one HTML file that checks and times it with nothing else.
package export

import (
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
	// SubgroupSizes are that device's least and greatest, which a shader may rely on.
	SubgroupSizes [2]int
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
	splitProgram
}

// splitProgram is a plan whose shaders are kept apart, as files.
type splitProgram struct {
	Features []string        `json:"features"`
	Scratch  []buffer        `json:"scratch"`
	Start    []program.Start `json:"start,omitempty"`
	// A dispatch's Shader names the file that has its code.
	Prepare []program.Command `json:"prepare"`
	Steps   []program.Command `json:"steps"`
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
	d.splitProgram, shaders = split(k.Plan, "")
	files := map[string][]byte{}
	for _, s := range shaders {
		files[s.Name] = []byte(s.Code)
	}
	described, err := json.MarshalIndent(d, "", "  ")
	if err != nil {
		return nil, err
	}
	files[PlanFile] = append(described, '\n')
	files[PageFile], err = page(k, d, shaders)
	return files, err
}

// split gives each distinct shader a file, which has the number of the first step that runs it.
func split(p *plan.Plan, prefix string) (splitProgram, []shader) {
	var shaders []shader
	fileOf := map[string]string{}
	steps := append([]program.Command{}, p.AllSteps()...)
	for i, s := range steps {
		if s.IsDispatch() && fileOf[s.Code] == "" {
			fileOf[s.Code] = fmt.Sprintf("%s%d-%s", prefix, i+1, SafeName(path.Base(s.Shader)))
			shaders = append(shaders, shader{fileOf[s.Code], s.Code})
		}
		steps[i].Shader, steps[i].Code = fileOf[s.Code], ""
	}
	return splitProgram{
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
