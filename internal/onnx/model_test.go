package onnx_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/tensor/datafile"
	"example.com/wgslbench/internal/text/formula"
)

func TestModelOfACase(t *testing.T) {
	o := &op.Operator{
		Name: "Step", Domain: op.MicrosoftDomain,
		Inputs: []op.Param{
			{Name: "past"}, {Name: "absent"}, {Name: "ids", Index: true}, {Name: "total", OnCPU: true}, {Name: "weights", Weight: true, Position: 5},
		},
		Outputs: []op.Param{{Name: "present", InPlaceOf: "past"}, {Name: "grown", InPlaceOf: "past", Position: 2}},
		Attrs:   []op.Attr{{Name: "scale", Type: op.Float}, {Name: "usual", Default: formula.Num(1)}, {Name: "axes", Input: 6}},
	}
	vector := func(name string, dtype tensor.DType, n int) casefile.Tensor {
		return casefile.Tensor{Name: name, DType: dtype, Shape: tensor.Shape{n}}
	}
	m := onnx.ModelOf(o, &casefile.Case{
		Attrs: formula.Scope{"scale": formula.Num(2), "usual": formula.Num(1), "axes": formula.Ints([]int{-1, 3})},
		Inputs: []casefile.Tensor{
			vector("past", tensor.Float16, 4), vector("ids", tensor.Uint32, 2), vector("total", tensor.Int32, 1), vector("weights", tensor.Uint8, 9),
		},
		Outputs: []casefile.Tensor{vector("present", tensor.Float16, 4), vector("grown", tensor.Float16, 5)},
	})
	f, err := onnx.Read(datafile.InMemory("", m.Graph), nil)
	if err != nil {
		t.Fatal(err)
	}
	node := f.Nodes[0]
	for what, right := range map[string]bool{
		"tensors go by position":        strings.Join(node.Inputs, ",") == "past,,ids,total,,weights,axes" && strings.Join(node.Outputs, ",") == "present,,grown",
		"only an index is widened":      f.Inputs[1].DType == tensor.Int64 && m.Inputs[1].Widen && f.Inputs[2].DType == tensor.Int32 && m.Inputs[2].OnCPU,
		"a weight is external data":     len(m.Weights) == 1 && f.Initializers[0].Name == "weights" && f.Initializers[0].Data == nil,
		"a constant input is listed":    fmt.Sprintf("%x", f.Initializers[1].Data.Packed) == "ffffffffffffffff0300000000000000",
		"a whole float stays a float":   len(node.Attrs) == 1 && node.Attr("scale").Float && node.Attr("scale").Value.Num == 2,
		"only equal shapes share":       m.Outputs[0].InPlaceOf == "past" && m.Outputs[1].InPlaceOf == "",
		"the node's domain is imported": f.Opsets[op.MicrosoftDomain] == 1,
	} {
		if !right {
			t.Errorf("not so: %s, in %+v", what, f)
		}
	}
}
