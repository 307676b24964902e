// Package kernels holds the built-in operators. Each folder has an operator or a family of them:
// its contract in Go, and its manifest and shaders in the format that users' own folders have.
package kernels

import (
	"embed"
	"slices"

	"example.com/wgslbench/internal/op"
	causalconv "example.com/wgslbench/kernels/CausalConvWithState"
	conv "example.com/wgslbench/kernels/Conv"
	eyelike "example.com/wgslbench/kernels/EyeLike"
	gatherquantized "example.com/wgslbench/kernels/GatherBlockQuantized"
	gemm "example.com/wgslbench/kernels/Gemm"
	attention "example.com/wgslbench/kernels/GroupQueryAttention"
	linearattention "example.com/wgslbench/kernels/LinearAttention"
	mrotary "example.com/wgslbench/kernels/MRotaryEmbedding"
	matmul "example.com/wgslbench/kernels/MatMul"
	matmulbnb4 "example.com/wgslbench/kernels/MatMulBnb4"
	matmulnbits "example.com/wgslbench/kernels/MatMulNBits"
	resize "example.com/wgslbench/kernels/Resize"
	softmax "example.com/wgslbench/kernels/Softmax"
	"example.com/wgslbench/kernels/attentions"
	"example.com/wgslbench/kernels/copies"
	"example.com/wgslbench/kernels/elementwise"
	"example.com/wgslbench/kernels/norms"
	"example.com/wgslbench/kernels/pools"
	"example.com/wgslbench/kernels/quantizing"
	"example.com/wgslbench/kernels/reductions"
)

// Operators lists the built-in operators.
func Operators() []*op.Operator { return slices.Clone(operators) }

var operators = slices.Concat([]*op.Operator{
	causalconv.Operator,
	eyelike.Operator,
	gatherquantized.Operator,
	attention.Operator,
	matmulbnb4.Operator,
	matmulnbits.Operator,
	matmul.Operator,
	gemm.Operator,
	resize.Operator,
	linearattention.Operator,
},
	conv.Operators,
	softmax.Operators,
	mrotary.Operators,
	norms.Operators,
	elementwise.Operators,
	copies.Operators,
	reductions.Operators,
	pools.Operators,
	attentions.Operators,
	quantizing.Operators,
)

// Files is the operators' folders, and the folder common with what their shaders include.
//
//go:embed */*.json */*.wgsl common/*/*.json common/*/*.wgsl
var Files embed.FS
