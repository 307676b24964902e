package kernels_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/wgslbench/internal/engine/check"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/op/optest"
	"example.com/wgslbench/internal/result"
)

// oracle gives each operator's cases. A file has those of one operator, or of a family.
func oracle(t *testing.T) map[string][]*op.Call {
	names, _ := filepath.Glob("../testdata/oracle/*.json") // the pattern is valid
	calls := map[string][]*op.Call{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		s := optest.Read(string(data))
		if err != nil || len(s.Problems) > 0 {
			t.Fatalf("%s: %v %v", name, err, s.Problems)
		}
		for _, call := range s.Calls {
			calls[call.Case.Op] = append(calls[call.Case.Op], call)
		}
	}
	return calls
}

// ONNX Runtime's kernels are right ones, so its outputs must pass as any kernel's would.
func TestReferencesAgreeWithTheOracle(t *testing.T) {
	calls := oracle(t)
	for _, o := range optest.Library().Operators {
		if o.Fusion != nil { // its parts are its reference
			continue
		}
		if len(calls[o.Name]) == 0 {
			t.Errorf("%s has no oracle case", o.Name)
		}
		worst := 0.0
		for _, call := range calls[o.Name] {
			for _, out := range call.Case.Outputs {
				want, got := call.Reference(call.Readers(nil), out.Name), out.Data.Elements(out.DType, out.Count(), nil)
				tally := check.NewTally(&out, check.NewRule(out.DType, call.Tolerance, nil), check.Poison, result.WrongElements)
				for i := range out.Count() {
					if out.DType.IsFloat() {
						tally.Add(i, got(i), want(i))
					} else {
						tally.AddBits(i, got(i), want(i).Bits(out.DType), 0)
					}
				}
				if worst = max(worst, tally.Worst); tally.Failure() != nil {
					t.Errorf("%s: %v", call.Case.ID(), tally.Failure())
				}
			}
		}
		t.Logf("%s: the worst error is %.0f%% of the bound", o.Name, 100*worst)
	}
}
