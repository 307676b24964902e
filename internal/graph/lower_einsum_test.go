package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/tensor"
)

// einsumOf is a model of constants, so that its output is worked out.
func einsumOf(inputs, equation string) *onnx.File {
	f := onnxtest.Model(fmt.Sprintf("e = Einsum(%s) equation=%q\ny = Identity(e)\nout y", inputs, equation))
	f.Initializers = []onnx.Tensor{
		onnxtest.Tensor("v", tensor.Float32, tensor.Shape{2}, 1, 10),
		onnxtest.Tensor("row", tensor.Float32, tensor.Shape{1, 3}, 1, 10, 100),
		onnxtest.Tensor("m", tensor.Float32, tensor.Shape{2, 3}, 1, 2, 3, 4, 5, 6),
		onnxtest.Tensor("cube", tensor.Float32, tensor.Shape{2, 2, 2}, 1, 2, 3, 4, 5, 6, 7, 8),
	}
	return f
}

func TestEinsum(t *testing.T) {
	for _, test := range []struct{ inputs, equation, want string }{
		{"v,v", "i,j->ij", "[2, 2] [1 10 10 100]"},
		{"v,v", "i,i", "[] [101]"},
		{"m", "ji", "[3, 2] [1 4 2 5 3 6]"},
		{"m", "ij->j", "[3] [5 7 9]"},
		{"m,m", "ik,jk->ij", "[2, 2] [14 32 32 77]"},
		{"m,row", "...k,...k->...", "[2] [321 654]"},
		{"row,v", "ij,k->kij", "[2, 1, 3] [1 10 100 10 100 1000]"},
		{"cube,m", "bij,bk->jb", "[2, 2] [24 180 36 210]"},
		{"v,cube,v", "i,...ij,j", "[2] [451 935]"},
		{"cube", "iij->j", "1 Einsum (of a diagonal)"},
	} {
		if got := workedOut(build(t, einsumOf(test.inputs, test.equation), nil)); !strings.Contains(got, test.want) {
			t.Errorf("%+v gives %s", test, got)
		}
	}
}
