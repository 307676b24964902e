package ci

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

const release = root + "/testdata/release"

// The variant matrix needs a GPU, so it is only planned, by the command's own tests.
func TestReleasedKernelFoldersPass(t *testing.T) {
	args := []string{"test", "--variant=", "--random", "0", release + "/my-op", release + "/examples"}
	for _, dir := range []string{"my-op", "examples", "copies"} {
		args = append(args, "--kernels", release+"/"+dir)
	}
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

func TestReleasedFusionsStartsAndReferencesAreReplayedAndStillPass(t *testing.T) {
	const dir = release + "/a9ba723"
	same := []string{"--kernels", dir + "/kernels", "--baseline", dir + "/result.json"}
	out := clitest.Run(t, 0, append([]string{"test", "--replay", dir + "/result.json"}, same...)...)
	clitest.Contains(t, out.Stdout, "outputs bit-identical in 4 of 4")
	clitest.Run(t, 0, append([]string{"test", dir + "/kernels", "--filter", "row|activations", "--require", "in-place,fused,simple,Elu/vec4"}, same...)...)
}

// That release's file does not say where its model is, so only a new one can be replayed.
func TestAModelIsReplayedWithItsOwnShaders(t *testing.T) {
	const dir = release + "/a9ba723"
	clitest.Contains(t, clitest.Run(t, 3, "test", "--replay", dir+"/model-result.json").Stdout, "does not say where")

	first, again := temp(t, "first.json"), temp(t, "again.json")
	clitest.Run(t, 0, "test", dir+"/model", "--variant", "plain", "--json", first)
	clitest.Run(t, 0, "test", "--replay", first, "--variant=", "--allow-outside", "--json", again)
	was, now := results(t, first).Results[0], results(t, again).Results[0]
	if now.Status != result.Pass || now.ShaderHash != was.ShaderHash || now.Model.Calls[0].Variant != "plain" {
		t.Errorf("got %s with the shaders %s, which were %s", now.Status, now.ShaderHash, was.ShaderHash)
	}
}
