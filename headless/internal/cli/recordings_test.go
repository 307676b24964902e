package cli_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/headless/internal/native"
	"example.com/wgslbench/headless/internal/record"
	"example.com/wgslbench/internal/engine/interpreter"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/recording"
	"example.com/wgslbench/internal/run/runner"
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
	clitest.Contains(t, clitest.Run(t, 0, append([]string{"profile"}, dispatch...)...).Stdout, " shader_1/recorded.wgsl")
	clitest.Contains(t, clitest.Run(t, 2, append([]string{"profile", "--variant", "other"}, dispatch...)...).Stderr, "no such variant")
	clitest.Contains(t, clitest.Run(t, 2, "profile", "Model/tiny-decode", "--dispatch", "1").Stderr, "is for a recording")
}

// arena gives a recording of dispatches on parts of one buffer: a binding that its shader lacks, a large and a small output,
// a struct of mixed types, and outputs with gaps. As in a step that repeats, the buffer holds some results already.
func arena(t *testing.T) string {
	t.Helper()
	const code = `struct Particle { at: f32, id: u32 }
		@group(0) @binding(1) var<storage, read_write> large: f32;
		@group(0) @binding(2) var<storage, read_write> small: f32;
		@group(0) @binding(3) var<storage, read_write> particle: Particle;
		@group(0) @binding(4) var<storage, read_write> source: f32;
		@group(0) @binding(5) var<storage, read_write> points: array<vec3f>;
		@compute @workgroup_size(1) fn main() {
			large = 1e6 + source; small = 0.5; particle.at = 0.5; points[0] = vec3(1.0); points[1] = vec3(1.0);
		}`
	const halves = `enable f16;
		@group(0) @binding(0) var<storage, read_write> odd: array<f16>;
		@compute @workgroup_size(3) fn main(@builtin(local_invocation_index) i: u32) { odd[i] = 2.0; }`
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder, err := record.NewFolder(filepath.Join(t.TempDir(), "arena"))
	check(err)
	r := &recording.Recording{Format: 1, Buffers: []recording.Buffer{{Name: "all", Bytes: 2048}}}
	ones, _ := binary.Append(nil, binary.LittleEndian, slices.Repeat([]float32{1}, 512)) // it takes any slice of numbers
	r.Buffers[0].Data, err = folder.Store(bytes.NewReader(ones))
	check(err)
	dispatch := func(file, code string, bindings int) {
		c := program.Command{Shader: file, Code: code, Groups: [3]int{1, 1, 1}}
		for i := range bindings {
			c.Bindings = append(c.Bindings, program.Binding{Index: i, Access: program.ReadWrite, Tensor: "all", Offset: 256 * i, Size: 32})
		}
		r.Commands = append(r.Commands, recording.Command{Command: c})
		check(folder.WriteFile(file, []byte(code)))
	}
	dispatch("shaders/arena_1.wgsl", code, 6)
	dispatch("shaders/halves_2.wgsl", halves, 1)
	session, err := runner.Open(t.Context(), native.New(interpreter.Info()), nil, runner.Options{DataURL: native.DataURL, Timeout: time.Minute})
	check(err)
	check(folder.AddWrites(t.Context(), session, r))
	check(folder.Finish(r))
	return folder.Dir
}

func TestEditsOfShadersWhoseTensorsShareABuffer(t *testing.T) {
	step := arena(t)
	for _, c := range []struct {
		shader, from, to string
		alone, within    int
		says             string
	}{
		{"arena_1", "1e6 + source", "source + 1e6", 0, 0, "mine runs 2 of the 2"},
		{"arena_1", "small = 0.5", "small = 0.6", 1, 1, "small[0]"},
		{"arena_1", "points[1] =", "_ =", 1, 1, "points[4]"},
		{"arena_1", "read_write> source", "read> source", 0, 1, "keep the page's read and read_write"},
		{"halves_2", "2.0", "3.0", 1, 1, "odd[0]"},
	} {
		kernels := t.TempDir()
		clitest.Contains(t, clitest.Run(t, 0, "import", step, "--out", kernels).Stderr, "floats beside other types in particle")
		mine := filepath.Join(kernels, c.shader, "mine.wgsl")
		code, err := os.ReadFile(mine)
		if err = cmp.Or(err, os.WriteFile(mine, []byte(strings.Replace(string(code), c.from, c.to, 1)), 0o666)); err != nil {
			t.Fatal(err)
		}
		clitest.Run(t, c.alone, "test", kernels, "--kernels", kernels, "--adapter", "interpreter")
		out := clitest.Run(t, c.within, "test", step, "--kernels", kernels, "--adapter", "interpreter").Stdout
		clitest.Contains(t, strings.Join(strings.Fields(out), " "), c.says)
	}
}
