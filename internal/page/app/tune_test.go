package app

import (
	"context"
	"slices"
	"testing"

	"example.com/wgslbench/internal/lists"
	"example.com/wgslbench/internal/run/tune"
)

func TestTuning(t *testing.T) {
	s := editing(t)
	s.write(shader, "{{if eq .workgroupSize 128}}const WRONG = 1;{{end}}")
	s.do("tune-draft", "")
	s.do("tune", "")
	s.sees("All candidates were tried. The choice is 2.00 times as fast", "an element is wrong", "Candidates", `class="mark`)
	s = s.reloaded()
	s.do("download-tuning", "")
	if f, err := tune.Parse([]byte(s.disk["tuning.json"])); err != nil || len(f.Choices) != 1 || f.Choices[0].Tunables["workgroupSize"] != 64 {
		t.Errorf("%v: %s", err, s.disk["tuning.json"])
	}
}

func TestStoppingATuningStillChooses(t *testing.T) {
	for presses, want := range map[int]string{1: "The search was stopped. The default is kept", 2: "nothing was chosen"} {
		s := begin(t, newHost(), "?view=tune")
		s.onTask = func(ctx context.Context, _ string) error {
			for ; presses > 0; presses-- {
				s.do("stop", "")
			}
			return ctx.Err()
		}
		s.drop("mine.json", cases(1))
		s.do("tune-entry", "EyeLike/c0")
		s.do("tune", "")
		s.sees(want)
	}
}

func TestTuningAVariantThatNeverCompiles(t *testing.T) {
	s := editing(t)
	s.write(shader, "const MISSPELT = 1;")
	s.do("tune-draft", "")
	s.do("tune", "")
	s.sees("The default is kept: no other candidate passed.") // although the default with 64 threads is faster
}

func TestTuningWhenNothingCompiles(t *testing.T) {
	s := begin(t, newHost(), "?view=edit")
	s.do("new-operator", "")
	s.sees("Its own cases")
	s.write("fast.wgsl", "const MISSPELT = 1;")
	s.do("tune-draft", "")
	s.do("tune", "")
	s.sees("None passed, so nothing was chosen.")
	s.lacks("Chosen")
}

func TestTuningAfterTheChosenVariantHasGone(t *testing.T) {
	s := editing(t)
	s.do("tune-draft", "")
	s.do("delete-draft", "")
	s.drop("mine.json", cases(1))
	s.sees("1 of 1 case selected")
	s.do("view", "tune")
	s.do("tune", "")
	s.sees("All candidates were tried. The choice is 2.00 times as fast")
}

func TestATabKeepsOnlyItsNewChoicesOverThoseOfAnother(t *testing.T) {
	keep := func(s session, signature, variant string) {
		s.update(func() { s.tune.keep(tune.Choice{Signature: signature, Variant: variant}) })
	}
	first := begin(t, newHost(), "?view=tune")
	keep(first, "a", "early")
	second := first.reloaded()
	keep(second, "a", "late")
	first.local.Full = true
	keep(first, "b", "refused")
	first.local.Full = false
	keep(first, "c", "last")
	got := lists.Map(storedTuning(&first.local).Choices, func(c tune.Choice) string { return c.Variant })
	if slices.Sort(got); !slices.Equal(got, []string{"last", "late", "refused"}) {
		t.Errorf("the file has %v", got)
	}
}
