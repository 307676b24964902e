package replay_test

import (
	"encoding/json"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/replay"
	"example.com/wgslbench/internal/tensor"
)

func TestAReplayIsOfTheSameOperator(t *testing.T) {
	builtin, _ := library.Load()
	hiding, _ := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{"a.wgsl": {}, "manifest.json": {Data: []byte(
		`{"op": "EyeLike", "define": {"inputs": {"input": {}}, "outputs": {"output": {"dtype": "float32", "shape": "shapes.input"}}},
		"variants": [{"name": "plain", "steps": [{"shader": "a.wgsl", "writes": ["output"], "groups": 1}]}]}`)}}})
	c := &casefile.Case{Op: "EyeLike", Name: "a", Inputs: []casefile.Tensor{{Name: "input", DType: tensor.Float32, Shape: tensor.Shape{2, 2}}}}
	p := &plan.Plan{}
	for origin, want := range map[string][2]bool{"": {true, true}, result.Builtin: {true, false}, result.UserDefined: {false, true}} {
		f := &result.File{
			Results:     []result.Entry{{Op: c.Op, Case: c.Name, Plan: p, ShaderHash: p.Hash()}},
			Definitions: map[string]result.Definition{c.ID(): {Case: c, Origin: origin}},
		}
		for i, lib := range []*library.Library{builtin, hiding} {
			if _, err := replay.Load(f, lib, func(*result.Entry) bool { return true }); (err == nil) != want[i] {
				t.Errorf("origin %q, hidden %v: %v", origin, i == 1, err)
			}
		}
	}
}

func TestEveryKindOfContentsIsReplayedUnlessItIsDamaged(t *testing.T) {
	for data, want := range map[string]bool{
		`"kind": "whole", "min": -3, "max": 3`:                      true,
		`"kind": "distinct", "max": 99`:                             true,
		`"kind": "edges"`:                                           true,
		`"kind": "q4_0"`:                                            true,
		`"kind": "distinct", "max": 2`:                              false,
		`"kind": "cycle"`:                                           false,
		`"kind": "other"`:                                           false,
		`"kind": "uniform", "rowScales": {"length": 2}`:             false,
		`"kind": "uniform", "nanTails": {"length": 2, "kept": [1]}`: false,
	} {
		input := casefile.Tensor{Name: "input", DType: tensor.Int32, Shape: tensor.Shape{3, 3}}
		if err := json.Unmarshal([]byte("{"+data+"}"), &input.Data); err != nil {
			t.Fatal(err)
		}
		c, p := &casefile.Case{Op: "EyeLike", Name: "a", Inputs: []casefile.Tensor{input}}, &plan.Plan{}
		f := &result.File{
			Results:     []result.Entry{{Op: c.Op, Case: c.Name, Plan: p, ShaderHash: p.Hash()}},
			Definitions: map[string]result.Definition{c.ID(): {Case: c}},
		}
		if _, err := replay.Load(f, optest.Library(), func(*result.Entry) bool { return true }); (err == nil) != want {
			t.Errorf("%s: %v", data, err)
		}
	}
}
