package draft

import (
	"crypto/rand"
	"maps"
	"strings"
	"testing"

	"example.com/wgslbench/internal/page/storage"
)

// Users keep links and drafts, so these must open in every later version.
const (
	keptLink  = "kernel=eJyrVkrLL8pNLFGyMtRRykvMTVWyUspW0lFKy8xJLVayqlZK1CtPL84BiurrKxzaGpOnVKujlJxYDFLnWpnqk5mdql9cWJpYlKpUCwCYEBif"
	keptDraft = `{"format":1,"name":"k","files":{"a.wgsl":"// µ\n"},"case":"EyeLike/square","used":1798274742839}`
)

func TestFormat1(t *testing.T) {
	s := &storage.Memory{}
	_ = s.Set(prefix+"k", keptDraft) // it is not full
	_ = s.Set(prefix+"later", `{"format": 2, "name": "later", "files": {"a": "b"}}`)
	linked, err := FromFragment(keptLink)
	if err != nil {
		t.Fatal(err)
	}
	drafts := append(Load(s), linked)
	for _, d := range drafts {
		if len(drafts) != 2 || d.Name != "k" || d.Case != "EyeLike/square" || !maps.Equal(d.Files, Files{"a.wgsl": "// µ\n"}) {
			t.Errorf("got %+v, one of %d", d, len(drafts))
		}
	}
}

func TestLinks(t *testing.T) {
	noise := ""
	for len(noise) < 2*MaxFragment {
		noise += rand.Text()
	}
	for want, d := range map[string]*Draft{
		"cannot be a file's name": {Files: Files{"../outside.wgsl": ""}},
		"too large for a link":    {Files: Files{"a.wgsl": noise}},
		"damaged":                 {},
	} {
		fragment, err := d.Fragment()
		if err == nil {
			_, err = FromFragment(fragment)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fragment, _ := (&Draft{Name: "../..", Files: Files{"a": "x\r\ny"}}).Fragment()
	if d, err := FromFragment(fragment); err != nil || d.Name != "my-kernel" || d.Files["a"] != "x\ny" {
		t.Errorf("got %+v, %v", d, err)
	}
	if d, err := FromFragment("entry-3"); d != nil || err != nil {
		t.Errorf("another fragment gives %v, %v", d, err)
	}
}
