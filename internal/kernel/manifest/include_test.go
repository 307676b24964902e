package manifest

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/text/jsondoc"
)

func readIncluding(names, shared string) (*Variant, jsondoc.Problems) {
	doc := jsondoc.Parse("manifest.json", fmt.Appendf(nil, `{"op": "Add", "variants": [{
		"name": "fast", "include": %s, "requires": "own", "let": {"a": 1, "size": 2},
		"steps": [{"shader": "bound.wgsl", "writes": ["c"], "groups": 1}]}]}`, names))
	return Read(doc, Folder{Dir: "dir", Files: fstest.MapFS{"shared.json": {Data: []byte(shared)}}}).Variants[0], doc.Problems
}

func TestAVariantsOwnFieldsHideIncludedOnes(t *testing.T) {
	v, problems := readIncluding(`["shared.json"]`, `{"summary": "Shared", "requires": "shared", "let": {"a": 3,
		"b": 4}, "tunables": {"size": {"default": 5}, "tile": {"default": 6}}}`)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	got := v.Summary
	for _, e := range v.Requires {
		got += " " + e.Source
	}
	for _, d := range v.Values {
		got += " " + d.Name + "=" + d.Rules[0].Value.Source
	}
	for _, tunable := range v.Tunables {
		got += " " + tunable.Name
	}
	if want := "Shared own shared a=1 size=2 tile=6 b=4 tile"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if at := v.Field("let", "b").Where(); at.File != "dir/shared.json" || at.Line != 2 {
		t.Errorf("b is at %v", at)
	}
}

func TestMistakesInAnIncludedFileNameIt(t *testing.T) {
	for _, c := range []struct{ names, shared, want string }{
		{`["missing.json"]`, `{}`, "cannot read dir/missing.json"},
		{`["../EyeLike/starter.json"]`, `{}`, "outside the manifest's folder"},
		{`["shared.json"]`, `{"let": }`, "dir/shared.json:1: broken JSON"},
		{`["shared.json"]`, `{"include": ["shared.json"]}`, "dir/shared.json:1: include: unknown key"},
		{`["shared.json"]`, `{"let": {"b": "1 +"}}`, "dir/shared.json:1: let.b"},
		{`"shared.json"`, `{}`, "expected a list"},
	} {
		if _, problems := readIncluding(c.names, c.shared); !strings.Contains(problems.Error(), c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.names, c.shared, problems.Error(), c.want)
		}
	}
}
