package job_test

import (
	"fmt"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/job"
)

func TestARunDoesNotAnswerForWhatItsUserLeftOut(t *testing.T) {
	given := result.Given{
		Variants: []result.GivenVariant{{Op: "A", Variant: "mine:fast"}, {Op: "B", Variant: "slow"}},
		Paths:    []result.GivenPath{{Path: "a", Cases: []string{"A/1", "A/2"}}, {Path: "b", Cases: []string{"B/1"}}},
	}
	only := func(operator string) []*op.Call { return []*op.Call{{Case: &casefile.Case{Op: operator, Name: "1"}}} }
	for want, got := range map[string]result.Given{
		"[{A mine:fast}] [{a [A/1]}]":                        job.OfCases(given, only("A")),
		"[{A mine:fast} {B slow}] []":                        job.OfCases(given, only("C")),
		"[{A mine:fast}] [{a [A/1 A/2]} {b [B/1]}]":          job.OfVariant(given, "fast"),
		"[] [{a [A/1 A/2]} {b [B/1]}]":                       job.OfVariant(given, "plain"),
		"[{A mine:fast} {B slow}] [{a [A/1 A/2]} {b [B/1]}]": job.OfVariant(given, result.AllVariants),
	} {
		if text := fmt.Sprint(got.Variants, got.Paths); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}
