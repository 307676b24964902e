package ci

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
)

const release = root + "/testdata/release"

// The variant matrix needs a GPU, so it is only planned, by the command's own tests.
func TestReleasedKernelFoldersPass(t *testing.T) {
	args := []string{"test", "--variant=", "--kernels", release, release + "/my-op", release + "/examples"}
	for _, dir := range []string{"CausalConvWithState-plain", "EyeLike-wide", "GatherBlockQuantized-wide", "MRotaryEmbedding-wide", "MatMulBnb4-plain"} {
		args = append(args, release+"/copies/"+dir)
	}
	for _, dir := range must(filepath.Glob(release + "/copies/*")) {
		if op, variant, _ := strings.Cut(filepath.Base(dir), "-"); variant != "matrix" {
			args = append(args, "--require", op+"/my-"+variant)
		}
	}
	clitest.Run(t, 0, append(args, "--require", "MyOp/fast,Add/vec4,Where/vec4,Q4MatVec/repacked")...)
}

func TestAReleasedResultIsReplayed(t *testing.T) {
	file := release + "/result.json"
	out := clitest.Run(t, 0, "test", "--replay", file, "--baseline", file, "--kernels", release+"/my-op", "--kernels", release+"/examples/add")
	clitest.Contains(t, out.Stdout, "outputs bit-identical in 6 of 6")
}
