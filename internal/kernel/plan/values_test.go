package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
)

const oneStep = `"steps": [{"shader": "main.wgsl", "writes": ["y"], "groups": 1}]`

func TestEachNameTakesItsFirstRowThatHolds(t *testing.T) {
	r := request(t, `"tunables": {"tile": {"default": "n"}, "quads": {"default": 1}, "late": {}},
		"let": {"wide": "columns > 20"},
		"defaults": [
			{"when": "wide and tile < 9", "quads": "columns / 16"},
			{"when": "tile <= 2", "columns": 16, "late": 1},
			{"when": "tile <= 8", "columns": 32},
			{"columns": 64, "late": 0}
		], `+oneStep, "")
	for given, want := range map[int]string{0: "late=0 quads=1 tile=10", 2: "late=1 quads=1 tile=2", 8: "late=0 quads=2 tile=8"} {
		r.Tunables = nil
		if given > 0 {
			r.Tunables = map[string]int{"tile": given}
		}
		if got := plan.TunableText(build(t, r).Tunables); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	r.Tunables = map[string]int{"tile": 8, "quads": 7}
	if got := build(t, r).Tunables["quads"]; got != 7 {
		t.Errorf("a row overrode the given 7 with %d", got)
	}
}

func TestValuesThatCannotBeComputedAreRefusedAtTheirPlace(t *testing.T) {
	chain := func(first, next string, length int) string {
		text := `"let": {"v0": "` + first + `"`
		for i := length; i > 0; i-- {
			text += fmt.Sprintf(`, "v%d": "%s"`, i, strings.ReplaceAll(next, "V", fmt.Sprint("v", i-1)))
		}
		return text + "}"
	}
	for _, c := range []struct{ fields, want string }{
		{`"let": {"a": "b", "b": "1 / 0"}`, "let.b: division by zero"},
		{`"let": {"a": 1}, "defaults": [{"when": "b", "a": 2}]`, `defaults[0].when: unknown name "b"`},
		{`"tunables": {"a": {}}, "defaults": [{"a": 0.5}]`, "defaults[0].a: 0.5 is not a whole number"},
		{`"let": {"a": 1}, "defaults": [{"when": "a > 0", "a": 2}]`, "in a circle"},
		{chain("[1]", "[V, V]", 40), "the limit of 65536 items"},
		{chain("'"+strings.Repeat("x", 4000)+"'", "[V, V, V, V]", 3), "the limit of 65536 items"},
		{chain("[1]", "[V, V]", 14) + `, "prefer": "` + strings.Repeat("v14 == v14 and ", 200) + `1"`, "the limit of 4000000 steps"},
		{chain("1", "V + 1 + 1 + 1", 1000), "nest deeper than the limit"},
	} {
		if _, err := plan.Build(request(t, c.fields+", "+oneStep, "")); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %.200v, want %s", c.fields, err, c.want)
		}
	}
}
