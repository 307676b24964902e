package jsondoc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMendingLeavesTextAlone(t *testing.T) {
	const text = "NaN, # | // /* \u00a0 -Infinity \\\" ``` [[["
	d := Parse("f", []byte(`{"a": "`+text+`", "b": [NaN, -Infinity, Infinity]} # NaN "`))
	if got := d.Root().Get("a").Text(); got != strings.Replace(text, `\"`, `"`, 1) || len(d.Problems) > 0 {
		t.Errorf("got %q, %v", got, d.Problems)
	}
	if got := fmt.Sprint(d.Root().Get("b").Texts()); got != "[NaN -Infinity Infinity]" {
		t.Errorf("got %s", got)
	}
}

func TestWarningsDoNotCrowdOutFaults(t *testing.T) {
	d := Parse("f", []byte("[]"))
	for i := range 2000 {
		d.Root().Warnf("warning %d", i)
	}
	for i := range 2000 {
		d.Root().Errorf("fault %d", i/2)
	}
	text := d.Problems.Error()
	if len(d.Problems) > 600 || strings.Count(text, "fault 499\n") != 1 || !strings.HasSuffix(text, "further problems are not shown") {
		t.Errorf("%d problems, the last %s", len(d.Problems), d.Problems[len(d.Problems)-1])
	}
}

// FuzzParse wants no crash, and wants leniency never to change what strict JSON means.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		``, `["NaN", "# a", "// b"]`, `{"a": [1, 2.5e3, "x\u00e9#"], "b": {"c": true}}`, "\ufeff{/* a */\"a\": [NaN,],} // b", "```json\n| {} |\n```", "{\x00}\x00", "\xff\xfe[\x00]", `["\`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d := Parse("f", data)
		if d.Root().Present() && d.Faults() > 0 {
			t.Fatalf("a value despite %v", d.Problems)
		}
		parsed := d.Faults() == 0
		d.Root().Value()
		var want []string
		if json.Unmarshal(data, &want) != nil || !utf8.Valid(data) {
			return
		}
		if got := d.Root().Texts(); !parsed || fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("got %q, %v; want %q", got, d.Problems, want)
		}
	})
}
