package graph_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/tensor"
)

func contents(t *casefile.Tensor) string {
	values, element := make([]string, t.Count()), t.Data.Elements(t.DType, t.Count(), nil)
	for i := range values {
		values[i] = check.Spell(t.DType, element(i))
	}
	return fmt.Sprint(t.Shape, values)
}

// workedOut gives the output of a model that needs no call.
func workedOut(call *op.Call) string {
	if len(call.Graph.Nodes) > 0 || call.Case.Unsupported != "" {
		return operators(call.Graph) + call.Case.Unsupported
	}
	y := call.Case.Outputs[0]
	y.Data = call.Case.Inputs[0].Data
	return contents(&y)
}

func TestShapeArithmeticIsDoneInGo(t *testing.T) {
	const start = "in x float32[2,3,4]\nconst zero 0\nconst one [1]\nconst back [-1]\nconst end [9223372036854775807]\nconst pair [2,2]\ns = Shape(x)\n"
	for nodes, want := range map[string]string{
		"y = Shape(x) start=-2": "[2] [3 4]",
		"y = Size(x)":           "[] [24]",
		"y = Gather(s,back)":    "[1] [4]",
		"a = Gather(s,zero)\ny = Unsqueeze(a) axes=[0]":                                      "[1] [2]",
		"y = Slice(s,one,end)":                                                               "[2] [3 4]",
		"y = Concat(s,back) axis=0":                                                          "[4] [2 3 4 -1]",
		"a = Mul(s,back)\nb = Add(one,one)\ny = Div(a,b)":                                    "[3] [-1 -1 -2]",
		"a = Greater(s,one)\nb = Equal(s,s)\nc = Less(s,zero)\ny = Where(c,s,back)":          "[3] [-1 -1 -1]",
		"a = Expand(back,pair)\ny = ReduceSum(a,one) keepdims=0":                             "[2] [-2 -2]",
		"y = ReduceProd(s)":                                                                  "[1] [24]",
		"a = Size(x)\nb = Gather(s,zero)\nc = Mul(b,b)\nd = Mul(c,b)\ny = Range(zero,a,d)":   "[3] [0 8 16]",
		"a = ConstantOfShape(pair)\ny = Cast(a) to=7":                                        "[2, 2] [0 0 0 0]",
		"a = Concat(s,one) axis=0\nb = Reshape(a,pair)\ny = Concat(b,b) axis=1":              "[2, 4] [2 3 2 3 4 1 4 1]",
		"a = Neg(end)\ny = Slice(s,back,a,,back)":                                            "[3] [4 3 2]",
		"a = Sub(end,one)\ny = Equal(a,end)":                                                 "[1] [0]",
		"a = Concat(end,back) axis=0\ny = Add(a,one)":                                        "[2] [-9223372036854775808 0]",
		"a = Concat(s,one) axis=0\nb = Reshape(a,pair)\nc = Greater(b,pair)\ny = NonZero(c)": "[2, 2] [0 1 1 0]",
		"y = Cast(end) to=6":                                                                 "[1] [-1]",
		"a = Cast(s) to=11\nb = Sqrt(a)\nc = Ceil(b)\ny = Cast(c) to=7":                      "[3] [2 2 2]",
		"a,y = Split(s) num_outputs=2":                                                       "[1] [4]",
	} {
		f := onnxtest.Model(start + nodes + "\nout y")
		f.Outputs[0].DType = 0
		f.Initializers[3].DType.Put(f.Initializers[3].Data.Packed, 0, math.MaxInt64) // the text has only a float64's digits
		call := build(t, f, nil)
		if got := workedOut(call); got != want {
			t.Errorf("%s\ngives %s, want %s", nodes, got, want)
		}
	}
}

