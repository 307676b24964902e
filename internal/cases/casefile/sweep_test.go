package casefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/wgslbench/internal/text/jsondoc"
)

func readCase(members string) ([]Draft, error) {
	doc := jsondoc.Parse("cases.json", []byte(`{"cases": [{"name": "c", `+members+`}]}`))
	drafts := Read(doc, nil)
	return drafts, doc.Problems.Err()
}

func TestASweepMakesAFamily(t *testing.T) {
	drafts, err := readCase(`"sweep": {"M": [1, 3], "T": ["f16", "int32"], "S": [[2, 5]]}, "args": {"M": 9, "K": 4},
		"attrs": {"rows": "args.M * 2", "mode": "silu", "axes": [0, "args.K"]},
		"inputs": {"x": {"dtype": "args.T", "shape": ["args.M", 7], "max": "args.M - 1"}, "w": {"dtype": "f32", "shape": "args.S"}}`)
	var got []string
	for _, d := range drafts {
		c := d.Case
		x := c.Inputs[0]
		got = append(got, fmt.Sprint(c.Name, " ", c.Attrs["rows"], c.Attrs["mode"], c.Attrs["axes"], x.DType, x.Shape, *x.Hint.Max, c.Inputs[1].Shape))
	}
	if want := []string{
		`c-M=1-T=f16-S=2x5 2 "silu" [0, 4] float16 [1, 7] 0 [2, 5]`, `c-M=1-T=int32-S=2x5 2 "silu" [0, 4] int32 [1, 7] 0 [2, 5]`,
		`c-M=3-T=f16-S=2x5 6 "silu" [0, 4] float16 [3, 7] 2 [2, 5]`, `c-M=3-T=int32-S=2x5 6 "silu" [0, 4] int32 [3, 7] 2 [2, 5]`,
	}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nerror %v", strings.Join(got, "\n"), err)
	}
}

func TestSweepMistakesAreToldOnce(t *testing.T) {
	many := "[" + strings.Repeat("1,", 30) + "1]"
	for _, row := range [][3]string{
		{`"M": []`, `"f32", "shape": []`, "sweep.M: must be a list"},
		{`"M": 4`, `"f32", "shape": []`, "sweep.M: must be a list"},
		{`"M": [1, 2]`, `"f32", "shape": ["args.N"]`, `case "c-M=1": inputs.x.shape[0]`},
		{`"M": [2, 3, 5]`, `"f32", "shape": ["args.M / 2"]`, `case "c-M=3": inputs.x.shape`},
		{`"T": ["flaot32", "x"]`, `"args.T", "shape": []`, `unknown type "flaot32"`},
		{`"A": ` + many + `, "B": ` + many + `, "C": ` + many, `"f32", "shape": []`, "limit of 10000 cases"},
	} {
		_, err := readCase(`"sweep": {` + row[0] + `}, "inputs": {"x": {"dtype": ` + row[1] + `}}`)
		if err == nil || !strings.Contains(err.Error(), row[2]) || strings.Count(err.Error(), "cases.json") != 1 {
			t.Errorf("%s: got %v, want only %s", row[0], err, row[2])
		}
	}
}
