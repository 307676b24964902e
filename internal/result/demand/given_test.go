package demand

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/result"
)

// given is a whole run whose user gave these variants, each as OP/VARIANT.
func given(variants ...string) *result.File {
	f := run()
	f.Complete = true
	for _, name := range variants {
		op, variant, _ := strings.Cut(name, "/")
		f.Given.Variants = append(f.Given.Variants, result.GivenVariant{Op: op, Variant: variant})
	}
	f.Definitions["Op/good"] = result.Definition{Variants: []result.Eligibility{{Variant: "wide", Reason: "needs subgroups"}, {Variant: "spare"}}}
	return f
}

func idle(f *result.File) (lines []string) {
	(&Demands{}).Apply(f)
	for _, e := range f.Results {
		if e.Idle && e.Status == result.Skip {
			lines = append(lines, e.Op+"/"+e.Variant+" "+e.Reason)
		}
	}
	return lines
}

func TestAVariantThatRanOnNoCaseIsASkip(t *testing.T) {
	for _, c := range []struct {
		variants, skips string
		unchecked       bool
	}{
		{"", "[]", false},
		{"Op/mine:fast", "[]", false},
		{"Op/half", "[]", true}, // it has a skip already
		{"Op/wide", "[Op/wide ran on no case; on Op/good it needs subgroups]", true},
		{"Op/spare Op/mine:fast", "[Op/spare ran on no case; it could run Op/good, but was not chosen: --variant all runs it]", false},
		{"Op/mine:fast Op/mine:plain", "[]", false},
		{"Other/plain", "[Other/plain ran on no case; the run has no case of Other]", true},
	} {
		f := given(strings.Fields(c.variants)...)
		idle(f) // a second time adds nothing
		if got := fmt.Sprint(idle(f)); got != c.skips || (Unchecked(f) != nil) != c.unchecked {
			t.Errorf("%s: got %s and %q", c.variants, got, Unchecked(f))
		}
	}
}

func TestAVariantMayRunInAModelOrInAnotherBrowser(t *testing.T) {
	lacking, having := given("Op/wide"), given("Op/wide")
	having.Results = []result.Entry{{Op: "Model", Case: "m", Variant: "wide", Status: result.Pass, Model: &result.Model{
		Calls: []result.ModelCall{{Case: &casefile.Case{Op: "Op"}, Variant: "wide"}},
	}}}
	if skips := idle(having); skips != nil || Unchecked(lacking, having) != nil {
		t.Errorf("got %q and %q", skips, Unchecked(lacking, having))
	}
}

func TestOnlyTheMergedShardsAnswerForWhatWasGiven(t *testing.T) {
	first, second := given("Op/wide", "Op/spare"), given("Op/wide", "Op/spare")
	first.Shard, second.Shard = "1/2", "2/2"
	second.Results = []result.Entry{{Op: "Op", Case: "other", Variant: "spare", Status: result.Pass}}
	if skips := idle(first); skips != nil || Unchecked(first) != nil {
		t.Errorf("a shard has %q and %q", skips, Unchecked(first))
	}
	merged, _, err := result.Merge([]result.Part{{File: first}, {File: second}})
	if err != nil {
		t.Fatal(err)
	}
	if skips := idle(merged); len(skips) != 1 || !strings.HasPrefix(skips[0], "Op/wide") {
		t.Errorf("got %q", skips)
	}
}

func TestSomethingOfEachPathMustRun(t *testing.T) {
	f := given()
	f.Given.Paths = []result.GivenPath{{Path: "some", Cases: []string{"Op/big", "Op/good"}}, {Path: "skipped", Cases: []string{"Op/big"}}, {Path: "empty"}}
	want := "[nothing of skipped ran: every case was skipped nothing of empty ran: it has no case or model]"
	if got := fmt.Sprint(Unchecked(f)); got != want {
		t.Errorf("got %s", got)
	}
}
