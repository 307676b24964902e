package graph_test

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/llm"
	"example.com/wgslbench/internal/graph"
	"example.com/wgslbench/internal/onnx"
	"example.com/wgslbench/internal/onnx/onnxtest"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
)

func sized(t *testing.T, f *onnx.File, step *graph.Step, dims map[string]int) *op.Call {
	t.Helper()
	call, err := graph.Build(graph.Request{File: f, Library: optest.Library(), Step: step, Dims: dims})
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestUsualSizesAreTakenAndNamed(t *testing.T) {
	for text, want := range map[string]string{
		"in x float32[batch_size,sequence_length]\ny = Tanh(x)":                                     "taking batch_size=1, sequence_length=128;",
		"in x float32[N,num_channels,height,width]\ny = Tanh(x)":                                    "taking N=1, height=224, num_channels=3, width=224;",
		"in x float32[height,width]\nweight w float32[896,896]\ny = Add(x,w)":                       "taking height=896, width=896;",
		"in x float32[height,width]\nweight w float32[9,9]\ny = Add(x,w)":                           "give others with --dim NAME=N; with height=224, width=224, node y (Add): shapes disagree",
		"in x float32[rows,2]\na = Det(x)\ny = Tanh(x)":                                             "1 Det; --kernels DIR can supply operators; the free size rows has no value",
		"in x float32[a,b]\ns = Shape(x)\ny = Reshape(x,s)":                                         "the free sizes a, b have no value",
		"in x float32[8]\nin keep int64[1]\nconst end [8]\nfrom = Neg(keep)\ny = Slice(x,from,end)": "taking keep=1;",
	} {
		c := build(t, onnxtest.Model(text+"\nout y"), nil).Case
		if !strings.Contains(c.Notes+c.Unsupported, want) || strings.HasPrefix(want, "taking") != (c.Unsupported == "") {
			t.Errorf("%s\ngives %q and %q, want %q", text, c.Notes, c.Unsupported, want)
		}
	}
}

func TestAScalarInputCanBeSet(t *testing.T) {
	f := onnxtest.Model("in x float32[8]\nin keep int64[1]\nconst end [8]\nfrom = Neg(keep)\ny = Slice(x,from,end)\nout y")
	if c := sized(t, f, nil, map[string]int{"keep": 3}).Case; c.Outputs[0].Count() != 3 || c.Notes != "" {
		t.Errorf("the output is %s: %s", &c.Outputs[0], c.Notes)
	}
}

func TestTheFirstCallThatKnowsTheirRangeFillsTokens(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in input_ids int64[1,64]
		weight table float32[500,4]
		const pad 1
		padding = Equal(input_ids,pad)
		y = Gather(table,input_ids)
		out y`), nil)
	if data := call.Case.Tensor("input_ids").Data; data.Min != 0 || data.Max != 499 {
		t.Errorf("the tokens are %+v", data)
	}
}

func TestADecodersCacheHasRoomAndGetsItsHeadSize(t *testing.T) {
	f := llm.Tiny.Graph()
	for _, v := range f.Inputs[2:] {
		v.Dims[3] = onnx.Dim{Size: -1, Name: "kv_cache_dim"}
	}
	call := build(t, f, &graph.Step{New: 3, Total: 40})
	if past := call.Case.Tensor("past_key_values.1.key"); past.Shape.String() != "[1, 2, 40, 32]" || call.Graph.Model.Tokens != 3 {
		t.Errorf("the cache is %s, for %d tokens", past, call.Graph.Model.Tokens)
	}
	if lengths := call.Case.Tensor("seqlens"); lengths.DType.Get(lengths.Data.Packed, 0) != 39 {
		t.Errorf("the lengths are %v", lengths.Data.Packed)
	}
	if inPlace := graph.UpdatedInPlace(call); len(inPlace) != 4 || inPlace["present.0.value"] != "past_key_values.0.value" {
		t.Errorf("in place: %v", inPlace)
	}
}

func TestACacheThatIsAppendedToHasOnlyThePast(t *testing.T) {
	call := build(t, onnxtest.Model(`
		in x float32[sequence_length,4]
		in attention_mask int64[1,total_sequence_length]
		in past float32[past_sequence_length,4]
		present = Concat(past,x) axis=0
		out present float32[total_sequence_length,4]`), &graph.Step{New: 2, Total: 10})
	if past := call.Case.Tensor("past"); past.Shape[0] != 8 {
		t.Errorf("the cache is %s", past)
	}
}

func TestAMaskOfThePastPlusOneCoversAllNewTokens(t *testing.T) {
	f := onnxtest.Model(`
		in x float32[sequence_length]
		in attention_mask float32[past_sequence_length+1]
		in past float32[past_sequence_length]
		present = Concat(past,x) axis=0
		y = Mul(present,attention_mask)
		out y`)
	c := build(t, f, &graph.Step{New: 3, Total: 4}).Case
	if mask := contents(c.Tensor("attention_mask")); mask != "[4] [1 1 1 1]" || c.Tensor("past").Count() != 1 {
		t.Errorf("the mask is %s, and the past %s", mask, c.Tensor("past"))
	}
}
