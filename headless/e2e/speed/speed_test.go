package speed

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/run/tune"
)

const oracle = "../../../testdata/oracle"

func parse[T any](t *testing.T, path string, parser func([]byte) (T, error)) T {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := parser(data)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// The first run fetches the peer from npm.
func TestPeer(t *testing.T) {
	want := map[string]result.Status{
		"conv-state-k4":         result.Pass, // leaves out an input in the middle
		"gather-worked-example": result.Pass, // needs its indices widened
		"mrope-scale":           result.Pass, // has a float and a list among its attributes
		"bnb4-worked-example":   result.Pass,
		"gqa-decode-with-room":  result.Pass, // updates its cache in place, and reads a length on the CPU
		"eye-1x1":               result.Skip,
		"conv-f16-decode-k3":    result.Skip, // the peer needs shader-f16
	}
	var names []string
	for name := range want {
		names = append(names, name)
	}
	path := filepath.Join(t.TempDir(), "result.json")
	out := clitest.Run(t, 0, "run", oracle, "--adapter", "software", "--without", "shader-f16", "--peer", "ort",
		"--filter", "/("+strings.Join(names, "|")+")$", "--json", path).All()

	f := parse(t, path, result.Parse)
	ratios := f.PeerRatios()
	for _, r := range ratios {
		if r.Peer.Status != want[r.Peer.Case] || (r.Ratio > 0) != (r.Peer.Status == result.Pass) {
			t.Errorf("%s: the peer's verdict is %s (%s), with ratio %g", r.Peer.Case, r.Peer.Status, r.Peer.Reason, r.Ratio)
		}
	}
	if len(ratios) != len(want) || f.Count() != (result.Counts{Pass: len(want)}) {
		t.Errorf("%d ratios and verdicts %+v, for %d cases", len(ratios), f.Count(), len(want))
	}
	if !strings.Contains(out, "over 5 cases; 2 left out") || !strings.Contains(out, "on the CPU") {
		t.Errorf("the report does not say what was left out:\n%s", out)
	}
}

func TestTuneThenRun(t *testing.T) {
	dir := t.TempDir()
	tuning, path := filepath.Join(dir, "tuning.json"), filepath.Join(dir, "result.json")
	common := []string{oracle, "--adapter", "software", "--tuning", tuning}
	clitest.Run(t, 0, append([]string{"tune", "--filter", "eye-wide", "--budget", "1ms"}, common...)...)
	clitest.Run(t, 0, append([]string{"tune", "--filter", "eye-tall", "--budget", "1ms"}, common...)...)
	f := parse(t, tuning, tune.Parse)
	if len(f.Choices) != 2 {
		t.Fatalf("two runs left %d choices", len(f.Choices))
	}

	// What wins here is noise, so set choices that no default would be.
	f.Choices[0].Variant, f.Choices[0].Tunables = "plain", map[string]int{"workgroupSize": 16}
	f.Choices[1].Variant = "removed"
	var edited bytes.Buffer
	if err := f.Write(&edited); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(tuning, edited.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	clitest.Run(t, 0, append([]string{"run", "--filter", "eye-(wide|tall|k2)$", "--json", path}, common...)...)
	entries := parse(t, path, result.Parse).Results
	if e := entries[0]; e.Variant != "plain" || e.Plan.Tunables["workgroupSize"] != 16 {
		t.Errorf("the tuned case ran %s with %v", e.Variant, e.Plan.Tunables)
	}
	for i, warning := range []string{"no longer exists", "has no choice"} {
		if e := entries[i+1]; e.Variant == "plain" || !strings.Contains(strings.Join(e.Warnings, " "), warning) {
			t.Errorf("%s ran %s with warnings %q", e.Case, e.Variant, e.Warnings)
		}
	}
}

func TestBadInput(t *testing.T) {
	dir := t.TempDir()
	other := filepath.Join(dir, "other.json")
	const precious = `{"format": 1, "results": []}`
	if err := os.WriteFile(other, []byte(precious), 0o644); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"not a tuning file":             {"tune", "--tuning", other},
		"cannot write":                  {"tune", "--tuning", filepath.Join(dir, "absent", "t.json")},
		"--budget":                      {"tune", "--budget", "0s"},
		"absent.json":                   {"run", "--tuning", filepath.Join(dir, "absent.json")},
		"does not hold onnxruntime-web": {"run", "--peer-dir", dir},
		"must be one of ort":            {"run", "--peer", "torch"},
	} {
		if out := clitest.Run(t, 2, args...).Stderr; !strings.Contains(out, want) {
			t.Errorf("%v: %q does not say %q", args, out, want)
		}
	}
	if data, err := os.ReadFile(other); err != nil || string(data) != precious {
		t.Errorf("tune changed a file that was not its own: %s, %v", data, err)
	}
}
