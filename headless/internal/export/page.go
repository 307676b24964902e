package export

import (
	"bytes"
	"embed"
	"html/template"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

//go:embed page
var pageFiles embed.FS

var pageTemplate = template.Must(template.ParseFS(pageFiles, "page/page.html"))

// job is what the page's scripts read.
type job struct {
	description
	// Reference runs beside the kernel, and every element of the two is compared.
	Reference *kernelSteps `json:"reference"`
	Trials    []trial      `json:"trials"`
	// Unchecked says why the kernel cannot be given a pass, if it cannot.
	Unchecked string `json:"unchecked"`
	Accuracy  string `json:"accuracy"`
	Poison    uint32 `json:"poison"`
	// LaterPoison fills each output before the last check, and each scratch buffer before the call on decoys.
	LaterPoison map[string]uint32 `json:"laterPoison"`
}

func page(k Kernel, d description, shaders []shader) ([]byte, error) {
	j := job{description: d, Unchecked: unchecked(k, k.Call), Poison: check.Poison, LaterPoison: map[string]uint32{}}
	for _, t := range k.Call.Case.Outputs {
		j.LaterPoison[t.Name] = check.LaterPoison(t.DType)
	}
	for _, t := range k.Plan.Scratch {
		j.LaterPoison[t.Name] = check.GreatestGuard.Word(t.DType)
	}
	if k.Plan.Accuracy != nil {
		j.Accuracy = k.Plan.Accuracy.Label
	}
	if !check.Small(k.Call) {
		// With no plain variant the kernel meets itself, which still shows what it never writes.
		against := k.Reference
		if against == nil {
			against = k.Plan
		}
		reference, more := split(against, "reference-")
		j.Reference, shaders = &reference, append(shaders, more...)
	}
	for _, data := range dataSets(k) {
		t, err := newTrial(k, data)
		if err != nil {
			return nil, err
		}
		j.Trials = append(j.Trials, t)
	}

	var out bytes.Buffer
	err := pageTemplate.Execute(&out, struct {
		Job     job
		Shaders []shader
		Fill    string
		Script  template.JS
	}{j, shaders, asset("fill.wgsl") + gen.Shader, template.JS(asset("gpu.js") + asset("check.js") + asset("main.js"))})
	return out.Bytes(), err
}

// dataSets are those on which the engine checks a kernel whose reference is not weak.
func dataSets(k Kernel) []check.DataSet {
	sets := []check.DataSet{{Call: k.Call}}
	if twin := check.OnRandomData(k.Call); twin != nil && unchecked(k, twin) == "" {
		sets = append(sets, check.DataSet{Call: twin, Name: "random data"})
	}
	if data := check.PrecisionData(k.Contract, k.Call); data != nil && k.Plan.Accuracy == nil {
		sets = append(sets, *data)
	}
	return sets
}

func asset(name string) string {
	data, _ := pageFiles.ReadFile("page/" + name) // embedded files are always readable
	return string(data) + "\n"
}

// unchecked says why nothing can vouch for a kernel's outputs, or gives "".
func unchecked(k Kernel, call *op.Call) string {
	if call.Origin == op.InGo || k.Reference != nil && k.Reference.Variant != k.Plan.Variant {
		return ""
	}
	for _, t := range call.Case.Outputs {
		if t.Data == nil && t.Count() > 0 {
			return "there is no other variant to serve as the reference, and " + t.Name + " has no expected data"
		}
	}
	return ""
}