func TestArithmeticOnAStepsInputsIsLeftToTheGPU(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in position_ids int64[1,4]
		in attention_mask int64[1,4]
		next = Add(position_ids,attention_mask)
		angle = Cast(next) to=1
		mask = Cast(attention_mask) to=1
		y = Mul(angle,mask)
		out y`), nil)
	if got := operators(call.Graph); got != "Cast Mul" || contents(call.Case.Tensor("next")) != "[1, 4] [1 2 3 4]" {
		t.Errorf("the calls are %q, of %v", got, call.Case.Inputs)
	}
}

func TestLargeMasksLeaveShapesToBeWorkedOut(t *testing.T) {
	text := "in attention_mask int64[1,1024]\nconst square [1024,1024]\nconst larger [2,1,1]\nm0 = Expand(attention_mask,square)\n"
	for range 30 { // as each layer asks for it
		text += fmt.Sprintf("part%d = Slice(m0) starts=[0] ends=[1024]\n", len(text))
	}
	call := build(t, onnxtest.Model(text+"both = Expand(m0,larger)\ns = Shape(both)\nn = ReduceProd(s)\ny = Reshape(both,n)\nout y int64[n]"), nil)
	if got := operators(call.Graph); got != "Expand" || call.Case.Outputs[0].Shape.String() != "[2097152]" {
		t.Errorf("the calls are %q: %s", got, call.Case.Unsupported)
	}
}

// withIf puts first a node that chooses between two graphs, and so has no place in a model's text.
func withIf(f *onnx.File, condition, output string, then, otherwise *onnx.File) *onnx.File {
	f.Nodes = append([]onnx.Node{{Domain: op.ONNXDomain, Op: "If", Inputs: []string{condition}, Outputs: []string{output},
		Attrs: []onnx.Attr{{Name: "then_branch", Graph: then}, {Name: "else_branch", Graph: otherwise}}}}, f.Nodes...)
	return f
}

func TestIfTakesTheBranchOfAKnownCondition(t *testing.T) {
	// The branches use the same names, and read a tensor that the file has only after the If.
	inner := withIf(onnxtest.Model("t = Exp(outer)\nout y"), "long", "y", onnxtest.Model("y = Neg(t)\nout y"), onnxtest.Model("out t"))
	model := withIf(onnxtest.Model(`
		in x float32[rows]
		in use_cache_branch bool[1]
		const two 2
		n = Size(x)
		long = Greater(n,two)
		outer = Tanh(x)
		out y`), "use_cache_branch", "y", inner, onnxtest.Model("weight t float32[1]\ny = Mul(outer,t)\nout y"))
	file, _ := onnxtest.Folder{"m": model.Encode()}.Open("m")
	model, err := onnx.Read(file, nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, dims := range map[string]map[string]int{
		"Tanh Mul": {"rows": 3}, "Tanh Exp Neg": {"rows": 3, "use_cache_branch": 1}, "Tanh Exp": {"rows": 2, "use_cache_branch": 1},
	} {
		call := sized(t, model, nil, dims)
		if got := operators(call.Graph); got != want || strings.Contains(string(call.Graph.Model.Encode()), "then_branch") {
			t.Errorf("%v gives %q, want %q, also for the peer", dims, got, want)
		}
	}
	unknown := withIf(onnxtest.Model("in x float32[1]\nc = IsNaN(x)\nout y"), "c", "y", onnxtest.Model("d = Det(x)\nout d"), onnxtest.Model("out x"))
	if reason := build(t, unknown, nil).Case.Unsupported; !strings.Contains(reason, "1 Det, 1 If (whose condition is not known") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestADataSetCanOverrideAWeight(t *testing.T) {
	f := onnxtest.Model("in x float32[2]\nin w float32[2]\na = Add(x,w)\ny = Tanh(a)\nout y")
	pair := func(name string, a, b float64) onnx.Tensor {
		return onnxtest.Tensor(name, tensor.Float32, tensor.Shape{2}, a, b)
	}
	f.Initializers = []onnx.Tensor{pair("w", 1, 2)}
	for want, inputs := range map[string][]onnx.Tensor{"[2] [1 2]": {pair("", 0, 0)}, "[2] [3 4]": {pair("", 0, 0), pair("", 3, 4)}} {
		call, err := graph.Build(graph.Request{File: f, Library: optest.Library(), Data: &graph.DataSet{Inputs: inputs, Outputs: inputs[:1]}})
		if err != nil || contents(call.Case.Tensor("w")) != want {
			t.Errorf("%d inputs do not give %s: %v", len(inputs), want, err)
		}
	}
}
