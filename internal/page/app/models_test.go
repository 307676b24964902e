package app

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/tensor"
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
