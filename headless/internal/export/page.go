package export

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/tensor/gen"
	"example.com/wgslbench/web"
)

//go:embed page
var pageFiles embed.FS

var pageTemplate = template.Must(template.ParseFS(pageFiles, "page/page.html"))

// pageData is what the page's scripts read. page/types.js describes it for them.
type pageData struct {
	description
	// Reference runs beside the kernel, and every element of the two is compared.
	Reference *splitProgram `json:"reference"`
	Rounds    []round       `json:"rounds"`
	// Surveyed are the outputs that only the reference vouches for, so that the page must find out whether it is weak.
	Surveyed []surveyed `json:"surveyed"`
	// Unchecked says why the kernel cannot be given a pass, if that is known beforehand.
	Unchecked string `json:"unchecked"`
	Accuracy  string `json:"accuracy"`
	Poison    uint32 `json:"poison"`
	// LaterPoison fills each output before the call that follows a decoy, and each scratch buffer before the decoy.
	LaterPoison   map[string]uint32 `json:"laterPoison"`
	SubgroupSizes [2]int            `json:"subgroupSizes"`
}

func page(k Kernel, d description, shaders []shader) ([]byte, error) {
	data := pageData{description: d, Surveyed: []surveyed{}, Poison: check.Poison, LaterPoison: map[string]uint32{}, SubgroupSizes: k.SubgroupSizes}
	for _, t := range k.Call.Case.Outputs {
		data.LaterPoison[t.Name] = check.LaterPoison(t.DType)
	}
	for _, t := range k.Plan.Scratch {
		data.LaterPoison[t.Name] = check.GreatestGuard.Word(t.DType)
	}
	if k.Plan.Accuracy != nil {
		data.Accuracy = k.Plan.Accuracy.Label
	}
	if !check.Small(k.Call) {
		// With no plain variant the kernel meets itself, which still shows what it never writes.
		reference, more := split(cmp.Or(k.Reference, k.Plan), "reference-")
		data.Reference, shaders = &reference, append(shaders, more...)
	}
	if err := data.addRounds(k); err != nil {
		return nil, err
	}

	encode, _ := web.Site.ReadFile("site/encode.js") // embedded files are always readable
	script := string(encode)
	for _, name := range []string{"gpu.js", "timing.js", "elements.js", "verify.js", "reference.js", "rounds.js", "main.js"} {
		script += asset(name)
	}
	var out bytes.Buffer
	err := pageTemplate.Execute(&out, struct {
		Job     pageData
		Shaders []shader
		Fill    string
		Script  template.JS
	}{data, shaders, asset("fill.wgsl") + gen.Shader, template.JS(script)})
	return out.Bytes(), err
}

func asset(name string) string {
	data, _ := pageFiles.ReadFile("page/" + name) // embedded files are always readable
	return "\n" + string(data)
}
