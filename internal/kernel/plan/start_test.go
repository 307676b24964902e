package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/internal/kernel/plan"
)

// describe gives what a plan has, or else why there is none.
func describe(r plan.Request, part func(*plan.Plan) string) string {
	p, err := plan.Build(r)
	if err != nil {
		return err.Error()
	}
	return part(p)
}

func TestStart(t *testing.T) {
	const scratch = `"scratch": {"few": {"dtype": "int8", "count": 3}, "many": {"dtype": "int64", "count": 9}}, `
	for start, want := range map[string]string{
		`"y": "x"`:                            "[{y x []}]",
		`"y": 1`:                              "[{y  [3c003c00 3c003c00]}]",
		`"few": "n - 12", "many": -2`:         "[{few  [fefefefe fefefefe]} {many  [fffffffe ffffffff]}]",
		`"many": "x"`:                         "[{many x []}]",
		`"y": "bias"`:                         "[]",
		`"y": {"from": "x", "when": "n > 9"}`: "[{y x []}]",
		`"y": {"from": "x", "when": "n < 9"}`: "[]",
		`"few": "x"`:                          "few:int8[3] cannot start as a copy of x:float16[2, 5]",
		`"few": 0.5`:                          "0.5 is not a value of type int8",
		`"y": "z"`:                            `"z" is neither an input nor a number`,
	} {
		got := describe(request(t, scratch+`"start": {`+start+`}, `+template("[1]"), ""), func(p *plan.Plan) string {
			var items []string
			for _, s := range p.Start {
				items = append(items, fmt.Sprintf("{%s %s %x}", s.Tensor, s.From, s.Fill))
			}
			return fmt.Sprint(items)
		})
		if got != want && (want[0] == '[' || !strings.Contains(got, want)) {
			t.Errorf("%s: got %s, want %s", start, got, want)
		}
	}
}

func TestAStartChangesTheHash(t *testing.T) {
	if build(t, request(t, template("[1]"), "")).Hash() == build(t, request(t, `"start": {"y": 0}, `+template("[1]"), "")).Hash() {
		t.Error("the hashes are equal")
	}
}

func TestPartOfATensor(t *testing.T) {
	const shader = "@group(0) @binding(0) var<storage, read_write> part: array<u32>; @compute @workgroup_size(1) fn main() { part[0] = 1; }"
	for fields, want := range map[string]string{
		`"offset": "2 * 128"`:        "from 256, size 0",
		`"offset": 512, "size": 288`: "from 512, size 288",
		`"offset": 100`:              "100 must be a multiple of 256 bytes",
		`"offset": 1024`:             "below the 800 of room",
		`"offset": 512, "size": 292`: "to the 288 that are left",
		`"size": 0`:                  "from 4 to",
	} {
		variant := `"scratch": {"room": {"dtype": "uint32", "count": 200}},
			"steps": [{"shader": "main.wgsl", "bindings": [{"binding": 0, "tensor": "room", ` + fields + `}], "groups": [1]}]`
		got := describe(request(t, variant, shader), func(p *plan.Plan) string {
			return fmt.Sprintf("from %d, size %d", p.Steps[0].Bindings[0].Offset, p.Steps[0].Bindings[0].Size)
		})
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", fields, got, want)
		}
	}
}
