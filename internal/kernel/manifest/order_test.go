package manifest

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/op"
)

func TestAPositionOutlastsSortedKeys(t *testing.T) {
	for _, c := range []struct{ inputs, order, problem string }{
		{`"b": {"position": 2}, "w": {}, "x": {"position": 0}`, "x w b", ""},
		{`"b": {}, "w": {}, "x": {}`, "b w x", `in the order b, w, x; give each its "position"`},
		{`"b": {"position": 0}, "w": {"position": 0}`, "b w", "b has this position too"},
		{`"b": {"position": 1}`, "b", "must be from 0 to 0"},
	} {
		m, problems := read(`{"define": {"inputs": {` + c.inputs + `}, "outputs": {"y": {"dtype": "float32", "shape": [1]}}, "reference": "Conv"},
			"op": "Mine", "variants": [{"name": "v", "steps": [{"clear": "y"}]}]}`)
		order := strings.Join(op.Names(m.Define.Operator().Inputs), " ")
		if order != c.order || !strings.Contains(problems.Error(), c.problem) || c.problem == "" && len(problems) > 0 {
			t.Errorf("%s: order %s, problems %v", c.inputs, order, problems)
		}
	}
}

func TestAModelsTensorsMatchByNameIfAllDo(t *testing.T) {
	for names, want := range map[string]string{"bias x": "[Bias X extra]", "bias y": "[X extra Bias]"} {
		var got []string
		for _, t := range matchNames([]casefile.Tensor{{Name: "X"}, {Name: "extra"}, {Name: "Bias"}}, strings.Fields(names)) {
			got = append(got, t.Name)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", names, got, want)
		}
	}
}
