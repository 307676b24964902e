package graph_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op/optest"
)

// wantFused applies each change, "old=>new", to a model, and wants the operators that are left after fusion.
func wantFused(t *testing.T, model string, changes map[string]string) {
	t.Helper()
	for change, want := range changes {
		old, replacement, _ := strings.Cut(change, "=>")
		if !strings.Contains(model, old) {
			t.Fatalf("the model lacks %q", old)
		}
		call := build(t, onnxtest.Model(strings.Replace(model, old, replacement, 1)), nil)
		if got := operators(fuseAll(call.Graph, optest.Library())); got != want {
			t.Errorf("with %q: got %s, want %s", change, got, want)
		}
	}
}

func TestSpelledAttentionIsMatchedThroughViews(t *testing.T) {
	const unfused = "Expand Expand Transpose MatMul Div Softmax MatMul"
	wantFused(t, `in q float32[1,4,3,8]
in k float32[1,2,1,5,8]
in v float32[1,2,1,5,8]
weight root float32[1]
const repeats [1,2,2,5,8]
const heads [1,4,5,8]
ke = Expand(k,repeats)
ve = Expand(v,repeats)
kh = Reshape(ke,heads)
vh = Reshape(ve,heads)
kt = Transpose(kh) perm=[0,1,3,2]
p = MatMul(q,kt)
s = Div(p,root)
w = Softmax(s) axis=-1
y = MatMul(w,vh)
out y`, map[string]string{
		"":                                   "SpelledAttention",
		"axis=-1=>axis=2":                    unfused,
		"root float32[1]=>root float32[5]":   unfused,
		"out y=>out y\nout w":                unfused,
		"k float32[1,2,1,=>k float32[1,1,2,": "Expand Expand SpelledAttention", // heads that take turns are not neighbours

		"w = Softmax(s)=>in bias float32[4,3,5]\nin mask float32[5]\nb = Add(s,bias)\nm = Add(b,mask)\nw = Softmax(m)": "SpelledAttention",
	})
}

func TestSpelledNormsAreOverTheLastAxis(t *testing.T) {
	const unfused = "Pow ReduceMean Add Sqrt Div Mul"
	wantFused(t, `in x float32[4,4]
weight two float32[1]
weight epsilon float32[1]
weight gamma float32[4]
squares = Pow(x,two)
mean = ReduceMean(squares) axes=[-1]
padded = Add(mean,epsilon)
root = Sqrt(padded)
normed = Div(x,root)
y = Mul(gamma,normed)
out y`, map[string]string{
		"": "SpelledNorm", "axes=[-1]=>axes=[0]": unfused, "gamma float32[4]=>gamma float32[4,1]": unfused, "Div(x,root)=>Div(root,x)": unfused,
	})
}

func TestSpelledRotaryTakesTwoHalves(t *testing.T) {
	wantFused(t, `in x float32[1,2,3,8]
in cos float32[1,1,3,8]
in sin float32[1,1,3,8]
const zero [0]
const half [4]
const end [1000]
const last [3]
low = Slice(x,zero,half,last)
high = Slice(x,half,end,last)
negated = Neg(high)
turned = Concat(negated,low) axis=-1
crossed = Mul(turned,sin)
straight = Mul(x,cos)
y = Add(straight,crossed)
out y`, map[string]string{"": "SpelledRotary", "half [4]=>half [2]": "Slice Slice Neg Concat Mul Mul Add"})
}

func TestOperatorsThatStandForOthers(t *testing.T) {
	for model, want := range map[string]string{
		"in x float32[2,4,3,8]\nin cos float32[2,3,4]\nin sin float32[2,3,4]\ny = RotaryEmbedding(x,cos,sin)":                           "RotaryEmbedding",
		"in x float32[2,3,8]\nweight w float32[8,24]\nweight b float32[24]\ny = com.microsoft.Attention(x,w,b) num_heads=2 do_rotary=0": "MatMul Split MultiHeadAttention",
		"in ids int32[2,3]\nin kinds int32[2,3]\nin rows float32[9,8]\nweight g float32[8]\n" +
			"y = com.microsoft.EmbedLayerNormalization(ids,kinds,rows,rows,rows,g,g)": "Gather Gather Add Gather Add LayerNormalization",
	} {
		if got := operators(build(t, onnxtest.Model(model+"\nout y"), nil).Graph); got != want {
			t.Errorf("%s\ngives %s, want %s", model, got, want)
		}
	}
}

func TestAProductOfCodesTakesInItsScales(t *testing.T) {
	wantFused(t, `in x float32[4,8]
weight w int8[8,4]
weight wScale float32[4]
weight bias float32[4]
codes,xScale,zero = DynamicQuantizeLinear(x)
scale = Mul(xScale,wScale)
whole = MatMulInteger(codes,w,zero)
sums = Cast(whole) to=1
product = Mul(sums,scale)
y = Add(bias,product)
out y`, map[string]string{
		"":                                       "DynamicQuantizeLinear Dense",
		"wScale float32[4]=>wScale float32[1]":   "DynamicQuantizeLinear Dense",
		"wScale float32[4]=>wScale float32[4,1]": "DynamicQuantizeLinear Mul MatMulInteger Cast Mul Add",
	})
}

func TestAFourBitProductTakesInItsBiasAndASum(t *testing.T) {
	wantFused(t, `in x float32[3,32]
in other float32[3,3]
weight w uint8[3,1,16]
weight scales float32[3,1]
weight bias float32[3]
product = com.microsoft.MatMulNBits(x,w,scales) K=32 N=3 block_size=32
biased = Add(bias,product)
y = Add(biased,other)
out y`, map[string]string{"": "FusedMatMulNBits", "bias float32[3]=>bias float32[3,1]": "MatMulNBits Add Add"})
}
