package cli_test

import (
	"cmp"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/disk"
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

// arena gives a recording of one dispatch with a large and a small output in one buffer, a struct of mixed types, and a binding that its shader lacks.
func arena(t *testing.T) string {
	t.Helper()
	word := func(x float32) string { return string(binary.LittleEndian.AppendUint32(nil, math.Float32bits(x))) }
	files := map[string][]byte{
		"shaders/arena_1.wgsl": []byte(`struct Particle { at: f32, id: u32 }
			@group(0) @binding(1) var<storage, read_write> large: f32;
			@group(0) @binding(2) var<storage, read_write> small: f32;
			@group(0) @binding(3) var<storage, read_write> particle: Particle;
			@group(0) @binding(4) var<storage, read_write> source: f32;
			@compute @workgroup_size(1) fn main() { large = 1e6 + source; small = 0.5; particle.at = 0.5; }`),
		"data/large.bin": []byte(word(1e6)), "data/half.bin": []byte(word(0.5)),
		"recording.json": []byte(`{"format": 1, "buffers": [{"name": "all", "bytes": 2048}], "outputs": [], "commands": [{
			"shader": "shaders/arena_1.wgsl", "groups": [1, 1, 1], "bindings": [
				{"binding": 0, "access": "storage", "tensor": "all", "size": 4},
				{"binding": 1, "access": "storage", "tensor": "all", "size": 4, "offset": 256},
				{"binding": 2, "access": "storage", "tensor": "all", "size": 4, "offset": 512},
				{"binding": 3, "access": "storage", "tensor": "all", "size": 8, "offset": 768},
				{"binding": 4, "access": "storage", "tensor": "all", "size": 4, "offset": 1024}], "writes": [
				{"binding": 1, "tensor": "all", "size": 4, "offset": 256, "data": "data/large.bin"},
				{"binding": 2, "tensor": "all", "size": 4, "offset": 512, "data": "data/half.bin"},
				{"binding": 3, "tensor": "all", "size": 4, "offset": 768, "data": "data/half.bin"}]}]}`),
	}
	dir := filepath.Join(t.TempDir(), "arena")
	if _, err := disk.Create(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEditsOfAShaderWhoseTensorsShareABuffer(t *testing.T) {
	step := arena(t)
	for _, c := range []struct {
		from, to      string
		alone, within int
		says          string
	}{
		{"1e6 + source", "source + 1e6", 0, 0, "mine runs 1 of the 1"},
		{"small = 0.5", "small = 0.6", 1, 1, "small[0]"},
		{"read_write> source", "read> source", 0, 1, "keep the page's read and read_write"},
	} {
		kernels := t.TempDir()
		clitest.Contains(t, clitest.Run(t, 0, "import", step, "--out", kernels).Stderr, "floats beside other types in particle")
		mine := filepath.Join(kernels, "arena_1", "mine.wgsl")
		code, err := os.ReadFile(mine)
		if err = cmp.Or(err, os.WriteFile(mine, []byte(strings.Replace(string(code), c.from, c.to, 1)), 0o666)); err != nil {
			t.Fatal(err)
		}
		clitest.Run(t, c.alone, "test", kernels, "--kernels", kernels, "--adapter", "interpreter")
		out := clitest.Run(t, c.within, "test", step, "--kernels", kernels, "--adapter", "interpreter").Stdout
		clitest.Contains(t, strings.Join(strings.Fields(out), " "), c.says)
	}
}
