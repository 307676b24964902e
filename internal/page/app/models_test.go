package app

import (
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/page/workspace"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/gen"
)

// scaling multiplies rows by the weight w, which lies in a file of that name.
func scaling() string {
	rows := []onnx.Dim{{Size: -1, Name: "rows"}, {Size: 100}}
	return string((&onnx.File{
		Opsets: map[string]int{"": 21}, Nodes: []onnx.Node{{Op: "Mul", Inputs: []string{"x", "w"}, Outputs: []string{"y"}}},
		Initializers: []onnx.Tensor{{Name: "w", DType: tensor.Float32, Shape: tensor.Shape{100}}},
		Inputs:       []onnx.Value{{Name: "x", DType: tensor.Float32, Dims: rows}}, Outputs: []onnx.Value{{Name: "y", DType: tensor.Float32, Dims: rows}},
	}).Encode())
}

func TestADroppedModel(t *testing.T) {
	s := begin(t, newHost(), "")
	s.drop("scale.onnx", scaling())
	s.sees("the free size rows has no value; give it under Sizes, as rows=N", "tiny-decode")
	s.do("dims", "rows=3")
	s.do("steps", "2:9")
	s.do("apply-sizes", "")
	s.sees("<b>scale</b>", "1 node · 2.73 KiB · generated weights", "tiny-2-of-9")
	s.drop("scale.onnx", scaling(), "w", string(make([]byte, 400)))
	s.sees("1 node · 2.73 KiB<")
	s.lacks(`id="problems"`)
	s.drop("other.onnx", scaling())
	s.sees("<b>other</b>", "generated weights")
	s.drop("w", string(make([]byte, 4)))
	s.sees("other.onnx: ", "1 node · 2.73 KiB<") // too short for the one, and not the other's
	s.do("remove", "other.onnx")
	s.drop("scale.onnx", scaling()[:30])
	s.sees("scale.onnx: ", "truncated")
	s.do("remove", "scale.onnx")
	s.sees("Drop an <code>.onnx")
	s.reloaded().sees(`value="rows=3"`, "tiny-2-of-9")
}

func TestAModelTakesTheDataSetsThatAreDroppedBesideIt(t *testing.T) {
	zeros := func(name string, shape ...int) string {
		data := &gen.Spec{Kind: gen.Values, Packed: make([]byte, 400)}
		return string(onnx.Tensor{Name: name, DType: tensor.Float32, Shape: shape, Data: data}.Encode())
	}
	model := func(dir, name string) []string {
		return []string{dir + name, scaling(), dir + "w", string(make([]byte, 400))}
	}
	set := func(dir string) []string {
		return []string{dir + "input_0.pb", zeros("x", 1, 100), dir + "output_0.pb", zeros("y", 1, 100)}
	}
	for name, test := range map[string]struct {
		drops [][]string
		want  string
	}{
		"together":    {[][]string{slices.Concat(model("", "model.onnx"), set("test_data_set_0/"))}, "model-0"},
		"afterwards":  {[][]string{model("", "model.onnx"), append(set("test_data_set_0/"), "data.json", `{"atol": 1e-4}`)}, "model-0"},
		"beforehand":  {[][]string{set("test_data_set_0/"), model("", "model.onnx")}, "model-0"},
		"loose files": {[][]string{slices.Concat(model("", "scale.onnx"), set(""))}, "scale"},
		"two models":  {[][]string{slices.Concat(model("f/", "a.onnx"), []string{"f/b.onnx", scaling()}, set("f/test_data_set_0/"))}, "f-b-0"},
	} {
		t.Run(name, func(t *testing.T) {
			h, w := newHost(), &workspace.Workspace{}
			for _, files := range test.drops {
				w = w.Receive(workspace.Sort(h.dataFiles(files...), h.Fetch), w.Load(h.Fetch), h.Fetch)
			}
			lib, _ := w.Library()
			l := w.LoadModels(lib, suite.Sizes{}, h.Fetch) // only a data set gives the rows
			if ids := op.IDs(l.Calls); l.Problems != nil || !slices.Contains(ids, "Mul/"+test.want) {
				t.Errorf("got %v: %v", ids, l.Problems)
			}
		})
	}
}

func TestTheDraftTakesPartInAModelIfAsked(t *testing.T) {
	s := begin(t, newHost(), "?dim=rows=3")
	s.do("from-operator", "Mul")
	s.do("from-variant", "plain")
	s.do("copy-variant", "")
	s.drop("scale.onnx", scaling())
	s.do("run-model", "Model/scale")
	s.sees(idle, "Run 1", "this engine runs no model")
	s.lacks("my-plain")
	s.Handle(Event{Name: "with-draft", On: true})
	s.do("run-model", "")
	s.sees(idle, "Run 2", "my-plain")
}

func TestAShortenedStepIsToldOnce(t *testing.T) {
	short := llm.Tiny
	short.Positions = 100
	s := begin(t, newHost(), "")
	s.drop("short.onnx", string(short.Graph().Encode()))
	if n := strings.Count(s.sees("<b>short-decode</b>"), "taking step 1:64 instead"); n != 1 {
		t.Errorf("it is told %d times", n)
	}
}
