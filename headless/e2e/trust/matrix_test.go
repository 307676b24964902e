package trust

import (
	"fmt"
	"os"
	"regexp"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
	"example.com/wgslbench/internal/result"
)

// emulatedMatrix copies the matrix variant with plain WGSL in place of the
// matrix units, so that all its indexing runs on an adapter that has none.
func emulatedMatrix(t *testing.T) (lib *library.Library, name string) {
	files, name, err := scaffold.Variant(builtins(t), "MatMulBnb4/matrix")
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range []struct{ file, pattern, with string }{
		{"manifest.json", `"features".*\n`, ""},
		{"manifest.json", `matrix[MNK]`, "8"},
		{"manifest.json", `subgroup(Min|Max)`, "16"},
		{"matrix.wgsl", `(?m)^(enable|diagnostic|alias).*\n`, ""},
		{"matrix.wgsl", `matrix[MNK]`, "8"},
		{"matrix.wgsl", `, @builtin\(subgroup_id\) subgroup: u32\) \{`, ") { let subgroup = lane / 16; inSubgroup = lane % 16;"},
		{"matrix.wgsl", `subgroupMatrixLoad<.*>\(&staged, (.*), pitch\)`, "$1"},
		{"matrix.wgsl", `subgroupMatrixMultiplyAccumulate`, "multiplyAccumulate"},
		{"matrix.wgsl", `subgroupMatrixStore<row_major>\(&staged, `, "storeSums("},
	} {
		files[edit.file] = regexp.MustCompile(edit.pattern).ReplaceAll(files[edit.file], []byte(edit.with))
	}
	files["matrix.wgsl"] = append(files["matrix.wgsl"], must(os.ReadFile("testdata/matrix_units.wgsl"))...)
	folder := fstest.MapFS{}
	for file, data := range files {
		folder[file] = &fstest.MapFile{Data: data}
	}
	lib, problems := library.Load(library.Folder{Dir: "emulated", Files: folder})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return lib, name
}

func TestMatrixIsRightOnEmulatedUnits(t *testing.T) {
	s := open(t, result.Settings{})
	s.Library, s.Variant = emulatedMatrix(t)
	for _, c := range []struct {
		k    int
		pins string
	}{
		{256, `"words": 2, "tileK": 128, "slices": 4`},
		{203, `"words": 2, "tileK": 32, "splits": 3, "blocksN": 3, "subgroupsM": 2, "buffers": 2`},
		{70, `"tileK": 32, "blocksM": 2, "subgroupsN": 2`},
	} {
		const m, n = 19, 37
		pass(t, s, load(t, fmt.Appendf(nil, `{"op": "MatMulBnb4", "cases": [{"name": "product", "tunables": {%s},
			"attrs": {"K": %d, "N": %d, "block_size": 16, "quant_type": 1}, "inputs": {
			"aT": {"dtype": "f16", "shape": [%d, %[2]d]}, "bT": {"dtype": "uint8", "shape": [%[5]d]},
			"absmaxT": {"dtype": "f16", "shape": [%[6]d]}}}]}`, c.pins, c.k, n, m, (c.k*n+1)/2, (c.k*n+15)/16))[0])
	}
}
