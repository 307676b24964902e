package cover_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/run/cover"
	"example.com/wgslbench/internal/run/job"
)

// draw gives cases to a variant with the given conditions.
func draw(t *testing.T, operator, output, requires string) *cover.Cases {
	t.Helper()
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{
		"mine.wgsl": {Data: []byte("@compute @workgroup_size(1) fn main() {}")},
		"manifest.json": {Data: fmt.Appendf(nil, `{"op": %q, "variants": [{"name": "mine", "requires": [%s],
			"steps": [{"shader": "mine.wgsl", "writes": [%q], "groups": [1]}]}]}`, operator, requires, output)},
	}})
	if err := problems.Err(); err != nil {
		t.Fatal(err)
	}
	cases, err := cover.Draw(t.Context(), lib, job.UserVariants(lib), cover.DefaultSeed)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func wantSome(t *testing.T, cases *cover.Cases, what string, has func(*op.Call) bool) {
	t.Helper()
	if !slices.ContainsFunc(cases.Calls, has) {
		t.Errorf("no case has %s", what)
	}
}

// About one fresh case in ten thousand meets these conditions.
func TestANarrowVariantGetsVariedCasesThatItAccepts(t *testing.T) {
	cases := draw(t, "MatMulNBits", "yT", `"M == 1", "bits == 8 and attrs.block_size == 64", "dtypes.aT == 'float16'", "K % 256 == 0", "N % 8 == 0"`)
	if len(cases.Calls) != cover.Count || cases.Gaps != nil {
		t.Fatalf("got %d cases, and the gaps %v", len(cases.Calls), cases.Gaps)
	}
	sizes := map[[2]int]bool{}
	for _, call := range cases.Calls {
		M, K, N := int(call.Sizes["M"].Num), int(call.Sizes["K"].Num), int(call.Sizes["N"].Num)
		if M != 1 || K%256 != 0 || N%8 != 0 {
			t.Errorf("the variant does not accept %s", call.Case.Signature())
		}
		sizes[[2]int{K, N}] = true
	}
	if len(sizes) < 6 {
		t.Errorf("the only sizes are %v", sizes)
	}
	for _, name := range []string{"zeroPointsT", "biasT"} {
		wantSome(t, cases, name, func(c *op.Call) bool { return c.Case.Tensor(name) != nil })
		wantSome(t, cases, "no "+name, func(c *op.Call) bool { return c.Case.Tensor(name) == nil })
	}
	ordinary := slices.DeleteFunc(slices.Clone(cases.Calls), func(c *op.Call) bool { return c.Case.Extreme })
	if len(ordinary) < cover.Count/3 {
		t.Errorf("only %d cases have ordinary values", len(ordinary))
	}
	wantSome(t, cases, "rows of zeros", func(c *op.Call) bool {
		rows := c.Case.Tensor("aT").Data.RowScales
		return rows != nil && rows.Factors[0] == 0
	})
}

func TestAFusedOperatorsPartsDrawTheirAttributes(t *testing.T) {
	cases := draw(t, "FusedMatMulNBits", "yT", "")
	wantSome(t, cases, "two epsilons", func(c *op.Call) bool {
		branch, given := c.Case.Attrs["branchEpsilon"]
		return given && branch.Num != c.Case.Attrs["epsilon"].Num
	})
	wantSome(t, cases, "the tanh form of GELU", func(c *op.Call) bool { return c.Case.Attrs["approximate"].Str == "tanh" })
	wantSome(t, cases, "an optional output", func(c *op.Call) bool { return c.Case.Tensor("normedT") != nil })
}

func TestAVariantThatAcceptsNothingIsAGap(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes every draw")
	}
	if cases := draw(t, "EyeLike", "output", `"1 == 2"`); cases.Calls != nil || len(cases.Gaps) != 1 || cases.Gaps[0].NoRecipe {
		t.Errorf("got %d cases, and the gaps %v", len(cases.Calls), cases.Gaps)
	}
}

func TestTheSameCasesAreDrawnEachTime(t *testing.T) {
	first, second := draw(t, "Softmax", "y", ""), draw(t, "Softmax", "y", "")
	for id, c := range first.Drawn {
		if !bytes.Equal(random.File([]random.Case{c}), random.File([]random.Case{second.Drawn[id]})) {
			t.Errorf("%s differs", id)
		}
	}
}

// A case that needs no turn has no immediates either, and so fits a device that lacks them.
func TestAVariantWithImmediatesGetsAllItsCases(t *testing.T) {
	lib, problems := library.Load(library.Folder{Dir: "own", Files: fstest.MapFS{
		"mine.wgsl": {Data: []byte("var<immediate> turn: u32; @compute @workgroup_size(1) fn main() { _ = turn; }")},
		"manifest.json": {Data: []byte(`{"op": "EyeLike", "variants": [{"name": "mine", "steps": [{"repeat": "min(rows, 2) - 1", "steps": [
			{"shader": "mine.wgsl", "writes": ["output"], "groups": 1, "immediates": [{"u32": 1}]}]}]}]}`)},
	}})
	cases, err := cover.Draw(t.Context(), lib, job.UserVariants(lib), cover.DefaultSeed)
	if err := errors.Join(problems.Err(), err); err != nil {
		t.Fatal(err)
	}
	wantSome(t, cases, "a turn", func(c *op.Call) bool { return c.Sizes["rows"].Num > 1 })
}
