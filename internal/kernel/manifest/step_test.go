package manifest

import (
	"strings"
	"testing"
)

func TestMistakesInStepsNameTheirField(t *testing.T) {
	for step, want := range map[string]string{
		`{"copy": "x"}`:                                 "steps[0].to: missing",
		`{"copy": "y", "to": {"tensor": "y"}}`:          "cannot copy within one buffer",
		`{"cleer": "y"}`:                                `did you mean "clear"`,
		`{"clear": "y", "name": "a\nb"}`:                "name: must be one line",
		`{"swap": ["y", "y"]}`:                          "needs two different names",
		`{"steps": []}`:                                 "repeat: missing",
		`{"repeat": 2, "swap": [], "steps": []}`:        "swap: unknown key",
		`{"repeat": 2, "counter": "size", "steps": []}`: `counter: another counter or value has the name "size"`,
		`{"repeat": 2, "counter": "i", "steps": [{"repeat": 2, "let": {"i": 1}, "steps": []}]}`: `let.i: another counter or value`,
		`{"shader": "main.wgsl", "writes": ["y"], "groups": 1, "indirect": "x"}`:                "takes its workgroups from there",
		`{"shader": "main.wgsl", "writes": ["y"], "groups": 1, "immediates": [3]}`:              "immediates[0]",
	} {
		_, problems := read(`{"op": "A", "variants": [{"name": "v", "let": {"size": 1}, "steps": [` + step + `]}]}`)
		if !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %v, want %s", step, problems, want)
		}
	}
}
