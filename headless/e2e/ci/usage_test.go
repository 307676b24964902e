package ci

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
	"example.com/wgslbench/internal/tensor/gen"
)

func TestBadInputIsRefusedBeforeAnyBrowserStarts(t *testing.T) {
	file := func(text string) string { return write(t, temp(t, "file.json"), text) }
	out := temp(t, "out")
	editedShader := edited(t, frozen, func(f *result.File) { f.Results[0].Plan.Steps[0].Code += " " })
	readsElsewhere := edited(t, frozen, func(f *result.File) {
		f.Definitions[f.Results[0].ID()].Case.Inputs[0].Data = &gen.Spec{Kind: gen.File, Path: file("private")}
	})
	for want, line := range map[string]string{
		"at least two":                      "compare " + base,
		"not a result file":                 "compare " + base + " " + cases,
		"is truncated":                      "compare " + base + " " + file(`{"format": 1, "results": [`),
		"format 99 is unknown":              "report " + file(`{"format": 99}`),
		"absent.json":                       "merge absent.json",
		"has no .json files":                "merge " + t.TempDir(),
		"could mean 0.05% or 5%":            "compare --threshold 0.05 " + base + " " + next,
		"must be a percentage":              "run --threshold NaN",
		"is a result file":                  "report " + base + " --markdown " + file(read(base)),
		"is a case file":                    "run --json " + file(read(cases)),
		"is a case file, and would be lost": "run --json " + file(`{"cases": [{"name": "x" "inputs": {}}]}`),
		"is a manifest":                     "run --json " + file(read("testdata/kernels/manifest.json")),
		"is a shader":                       "report " + base + " --html " + write(t, temp(t, "mine.wgsl"), "// my work"),
		"is a data file":                    "run --junit " + write(t, temp(t, "x.npy"), "\x93NUMPY"),
		"is a tuning file":                  "run --json " + file(`{"format": 1, "choices": []}`),
		"is a file of known failures":       "run --browser-log " + file(`{"format": 1, "browsers": {}}`),
		"takes a shell":                     "completion csh",
		"both write":                        "run --json " + out + " --junit " + out,
		"cannot write":                      "run --html testdata/no/such/folder.html",
		"is not I/N":                        "run --shard 3/2",
		"none of the 3 cases":               "run --shard 4/4 " + cases,
		`"firefox"`:                         "run --browser firefx",
		"lacks its name":                    "run --browser chrome,",
		"3 names for 2 browsers":            "run --browser chrome,firefox --label a,b,c",
		"--pref is for Firefox":             "run --pref a=1",
		"is not NAME=VALUE":                 "run --pref a",
		"need --webdriver":                  "run --site http://127.0.0.1/",
		"http or https URL":                 "run --webdriver 127.0.0.1:4444",
		"--require: unknown variant":        "test --require plian",
		"reason":                            "test --known-failures " + file(`{"format": 1, "browsers": {"firefox": [{"case": "*"}]}}`),
		"none of the selected cases":        "run --baseline " + minimal,
		"and no PATH":                       "run --replay " + frozen + " " + cases,
		"lacks the case's entry":            "run --replay " + minimal,
		"do not match their hash":           "run --replay " + editedShader,
		"--allow-outside permits":           "run --replay " + readsElsewhere,
		"none of the variant asked":         "run --replay " + frozen + " --variant other",
		"this command takes one":            "tune --browser chrome,firefox " + cases,
	} {
		t.Run(want, func(t *testing.T) {
			args := strings.Fields(line)
			if (args[0] == "run" || args[0] == "test") && !strings.Contains(line, "--browser ") {
				args = append(args, noBrowser)
			}
			clitest.Contains(t, clitest.Run(t, 2, args...).Stderr, want)
		})
	}
}

func TestOlderResultsSurviveARunThatNeverBegan(t *testing.T) {
	path := write(t, temp(t, "result.json"), read(base))
	clitest.Run(t, 3, "test", cases, noBrowser, "--json", path)
	if read(path) != read(base) {
		t.Error("a run with no browser changed the older file")
	}

	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for range 2 {
		clitest.RunContext(interrupted, t, 130, "test", cases, noBrowser, "--json", path)
		if f := results(t, path); f.Complete || len(f.Results) > 0 {
			t.Errorf("the older results pass for the interrupted run's: %s", statuses(f))
		}
		if read(path+".bak") != read(base) {
			t.Error("the older results are lost")
		}
	}
}

func TestMergeHoldsShardsToTheDemands(t *testing.T) {
	shard := func(name string, keep int) string {
		return edited(t, base, func(f *result.File) { f.Shard, f.Results = name, f.Results[keep:keep+1] })
	}
	first, second, merged := shard("1/2", 0), shard("2/2", 4), temp(t, "merged.json")
	clitest.Run(t, 0, "merge", second, first, "--json", merged, "--require", "wide,GatherBlockQuantized/plain")
	if f := results(t, merged); statuses(f) != "steady wide pass, retuned plain pass" || !f.Complete || f.Shard != "" {
		t.Errorf("got %s; complete %v, shard %q", statuses(f), f.Complete, f.Shard)
	}
	clitest.Contains(t, clitest.Run(t, 1, "merge", first, second, "--require", "EyeLike/plain").Stderr, "EyeLike/plain ran on no case")
	alone := clitest.Run(t, 1, "merge", first)
	clitest.Contains(t, alone.Stdout+alone.Stderr, `"complete": false`, "the first being 2/2")
}

func TestRawDataIsNotOverwritten(t *testing.T) {
	data := write(t, temp(t, "weights.bin"), "abcd")
	raw := write(t, filepath.Join(filepath.Dir(data), "raw.json"), `{"op": "EyeLike", "cases": [{"name": "a",
		"inputs": {"input": {"dtype": "uint8", "shape": [2, 2], "data": {"kind": "raw", "path": "weights.bin"}}}}]}`)
	for _, flag := range []string{"--json", "--html", "--browser-log"} {
		clitest.Contains(t, clitest.Run(t, 2, "test", raw, noBrowser, flag, data).Stderr, "is an input of this run")
	}
}
