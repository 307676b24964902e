package tune

import (
	"testing"

	"example.com/wgslbench/internal/cases/casefile"
	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/result"
)

func TestThePageAndTheCommandShareTheirChoices(t *testing.T) {
	c := &casefile.Case{Op: "Op"}
	inPage := Choice{Adapter: "nvidia hopper", Browser: "Chrome 156", Signature: c.Signature(), Variant: "from the page"}
	inCommand := Choice{Adapter: "NVIDIA H100", Family: "nvidia hopper", Browser: "Chrome 156.0.1", Signature: c.Signature(), Variant: "from the command"}
	for _, test := range []struct {
		choices               []Choice
		adapter, architecture string
		want                  string
	}{
		{[]Choice{inPage}, "NVIDIA H100", "hopper", "from the page"},
		{[]Choice{inPage}, "NVIDIA A100", "ampere", ""},
		{[]Choice{inCommand}, "nvidia hopper", "hopper", "from the command"},
		{[]Choice{inCommand}, "NVIDIA H200", "hopper", ""},
		{[]Choice{inCommand, inPage}, "NVIDIA H100", "hopper", "from the command"},
	} {
		run := &result.File{Environment: result.Environment{
			Browser: "Chrome 157", Info: device.Info{Adapter: test.adapter, Vendor: "nvidia", Architecture: test.architecture},
		}}
		if got, _ := (&File{Choices: test.choices}).Find(run, c); got.Variant != test.want {
			t.Errorf("on %s: got %q, want %q", test.adapter, got.Variant, test.want)
		}
	}
}
