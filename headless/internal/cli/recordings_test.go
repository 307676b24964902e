package cli_test

import (
	"path/filepath"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

const recorded = "../../e2e/recordings/testdata/format-1"

func TestAReplaySaysHowToRunARecording(t *testing.T) {
	ran := filepath.Join(t.TempDir(), "ran.json")
	clitest.Run(t, 0, "test", recorded, "--adapter", "interpreter", "--json", ran)
	clitest.Contains(t, clitest.Run(t, 3, "test", "--replay", ran, "--adapter", "interpreter").Stdout, "give its folder as a PATH")
}

func TestARecordingSaysThatItIsNotDumped(t *testing.T) {
	clitest.Contains(t, clitest.Run(t, 0, "test", recorded, "--adapter", "interpreter", "--dump", t.TempDir()).Stdout, "nothing of a recording is dumped")
}

func TestAnEditOfARecordedShaderIsExportedAndProfiled(t *testing.T) {
	dir := t.TempDir()
	kernels := filepath.Join(dir, "kernels")
	clitest.Run(t, 0, "import", recorded, "--out", kernels)
	dispatch := []string{"Recording/format-1", recorded, "--dispatch", "1"}
	for variant, flags := range map[string][]string{"plain": nil, "mine": {"--kernels", kernels}} {
		args := append(flags, dispatch...)
		clitest.Contains(t, clitest.Run(t, 0, append([]string{"export", "--out", filepath.Join(dir, variant)}, args...)...).Stderr, "the variant "+variant)
		clitest.Contains(t, clitest.Run(t, 0, append([]string{"profile"}, args...)...).Stdout, "stands out in "+variant)
	}
	clitest.Contains(t, clitest.Run(t, 2, append([]string{"profile", "--variant", "other"}, dispatch...)...).Stderr, "no such variant")
	clitest.Contains(t, clitest.Run(t, 2, "profile", "Model/tiny-decode", "--dispatch", "1").Stderr, "is for a recording")
}
