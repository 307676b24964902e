package op_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/tensor/gen"
)

var builtins, _ = library.Load()

func read(file string) *suite.Suite {
	s := suite.New(builtins, "")
	s.Add(suite.File{Name: "cases.json", Data: []byte(file)})
	return s
}

func only(t *testing.T, c string) *op.Call {
	t.Helper()
	s := read(`{"cases": [{"name": "c", ` + c + `}]}`)
	if len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	return s.Calls[0]
}

func inputs(call *op.Call) op.Inputs {
	return func(name string) *gen.Reader {
		t := call.Case.Tensor(name)
		if t == nil {
			return nil
		}
		return gen.NewReader(t.DType, t.Count(), t.Data.Elements(t.DType, t.Count(), nil))
	}
}

func output(call *op.Call, name string) []float64 {
	element, values := call.Reference(inputs(call), name), make([]float64, call.Case.Tensor(name).Count())
	for i := range values {
		values[i] = element(i).Value
	}
	return values
}

// ONNX Runtime's kernels are right ones, so its outputs must pass as any kernel's would.
func TestReferencesAgreeWithTheOracle(t *testing.T) {
	for _, o := range op.Builtins() {
		data, err := os.ReadFile("../../testdata/oracle/" + o.Name + ".json")
		s := read(string(data))
		if err != nil || len(s.Problems) > 0 || len(s.Calls) < 15 {
			t.Fatalf("%s: %d cases: %v %v", o.Name, len(s.Calls), err, s.Problems)
		}
		worst := 0.0
		for _, call := range s.Calls {
			for _, out := range call.Case.Outputs {
				want, got := call.Reference(inputs(call), out.Name), out.Data.Elements(out.DType, out.Count(), nil)
				tally := check.NewTally(&out, check.NewRule(out.DType, call.Tolerance, nil), check.Poison, "are wrong")
				for i := range out.Count() {
					tally.Add(i, got(i), want(i))
				}
				if worst = max(worst, tally.Worst); tally.Failure() != nil {
					t.Errorf("%s: %v", call.Case.ID(), tally.Failure())
				}
			}
		}
		t.Logf("%s: the worst error is %.0f%% of the bound", o.Name, 100*worst)
	}
}

// The oracle has no case of these.
func TestStateWindow(t *testing.T) {
	call := only(t, `"op": "CausalConvWithState", "attrs": {"state_window": 3}, "inputs": {
		"inputT": {"dtype": "f32", "shape": [1, 1, 2], "data": [1, 2]}, "weightT": {"dtype": "f32", "shape": [1, 1, 3], "data": [100, 10, 1]},
		"pastStateT": {"dtype": "f32", "shape": [3, 1, 1, 2], "data": [-1, -1, -1, -1, 7, 8]}}`)
	if y, state := output(call, "outputT"), output(call, "presentStateT"); !slices.Equal(y, []float64{781, 812}) ||
		!slices.Equal(state, []float64{0, 0, 8, 1, 1, 2}) {
		t.Errorf("got %v and the state %v", y, state)
	}
}

func TestAPositionOutsideTheTableLeavesItsPair(t *testing.T) {
	call := only(t, `"op": "MRotaryEmbedding", "attrs": {"mrope_section": [1, 1, 1]}, "inputs": {
		"x": {"dtype": "f32", "shape": [1, 1, 1, 6], "data": [1, 2, 3, 4, 5, 6]},
		"positionIds": {"dtype": "int64", "shape": [3, 1, 1], "data": [-1, 0, "4294967296"]},
		"cos": {"dtype": "f32", "shape": [1, 3], "data": [0, 0, 0]}, "sin": {"dtype": "f32", "shape": [1, 3], "data": [1, 1, 1]}}`)
	if y := output(call, "y"); !slices.Equal(y, []float64{1, -5, 3, 4, 2, 6}) {
		t.Errorf("got %v", y)
	}
}

// A right kernel may add its terms in any order, and terms of one sign make the largest partial sums.
func TestFloat32SumsUseUnderHalfTheBound(t *testing.T) {
	const K = 4096
	for _, least := range []string{"-1", "0"} {
		call := only(t, `"op": "MatMulBnb4", "attrs": {"K": 4096, "N": 1, "block_size": 64, "quant_type": 1}, "inputs": {
			"aT": {"dtype": "f32", "shape": [200, 4096], "min": `+least+`, "max": 1},
			"bT": {"dtype": "u8", "shape": [2048], "dist": "constant", "value": 255}, "absmaxT": {"dtype": "f32", "shape": [64]}}`)
		a, absmax, want := inputs(call)("aT"), inputs(call)("absmaxT"), call.Reference(inputs(call), "yT")
		worst := 0.0
		for _, order := range [][]int{check.All(K), rand.New(rand.NewPCG(1, 2)).Perm(K)} {
			for m := range 200 {
				var sum float32
				for _, k := range order {
					sum += float32(float32(a.At(m*K+k)) * float32(absmax.At(k/64)))
				}
				worst = max(worst, math.Abs(float64(sum)-want(m).Value)/want(m).Slack)
			}
		}
		if t.Logf("terms from %s: %.1f%% of the bound", least, 100*worst); worst > 0.5 || worst == 0 {
			t.Fail()
		}
	}
}

func TestLeastWork(t *testing.T) {
	for c, want := range map[string][2]float64{
		`"op": "MatMulBnb4", "attrs": {"K": 64, "N": 8, "block_size": 32, "quant_type": 0}, "inputs": {"A": {"dtype": "f16", "shape": [3, 64]},
			"B": {"dtype": "u8", "shape": [999]}, "absmax": {"dtype": "f16", "shape": [16]}}`: {384 + 256 + 32 + 48, 2 * 3 * 64 * 8},
		`"op": "EyeLike", "attrs": {"dtype": 2}, "inputs": {"input": {"dtype": "f32", "shape": [3, 5]}}`: {15, 0},
		`"op": "GatherBlockQuantized", "inputs": {"data": {"dtype": "u8", "shape": [100, 64]},
			"indices": {"dtype": "u32", "shape": [2]}, "scales": {"dtype": "f32", "shape": [100, 1]}}`: {2*(64+4) + 8 + 1024, 256},
		`"op": "CausalConvWithState", "inputs": {"input": {"dtype": "f32", "shape": [1, 2, 10]},
			"weight": {"dtype": "f32", "shape": [2, 1, 4]}}`: {80 + 32 + 80 + 24, 160},
	} {
		if call := only(t, c); [2]float64{call.Bytes, call.Flops} != want {
			t.Errorf("%s: got %v bytes and %v operations, want %v", call.Case.Op, call.Bytes, call.Flops, want)
		}
	}
}
