package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

// The copy runs beside the built-in int8, whose bound it must not share unless it declares so.
func TestOnlyAVariantThatDeclaresInt8GetsItsBound(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	clitest.Run(t, 0, "new", dir, "--from", "MatMulNBits/int8")
	args := []string{"test", dir, "--kernels", dir, "--filter", "odd-sizes", "--sanitize", "off", "--adapter", "interpreter", "--random", "0"}
	clitest.Contains(t, clitest.Run(t, 0, args...).Stdout, "A is rounded to int8", "0 failed")

	path := filepath.Join(dir, "manifest.json")
	manifest, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(manifest), `"int8": true`, `"int8": false`, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	clitest.Contains(t, clitest.Run(t, 1, args...).Stdout, "1 failed")
}
