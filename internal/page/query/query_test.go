package query

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/wgslbench/internal/cases/suite"
	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/op"
)

// Users keep links, so this URL must mean the same in every later version.
func TestParameters(t *testing.T) {
	const link = "adapter=software&builtin=1&cache=cold&case=A/b,c&case=A/d%26e&dtype=float16&filter=%5Em+1&limits=default" +
		"&operator=A,B&preset=smoke,model&primary=1&timeout=30s&variant=all&view=compare&without=shader-f16,subgroups"
	want := Query{
		Operators: []string{"A", "B"}, Presets: []string{"smoke", "model"}, DTypes: []string{"float16"}, Filter: "^m 1", Primary: true,
		Cases: []string{"A/b,c", "A/d&e"}, Builtin: true, Variant: "all", Cache: "cold", Limits: "default", Adapter: "software",
		Without: []string{"shader-f16", "subgroups"}, Timeout: 30 * time.Second, View: "compare",
	}
	if got, problems := Parse("?" + link + "&utm_source=x"); !reflect.DeepEqual(got, want) || problems != nil {
		t.Errorf("got %+v, %q", got, problems)
	}
	if got := want.String(); got != link {
		t.Errorf("got %s", got)
	}
	if got, problems := Parse("cache=hot&timeout=-1s&primary=0&limits=adapter&filter=%zz"); got.String() != "" || len(problems) != 3 {
		t.Errorf("got %q, %q", got, problems)
	}
}

func builtin() []*op.Call {
	lib, _ := library.Load()
	s := suite.New(lib, "")
	s.AddBuiltin()
	return s.Calls
}

func TestTheCommandTakesTheSameCases(t *testing.T) {
	calls := slices.DeleteFunc(builtin(), func(c *op.Call) bool { return c.Case.Op != "EyeLike" && c.Case.Op != "MatMulBnb4" })
	const everyOperator = "--filter '^(EyeLike|MatMulBnb4)/'" // and not the built-in models
	for link, want := range map[string]string{
		"":                                everyOperator,
		"preset=smoke,model&primary=1":    "--preset smoke,model --primary",
		"filter=square&cache=cold":        "--filter square --cache cold",
		"filter=matmul":                   "--filter '(?i)matmul'",
		"operator=eyelike,MatMulBnb4":     "--filter '^(EyeLike|MatMulBnb4)/'",
		"operator=MatMulBnb4&filter=deco": "--filter '(?i)^MatMulBnb4/.*(deco)'",
		"dtype=int8":                      "--filter '^EyeLike/eyelike-int8-4096-square-word-store-pathology$'",
		"operator=Softmax&case=EyeLike/eyelike-f32-2048-square": "--filter '^EyeLike/eyelike-f32-2048-square$'",
		"variant=it's": everyOperator + ` --variant 'it'\''s'`,
	} {
		q, _ := Parse(link)
		listed, err := q.Listed(calls)
		selected := q.Selected(calls, listed)
		if got := q.Command(slices.Concat(calls, suite.BuiltinModelNames()), selected, nil); err != nil || got != "wgslbench run "+want {
			t.Errorf("%s: got %s, %v", link, got, err)
		}
		if taken, _ := q.flags(calls, selected).Apply(calls); len(taken) == 0 || !slices.Equal(taken, selected) {
			t.Errorf("%s: the command takes %d cases, and the page %d", link, len(taken), len(selected))
		}
	}
	if _, err := (Query{Filter: "("}).Listed(calls); err == nil || strings.Contains(err.Error(), "(?i)") {
		t.Errorf("a bad filter gives %v", err)
	}
}

func TestQuick(t *testing.T) {
	calls := builtin()
	taken := map[string]int{}
	for _, call := range Quick(calls, true) {
		if taken[call.Case.Op]++; taken[call.Case.Op] > 1 || cost(call) > quickCost {
			t.Errorf("a software adapter gets %s, which is large or its operator's second", call.Case.ID())
		}
	}
	if taken["EyeLike"] == 0 || taken["MatMulBnb4"] == 0 {
		t.Errorf("a software adapter gets only %v", taken)
	}
	if quick := Quick(calls, false); len(quick) == 0 || slices.ContainsFunc(quick, func(c *op.Call) bool { return c.Case.Preset != "smoke" }) {
		t.Error("a GPU does not get the smoke preset")
	}
}
