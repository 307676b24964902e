package trust

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/result"
)

// family finds the test cases whose names start alike.
func family(t *testing.T, prefix string) []*op.Call {
	t.Helper()
	calls := testCases(t)
	calls = slices.DeleteFunc(calls, func(c *op.Call) bool { return !strings.HasPrefix(c.Case.Name, prefix+"-") })
	if len(calls) == 0 {
		t.Fatalf("no case starts with %s", prefix)
	}
	return calls
}

// The families: sizes in bytes that 4 does not divide, tensors without elements, rows with an odd
// number of blocks or blocks across rows, partial sums that would overflow float16, and a few weights that decide a long sum.
func TestAwkwardCasesPass(t *testing.T) {
	s := open(t, everyVariant)
	for _, prefix := range []string{"odd-bytes", "empty", "blocks", "overflow", "peaked"} {
		for _, call := range family(t, prefix) {
			t.Run(call.Case.Name, func(t *testing.T) { pass(t, s, call) })
		}
	}
}

func TestOverflowingSumsWouldShow(t *testing.T) {
	e := runFaulty(t, open(t, result.Settings{}), named(t, "overflow-matmul"), variant{fault: "float16-sums"})
	expect(t, e, result.Fail, "yT[0, 0]")
}

// A float16 model's mask is of infinities, and lies in one word with the scores that it keeps.
func TestFloat16InfinitiesAreStored(t *testing.T) {
	s := open(t, everyVariant)
	for _, call := range load(t, []byte(`{"op": "Add", "cases": [{"name": "mask", "inputs": {
		"a": {"dtype": "float16", "shape": [9], "data": [1, 2, 3, 4, 5, -65504, 6, 65504, 7]},
		"b": {"dtype": "float16", "shape": [9], "data": [0, -Infinity, Infinity, 1, NaN, -65504, 2, 8, 3]}}}]}`)) {
		pass(t, s, call)
	}
}

func TestSimilarCasesGetTheirOwnShaders(t *testing.T) {
	s, calls := open(t, result.Settings{}), family(t, "similar")
	var digests []string
	for _, call := range append(calls, calls[0]) {
		call.Case.Name = "one name for all"
		digests = append(digests, pass(t, s, call)[0].Check.Digest)
	}
	if digests[0] != digests[len(calls)] || len(slices.Compact(slices.Sorted(slices.Values(digests)))) != len(calls) {
		t.Errorf("only the first and the last outputs should be equal: %v", digests)
	}
}

func folded(e result.Entry) bool {
	return slices.ContainsFunc(e.Plan.Steps, func(step program.Command) bool { return step.Groups[1] > 1 })
}

func TestMoreThan65535Workgroups(t *testing.T) {
	call := named(t, "eye-large")
	call.Case.Tunables = map[string]int{"workgroupSize": 2}
	if e := pass(t, open(t, result.Settings{Variant: "plain"}), call)[0]; !folded(e) {
		t.Errorf("the grid was %v", e.Plan.Steps[0].Groups)
	}
}

// Cases that took every variant past the real limit would be too slow here, so the limit comes down to them.
func TestEveryVariantFoldsItsGrid(t *testing.T) {
	s := open(t, everyVariant)
	s.File.Environment.Limits["maxComputeWorkgroupsPerDimension"] = 13
	for _, call := range family(t, "grid") {
		ran := run(t, s, call) // a variant that does not fold its grid is among them, as a skip
		for _, e := range ran {
			expect(t, e, result.Pass)
		}
		if !slices.ContainsFunc(ran, folded) {
			t.Errorf("no grid of %s was folded", call.Case.ID())
		}
	}
}

// `wgslbench test testdata/oracle` takes all of them.
func TestASampleOfTheOracle(t *testing.T) {
	s, n := open(t, everyVariant), 0
	for _, name := range must(filepath.Glob("../../../testdata/oracle/*.json")) {
		for _, call := range load(t, must(os.ReadFile(name))) {
			if n++; n%15 != 0 {
				continue
			}
			if e := pass(t, s, call)[0]; e.Check.ExpectedElements != e.Check.Float64Elements {
				t.Errorf("%s was not held to its expected data: %+v", e.ID(), *e.Check)
			}
		}
	}
	if n < 100 {
		t.Errorf("the oracle has only %d cases", n)
	}
}

func TestRandomRound(t *testing.T) {
	const seed = 2
	s := open(t, everyVariant)
	for _, o := range s.Library.Operators {
		file := random.File([]random.Case{must(o.RandomCase(seed, 0))})
		t.Run(o.Name, func(t *testing.T) {
			t.Logf("%s", file)
			pass(t, s, load(t, file)[0])
		})
	}
}
