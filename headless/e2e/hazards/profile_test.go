package hazards

import (
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

// A transpose of 128 by 128 floats reads and writes 64.0 KiB, in 512 accesses of 32 threads each.
func TestProfileOfTextbookTransposes(t *testing.T) {
	profile := func(variant string, flags ...string) string {
		args := append([]string{"profile", "Flip/square", "testdata/transpose", "--kernels", "testdata/transpose", "--variant", variant}, flags...)
		return strings.Join(strings.Fields(clitest.Run(t, 0, args...).Stdout), " ")
	}
	clitest.Contains(t, profile("plain"),
		"4 64.0 KiB 64.0 KiB - - - 32,768 - - let value", "5 64.0 KiB 512 KiB - - - 32,768 - - store_y",
		"storage bytes moved 576 KiB 128 KiB 128 KiB", "padded (default)", "line 5 of plain.wgsl moves 8 times the bytes that it uses")
	clitest.Contains(t, profile("tiled"),
		"8 64.0 KiB 64.0 KiB 512 15,872", "barriers 16 16", "line 8 of tiled.wgsl has bank conflicts, which make its workgroup memory accesses take 32 times as long",
		"16 workgroups for 132 units")
	clitest.Contains(t, profile("padded", "--units", "16"), "bank conflicts - -", "nothing that these counts can show")

	clitest.Contains(t, clitest.Run(t, 2, "profile", "Flip/sqare", "testdata/transpose", "--kernels", "testdata/transpose").Stderr, "Flip/square")
}

// None of the 66 turns is a tenth of the work.
func TestTheTurnsOfARepeatStandOutTogether(t *testing.T) {
	const sort = "../../../examples/sort"
	out := clitest.Run(t, 0, "profile", "Sort/odd-length", sort, "--kernels", sort, "--variant", "bitonic").Stdout
	if strings.Count(out, "  bitonic.wgsl has 4 workgroups for 132 units") != 1 {
		t.Error(out)
	}
}
