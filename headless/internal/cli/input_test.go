package cli_test

import (
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/cli"
	"example.com/wgslbench/headless/internal/clitest"
)

// A browser that cannot be run gives status 3, so status 2 shows that none was looked for.
func TestBadInputIsRefusedBeforeAnyBrowser(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir+"/add", os.DirFS("../../../examples/add")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	for name, text := range map[string]string{
		"good.json":   `{"op": "EyeLike", "cases": [{"name": "a", "inputs": {"input": {"dtype": "f32", "shape": [2, 2]}}}]}`,
		"broken.json": "{\n\"cases\": [}",
		"escape.json": `{"op": "EyeLike", "cases": [{"name": "a", "inputs": {"\u001b[2J": {"dtype": "f32", "shape": [2]}}}]}`,
		"none.json":   `{"op": "EyeLike", "cases": []}`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for args, words := range map[string][]string{
		"broken.json missing.json escape.json": {"broken.json:2: broken JSON", "missing.json: ", "escape.json:1: ", "has no such tensor"},
		"none.json":                            {"no cases"},
		"good.json --filter nothing":           {"matches none of the 1 cases"},
		"good.json --preset smoke":             {"they have no presets"},
		"--preset smok":                        {"their presets are ", "smoke"},
		"good.json --op MatMulBnb4 --json .":   {"--filter MatMulBnb4/ selects"},
		"EyeLike/some-case":                    {"--filter EyeLike/some-case selects"},
		"--kernels add/manifest.json":          {"give the folder"},
		"good.json --filter (":                 {"bad filter"},
		"good.json --op EyeLik":                {`did you mean "EyeLike"`},
		"good.json --without subgroup":         {`did you mean "subgroups"`},
		"good.json --json missing/r.json":      {"cannot write missing/r.json"},
		"--kernels add --filter Add/":          {"no built-in case is of Add", "matches none"},
		"--random -1":                          {"--random must be from 0"},
		"--seed 1":                             {"--seed has no use"},
		"--random 5 good.json":                 {"takes no PATH"},
		"--random 5 --filter nothing":          {"matches none of the random cases"},
		"--random 5 --json .":                  {"Drew 5 cases with --seed ", "it is a folder"},
	} {
		var stdout, stderr strings.Builder
		status := cli.Main(t.Context(), append([]string{"test", "--browser", "./no-such-browser"}, strings.Fields(args)...), &stdout, &stderr)
		for _, word := range words {
			if status != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), word) || strings.Contains(stderr.String(), "\x1b") {
				t.Errorf("%s: status %d, want 2 and %q:\n%s", args, status, word, stderr.String())
			}
		}
	}
}

func TestAFileOfAnUnknownOperatorDoesNotHideTheOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"EyeLike", "Unheard"} {
		text := `{"op": "` + name + `", "cases": [{"name": "a", "inputs": {"input": {"dtype": "f32", "shape": [2, 2]}}}]}`
		if err := os.WriteFile(name+".json", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	listed := clitest.Run(t, 2, "list", ".")
	clitest.Contains(t, listed.Stdout, "EyeLike/a")
	clitest.Contains(t, listed.Stderr, `unknown operator "Unheard"`, "left out: Unheard.json")
	clitest.Contains(t, clitest.Run(t, 2, "test", ".", "--shard", "2/2").Stderr, "none of the 1 cases") // it went on, but to no browser
	if named := clitest.Run(t, 2, "list", "EyeLike.json", "Unheard.json"); named.Stdout != "" {
		t.Errorf("a file that was asked for by name was left out:\n%s", named.All())
	}
}
