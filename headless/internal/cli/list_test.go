package cli_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/cli"
)

func TestListFindsAWrongBinding(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../examples/cache-append")); err != nil {
		t.Fatal(err)
	}
	list := func() (int, string) {
		var output strings.Builder
		status := cli.Main(t.Context(), []string{"list", "--kernels", dir, dir}, &output, &output)
		return status, output.String()
	}
	if status, output := list(); status != 0 || !strings.Contains(output, "CacheAppend/append-n=16\n") {
		t.Fatalf("status %d:\n%s", status, output)
	}
	manifest, _ := os.ReadFile(dir + "/manifest.json")
	if err := os.WriteFile(dir+"/manifest.json", bytes.Replace(manifest, []byte(`"binding": 2`), []byte(`"binding": 3`), 1), 0o644); err != nil {
		t.Fatal(err)
	}
	if status, output := list(); status != 2 || strings.Count(output, "nothing is given for cache, at @group(0) @binding(2)") != 1 {
		t.Errorf("status %d:\n%s", status, output)
	}
}
