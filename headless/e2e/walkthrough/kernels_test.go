package walkthrough

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"example.com/wgslbench/headless/internal/clitest"
	"example.com/wgslbench/internal/result"
)

func TestVariantsOfABuiltinOperator(t *testing.T) {
	inEmptyFolder(t, testdata+"/eye")
	wgslbench(t, 1, "test --random 0 --kernels eye eye --json eye.json")
	f := results(t, "eye.json")
	expect(t, f, "EyeLike/small", "as-it-is", result.Pass)
	expect(t, f, "EyeLike/small", "last-is-wrong", result.Fail, "output[4, 6]")
	expect(t, f, "EyeLike/small", "overruns", result.Fail, "past the end") // and spoils no other's verdict
	expect(t, f, "EyeLike/small", "misspelt", result.Error, "eye/part.wgsl:2:", "nowhere")
	expect(t, f, "EyeLike/large", "one-is-wrong", result.Fail, "output[129, 248]")
}

func TestManifestMistakesStopTheRun(t *testing.T) {
	inEmptyFolder(t)
	wgslbench(t, 0, "new my-op")
	edit(t, "my-op/manifest.json", `"x:vec4"`, `"xs:vec4"`)
	out := wgslbench(t, 2, "run --kernels my-op my-op")
	clitest.Contains(t, out, "my-op/manifest.json:22", `variant "fast"`, "steps[0].reads[0]", `unknown tensor "xs"`)
}

func floats(t *testing.T, n int, value func(i int) float32) string {
	values := make([]float32, n)
	for i := range values {
		values[i] = value(i)
	}
	data, err := binary.Append(nil, binary.LittleEndian, values)
	must(t, err)
	return string(data)
}

// writeRealData writes a case of Add whose tensors come from three kinds of file, each longer than one upload.
func writeRealData(t *testing.T) {
	const n = 1<<20 + 3
	npy := fmt.Sprintf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d,), }\n", n)
	write(t, "data/a.npy", "\x93NUMPY\x01\x00"+string(binary.LittleEndian.AppendUint16(nil, uint16(len(npy))))+npy+
		floats(t, n, func(i int) float32 { return float32(i) }))
	header := fmt.Sprintf(`{"pad":{"dtype":"U8","shape":[3],"data_offsets":[0,3]},"b":{"dtype":"F32","shape":[%d],"data_offsets":[3,%d]}}`, n, 3+4*n)
	write(t, "data/b.safetensors", string(binary.LittleEndian.AppendUint64(nil, uint64(len(header))))+header+"pad"+
		floats(t, n, func(i int) float32 { return float32(i % 7) }))
	write(t, "data/c.bin", "five!"+floats(t, n, func(i int) float32 { return float32(i + i%7) }))
	write(t, "data/cases.json", fmt.Sprintf(`{"op": "Add", "cases": [{"name": "real",
		"inputs": {
			"a": {"dtype": "float32", "shape": [%[1]d], "data": {"kind": "npy", "path": "a.npy"}},
			"b": {"dtype": "float32", "shape": [%[1]d], "data": {"kind": "safetensors", "path": "b.safetensors", "tensor": "b"}}},
		"outputs": {"c": {"dtype": "float32", "shape": [%[1]d], "data": {"kind": "raw", "path": "c.bin", "offset": 5}}}}]}`, n))
}

func TestRealData(t *testing.T) {
	inEmptyFolder(t, examples+"/add")
	writeRealData(t)
	sums := read(t, "data/c.bin")
	write(t, "spoilt.bin", sums[:len(sums)-4]+"\x00\x00\x00\x00")
	write(t, "data/spoilt.json", read(t, "data/cases.json"))
	edit(t, "data/spoilt.json", "c.bin", "../spoilt.bin")
	edit(t, "data/spoilt.json", `"real"`, `"spoilt"`)

	clitest.Contains(t, wgslbench(t, 2, "test --random 0 --kernels add data"), "outside the case file's folder", "--allow-outside")
	wgslbench(t, 1, "test --random 0 --kernels add data --variant vec4 --allow-outside --json real.json")
	f := results(t, "real.json")
	expect(t, f, "Add/real", "vec4", result.Pass)
	expect(t, f, "Add/spoilt", "vec4", result.Fail, "c[1048578]", "expected data")

	write(t, "data/c.bin", sums[:100])
	clitest.Contains(t, wgslbench(t, 2, "list --kernels add data/cases.json"), "c.bin: truncated")
}

func TestAFaultInAUsersPlainIsNotBlamedOnTheKernel(t *testing.T) {
	inEmptyFolder(t)
	write(t, "copy/manifest.json", `{"op": "Copy",
		"define": {"inputs": {"x": {}}, "outputs": {"y": {"dtype": "dtypes.x", "shape": "shapes.x"}}},
		"variants": [
			{"name": "right", "steps": [{"shader": "right.wgsl", "reads": ["x"], "writes": ["y"], "groups": [3]}]},
			{"name": "plain", "steps": [{"shader": "plain.wgsl", "reads": ["x"], "writes": ["y"], "groups": [2]}]}]}`)
	const head = "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) "
	write(t, "copy/right.wgsl", head+"{ if (id.x < y_count) { store_y(id.x, load_x(id.x)); } }")
	write(t, "copy/plain.wgsl", head+"{ store_y(id.x, load_x(id.x) + 1); }")
	write(t, "copy/cases.json", `{"op": "Copy", "cases": [
		{"name": "expected", "inputs": {"x": {"dtype": "f32", "shape": [2], "data": [1, 2]}},
			"outputs": {"y": {"dtype": "f32", "shape": [2], "data": [1, 2]}}},
		{"name": "unwritten", "inputs": {"x": {"dtype": "f32", "shape": [3]}}},
		{"name": "undecided", "inputs": {"x": {"dtype": "f32", "shape": [2]}}}]}`)
	wgslbench(t, 1, "test --random 0 --kernels copy copy --json copy.json")
	f := results(t, "copy.json")
	expect(t, f, "Copy/expected", "plain", result.Fail, "expected data")
	expect(t, f, "Copy/expected", "right", result.Error, "plain is wrong", "got 2, wanted 1")
	expect(t, f, "Copy/unwritten", "right", result.Error, "plain is wrong", "y[2]", "never written")
	expect(t, f, "Copy/undecided", "right", result.Fail, "going by plain")
}

func TestAVariantThatNeverRanIsNamed(t *testing.T) {
	inEmptyFolder(t)
	wgslbench(t, 0, "new idle --from EyeLike/plain")
	wgslbench(t, 0, "new busy --from EyeLike/wide")
	edit(t, "idle/manifest.json", `"steps"`, `"requires": "dtypes.output == 'f32'", "steps"`)
	out := wgslbench(t, 0, "test --random 0 --kernels idle --kernels busy idle")
	clitest.Contains(t, out, "warning: EyeLike/my-plain ran on no case", "requires dtypes.output == 'f32'", "1 skipped")
	if n := strings.Count(out, "warning: EyeLike"); n != 1 {
		t.Errorf("%d warnings in\n%s", n, out)
	}
}
