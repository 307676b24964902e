package trust

import (
	"os"
	"regexp"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/library"
	"example.com/wgslbench/internal/kernel/scaffold"
)

// copyOf gives the files of a copy of a built-in variant, as `new --from` writes them, and the copy's name.
func copyOf(t *testing.T, operator, variant string) (files map[string][]byte, name string) {
	files, name, err := scaffold.Variant(builtins(t), operator+"/"+variant)
	if err != nil {
		t.Fatal(err)
	}
	return files, name
}

func libraryWith(t *testing.T, files map[string][]byte) *library.Library {
	folder := fstest.MapFS{}
	for file, data := range files {
		folder[file] = &fstest.MapFile{Data: data}
	}
	lib, problems := library.Load(library.Folder{Dir: "copy", Files: folder})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return lib
}

// emulateMatrixUnits puts plain WGSL in place of the matrix units and of float16 in a copy of a
// product's matrix variant, so that all its indexing runs on an adapter that has none.
func emulateMatrixUnits(files map[string][]byte) {
	const sizes, shader, codes = "product/matrix.json", "product/matrix.wgsl", "product/linear_codes.wgsl"
	for _, edit := range []struct{ file, pattern, with string }{
		{sizes, `"features".*\n`, ""},
		{sizes, `matrix[MNK]`, "8"},
		{sizes, `subgroup(Min|Max)`, "16"},
		{shader, `(?m)^(enable|diagnostic|alias .*subgroup).*\n`, ""},
		{shader, `matrix[MNK]`, "8"},
		{shader, `, @builtin\(subgroup_id\) subgroup: u32\) \{`, ") { let subgroup = lane / 16; inSubgroup = lane % 16;"},
		{shader, `subgroupMatrixLoad<.*>\(&staged, (.*), pitch[AW]\)`, "$1"},
		{shader, `subgroupMatrixMultiplyAccumulate`, "multiplyAccumulate"},
		{shader, `subgroupMatrixStore<row_major>\(&staged, `, "storeSums("},
		{codes, `bitcast<vec2h>`, "unpack2x16float"},
		{codes, `bitcast<u32>\(vec2`, "pack2x16float(vec2"},
		{codes, `<f16,`, "<f32,"},
	} {
		files[edit.file] = regexp.MustCompile(edit.pattern).ReplaceAll(files[edit.file], []byte(edit.with))
	}
	files[shader] = append(files[shader], must(os.ReadFile("testdata/matrix_units.wgsl"))...)
}
