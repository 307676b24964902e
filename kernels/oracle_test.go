package kernels_test

import (
	"os"
	"testing"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op/optest"
)

// ONNX Runtime's kernels are right ones, so its outputs must pass as any kernel's would.
func TestReferencesAgreeWithTheOracle(t *testing.T) {
	for _, o := range optest.Library().Operators {
		if o.Fusion != nil { // its parts are its reference
			continue
		}
		data, err := os.ReadFile("../testdata/oracle/" + o.Name + ".json")
		s := optest.Read(string(data))
		if err != nil || len(s.Problems) > 0 || len(s.Calls) == 0 {
			t.Fatalf("%s: %d cases: %v %v", o.Name, len(s.Calls), err, s.Problems)
		}
		worst := 0.0
		for _, call := range s.Calls {
			for _, out := range call.Case.Outputs {
				want, got := call.Reference(optest.Inputs(call), out.Name), out.Data.Elements(out.DType, out.Count(), nil)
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
