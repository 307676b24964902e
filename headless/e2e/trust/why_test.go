package trust

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

func TestAFailingRandomCaseIsShrunkReproducedAndDumped(t *testing.T) {
	test := []string{"test", "--adapter", "software", "--kernels", faults + "tame-gelu", "--sanitize", "off"}
	printed := clitest.Run(t, 1, append(test, "--op", "Gelu", "--random", "2", "--seed", "1")...).Stdout
	command := regexp.MustCompile("`wgslbench (test (\\S+) .*--kernels .*--sanitize off.*)`").FindStringSubmatch(printed)
	shape := regexp.MustCompile(`"shape":(\[1,[1-4]\])`).FindStringSubmatch(printed)
	if command == nil || shape == nil {
		t.Fatalf("no command with --kernels and --sanitize, or no case of a few elements, in:\n%s", printed)
	}
	defer func() { _ = os.Remove(command[2]) }()
	dir := t.TempDir()
	clitest.Run(t, 1, append(strings.Fields(command[1]), "--dump", dir)...)

	// On the dumped input, plain must give the dumped expected values, and not the dumped results.
	described := func(file string) string {
		return fmt.Sprintf(`{"dtype": "float32", "shape": %s, "data": {"kind": "npy", "path": "Gelu/random-1-1/unclamped/%s.npy"}}`, shape[1], file)
	}
	expecting := func(file string) string {
		return fmt.Sprintf(`{"name": %q, "inputs": {"x": %s}, "outputs": {"y": %s}}`, file, described("x"), described(file))
	}
	cases := filepath.Join(dir, "cases.json")
	if err := os.WriteFile(cases, fmt.Appendf(nil, `{"op": "Gelu", "cases": [%s, %s]}`, expecting("y"), expecting("y.expected")), 0o644); err != nil {
		t.Fatal(err)
	}
	clitest.Contains(t, clitest.Run(t, 1, append(test, "--variant", "plain", cases)...).Stdout, "FAIL  y ", "pass  y.expected ")
}
