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
