package page

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
)

// twoLayers each multiply by the weight w, which lies in a file of that name, and take a tanh.
func twoLayers() string {
	value := func(name string) []onnx.Value {
		return []onnx.Value{{Name: name, DType: tensor.Float32, Dims: []onnx.Dim{{Size: 4}, {Size: 100}}}}
	}
	f := &onnx.File{
		Opsets: map[string]int{"": 21}, Inputs: value("x0"), Outputs: value("x2"),
		Initializers: []onnx.Tensor{{Name: "w", DType: tensor.Float32, Shape: tensor.Shape{100}}},
	}
	for i := range 2 {
		layer := fmt.Sprintf("/layers.%d/", i)
		f.Nodes = append(f.Nodes,
			onnx.Node{Name: layer + "scale", Op: "Mul", Inputs: []string{fmt.Sprint("x", i), "w"}, Outputs: []string{layer + "scaled"}},
			onnx.Node{Name: layer + "squash", Op: "Tanh", Inputs: []string{layer + "scaled"}, Outputs: []string{fmt.Sprint("x", i+1)}})
	}
	return string(f.Encode())
}

func TestModels(t *testing.T) {
	dir := t.TempDir()
	served := write(t, filepath.Join(dir, "served.onnx"), twoLayers())
	p := open(t, serve(t, served)+software)
	p.sees("#own-models .model-row", "served", "4 nodes", "generated weights")
	p.sees("#builtin-models", "tiny-decode")

	t.Log("a dropped model with its weights, down to a shader")
	dir = t.TempDir()
	p.drop(write(t, filepath.Join(dir, "dropped.onnx"), twoLayers()), write(t, filepath.Join(dir, "w"), strings.Repeat("\x00\x00\xc0\x3f", 100)))
	p.click("[data-do=run-model][data-value='Model/dropped']")
	p.sees(".entry", "pass", "dropped")
	p.until(`!document.querySelector(".detail").textContent.includes("generated")`)
	p.counts(".operators .part", 2)
	p.counts(".layers .part", 2)
	p.click(".layers .part:last-child summary")
	p.click(".layers .part:last-child li:last-child a")
	p.sees(".call[open] > summary", "Tanh", "2 ×")
	p.click(".call[open] .step summary")
	p.sees(".call[open] .step[open] .code", "@compute")
}
