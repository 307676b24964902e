package tune

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

// format1.json stands for the files that users have stored; it must never be changed.
func stored(t *testing.T) (*File, []byte) {
	t.Helper()
	data, err := os.ReadFile("testdata/format1.json")
	if err != nil {
		t.Fatal(err)
	}
	f, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return f, data
}

func TestFormat1OpensWhole(t *testing.T) {
	f, data := stored(t)
	var written bytes.Buffer
	if err := f.Write(&written); err != nil || written.String() != string(data) {
		t.Errorf("wrote back %s, error %v", &written, err)
	}
}

func TestFind(t *testing.T) {
	f, _ := stored(t)
	newer := f.Choices[0]
	newer.Browser = "Chrome 157.0.1"
	f.Put(newer)
	newer.Variant = "plain"
	f.Put(newer)
	if len(f.Choices) != 2 {
		t.Fatalf("a choice for the same key was added and not replaced: %v", f.Choices)
	}
	for _, c := range []struct {
		adapter, browser string
		cols             int
		want             string
	}{
		{"Example GPU", "Chrome 156.0.1", 3, "wide"},
		{"Example GPU", "Chrome 158.0.1", 3, "plain"},
		{"Example GPU", "Firefox 156.0.1", 3, ""},
		{"Other GPU", "Chrome 156.0.1", 3, ""},
		{"Example GPU", "Chrome 156.0.1", 4, ""},
	} {
		choice, _ := f.Find(&result.File{Environment: result.Environment{Browser: c.browser, Info: device.Info{Adapter: c.adapter}}}, &casefile.Case{
			Op: "EyeLike", Name: "renamed", Attrs: formula.Scope{"k": formula.Num(0)},
			Inputs: []casefile.Tensor{{Name: "input", DType: tensor.Float32, Shape: tensor.Shape{2, c.cols}}},
		})
		if choice.Variant != c.want {
			t.Errorf("%+v: found %q", c, choice.Variant)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": 2, "choices": {}}`: "format 2 is unknown",
		`{"format": 1, "results": []}`: "not a tuning file",
		`{"format": 1, "choices": [`:   "not a tuning file",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func TestWarmAndColdChoicesAreKeptApart(t *testing.T) {
	c, f := &casefile.Case{Op: "Op"}, &File{}
	for _, cache := range []string{result.Warm, result.Cold, ""} {
		f.Put(Choice{Signature: c.Signature(), Cache: cache, Variant: "for " + cache})
	}
	for _, cache := range []string{result.Warm, result.Cold} {
		if choice, _ := f.Find(&result.File{Settings: result.Settings{Cache: cache}}, c); choice.Variant != "for "+cache {
			t.Errorf("a %s run gets the choice %s", cache, choice.Variant)
		}
	}
}

func TestAFileThatMatchesNoCaseSaysWhy(t *testing.T) {
	c := &casefile.Case{Op: "Op", Name: "a"}
	run := &result.File{Results: []result.Entry{{Op: "Op", Case: "a"}}, Definitions: map[string]result.Definition{"Op/a": {Case: c}}}
	model := &result.File{Results: []result.Entry{{Model: &result.Model{Calls: []result.ModelCall{{Case: c}}}}}}
	for want, choice := range map[string]Choice{
		"":                                {Signature: c.Signature()},
		"it was tuned on other in Chrome": {Signature: c.Signature(), Adapter: "other", Browser: "Chrome"},
		"none is for their shapes and attributes": {Signature: "Other"},
	} {
		for _, run := range []*result.File{run, model} {
			if got := (&File{Choices: []Choice{choice}}).Unused(run); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}
