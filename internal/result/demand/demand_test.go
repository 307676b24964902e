package demand

import (
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
	"example.com/wgslbench/internal/result"
)

func run() *result.File {
	return &result.File{
		Label: "nightly", Environment: result.Environment{Browser: "Firefox 153.1"},
		Results: []result.Entry{
			{Op: "Op", Case: "good", Variant: "mine:fast", Status: result.Pass},
			{Op: "Op", Case: "bad (1)", Variant: "plain", Status: result.Fail},
			{Op: "Op", Case: "big", Variant: "half", Status: result.Skip},
			{Op: "Op", Case: "good", Variant: "ort", Status: result.Skip, Peer: true},
		},
		Definitions: map[string]result.Definition{"Op/good": {Variants: []result.Eligibility{{Variant: "half", Reason: "needs shader-f16"}}}},
	}
}

func TestDemands(t *testing.T) {
	const bad = `{"case": "Op/bad (1)", "reason": "r"}`
	for _, test := range []struct {
		demands    Demands
		known      string
		failed     bool
		violations string
	}{
		{Demands{}, ``, true, ""},
		{Demands{}, `"firefox": [` + bad + `]`, false, ""},
		{Demands{}, `"Firefox 153": [` + bad + `]`, false, ""},
		{Demands{}, `"nightly": [` + bad + `]`, false, ""},
		{Demands{}, `"Firefox 15": [` + bad + `], "chrome": [` + bad + `]`, true, ""},
		{Demands{}, `"*": [{"case": "Op/*", "reason": "r"}]`, false, ""},
		{Demands{}, `"*": [{"case": "Op/bad", "reason": "r"}]`, true, ""},
		{Demands{}, `"*": [{"case": "*", "variant": "other", "reason": "r"}]`, true, ""},
		{Demands{}, `"*": [` + bad + `, {"case": "Op/good", "reason": "r"}]`, true, "unexpected pass: Op/good mine:fast is listed at known.json:1"},
		{Demands{FailOnSkip: true}, `"*": [` + bad + `]`, true, "--fail-on-skip: Op/big half was skipped: "},
		{Demands{FailOnSkip: true}, `"*": [{"case": "*", "reason": "r"}]`, true, "--fail-on-skip: Op/big half was skipped: "},
		{Demands{FailOnSkip: true}, `"*": [` + bad + `, {"case": "Op/big", "status": "skip", "reason": "r"}]`, false, ""},
		{Demands{Require: []string{"fast", "mine:fast", "Op/fast", "plain"}}, `"*": [` + bad + `]`, false, ""},
		{Demands{Require: []string{"half"}}, `"*": [` + bad + `]`, true, "--require: half ran on no case; on Op/good it needs shader-f16"},
		{Demands{Require: []string{"Other/fast"}}, `"*": [` + bad + `]`, true, "--require: Other/fast ran on no case"},
	} {
		known, problems := ReadKnown("known.json", []byte(`{"format": 1, "browsers": {`+test.known+`}}`))
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		f := run()
		test.demands.Known = known
		test.demands.Apply(f)
		if got := strings.Join(f.Violations, "\n"); Failed(f) != test.failed || got != test.violations {
			t.Errorf("%v %s: failed %v with violations %q, want %v and %q", test.demands.Require, test.known, Failed(f), got, test.failed, test.violations)
		}
	}
}

func TestBadKnownFailures(t *testing.T) {
	for text, want := range map[string]string{
		`[`:                             "known.json:1",
		`[]`:                            "object",
		`{"browsers": {}}`:              "format",
		`{"format": 2, "browsers": {}}`: "format",
		`{"format": 1, "browsers": {"firefox": {}}}`:                                          "firefox",
		`{"format": 1, "browsers": {"*": [{"case": "*", "reason": ""}]}}`:                     "say why",
		`{"format": 1, "browsers": {"*": [{"case": "*", "reason": "r", "variants": "x"}]}}`:   "variants",
		`{"format": 1, "browsers": {"*": [{"case": "*", "reason": "r", "status": "flaky"}]}}`: "flaky",
	} {
		if _, problems := ReadKnown("known.json", []byte(text)); problems.Err() == nil || !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %v, want an error about %s", text, problems, want)
		}
	}
}

func TestAReferenceIsNoSkipIfAnotherWasCheckedAgainstIt(t *testing.T) {
	ran := &plan.Plan{}
	for _, c := range []struct {
		skipped result.Entry
		beside  string
		fails   bool
	}{
		{result.Entry{Variant: "plain", Plan: ran}, "a", false},
		{result.Entry{Variant: "plain", Plan: ran}, "another case", true},
		{result.Entry{Variant: "plain"}, "a", true},
		{result.Entry{Variant: "tiled", Plan: ran}, "a", true},
	} {
		c.skipped.Case, c.skipped.Status = "a", result.Skip
		f := &result.File{Results: []result.Entry{{Case: c.beside, Variant: "fast", Status: result.Pass, Check: &result.Check{PlainElements: 9}}, c.skipped}}
		if (&Demands{FailOnSkip: true}).Apply(f); Failed(f) != c.fails {
			t.Errorf("%+v: %q", c, f.Violations)
		}
	}
}

func TestAShardDoesNotKnowThatAPatternExcusesNothing(t *testing.T) {
	for _, test := range []struct {
		id, shard string
		failed    bool
	}{{"Op/*", "1/2", false}, {"Op/*", "", true}, {"Op/good", "1/2", true}} {
		known, _ := ReadKnown("known.json", []byte(`{"format": 1, "browsers": {"*": [{"case": "`+test.id+`", "reason": "r"}]}}`))
		f := &result.File{Complete: true, Shard: test.shard, Results: []result.Entry{{Op: "Op", Case: "good", Status: result.Pass}}}
		(&Demands{Known: known}).Apply(f)
		if Failed(f) != test.failed {
			t.Errorf("%+v: the violations are %q", test, f.Violations)
		}
	}
}
