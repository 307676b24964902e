package wording

import (
	"testing"

	"example.com/wgslbench/internal/result"
)

func TestReasons(t *testing.T) {
	node := &result.NodeAt{Name: "up", Op: "MatMul", Variant: "tiled"}
	failure := &result.Failure{
		Tensor: "y", Kind: result.UnlikeReference, Reference: "plain", Occasion: result.Occasion{Kind: result.LaterCall}, Wrong: 2, Compared: 9,
		Elements: []result.WrongElement{{Coords: []int{3}, Got: "1", Want: "2", Bound: "0.1"}},
	}
	messages := []result.CompilerMessage{{Text: "no such name", CodeLine: 40, File: "a.wgsl", Line: 7}, {Text: "twice", CodeLine: 90, File: "a.wgsl"}}
	for want, e := range map[string]result.Entry{
		"node up (MatMul tiled): y[3]: got 1, wanted 2, bound 0.1; 2 of 9 elements are wrong, going by plain on a later call": {
			Cause: &result.Cause{Kind: result.WrongResult, Node: node}, Failure: failure,
		},
		"does not compile: a.wgsl:7: no such name\na.wgsl, in the declarations that wgslbench adds: twice": {
			Cause: &result.Cause{Kind: result.NotCompiled, Messages: messages},
		},
		"unchecked: node up (MatMul tiled): plain is the reference itself, and y has no expected data": {
			Cause: &result.Cause{Kind: result.IsReference, Node: node, Tensor: "y"},
		},
	} {
		if Complete(&e); e.Reason != want {
			t.Errorf("got  %s\nwant %s", e.Reason, want)
		}
	}
}
