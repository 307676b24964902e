package recording

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/wgslbench/internal/kernel/device"
	"example.com/wgslbench/internal/program"
	"example.com/wgslbench/internal/tensor"
)

const doubler = `@group(0) @binding(0) var<storage, read_write> x: array<f32>;
@compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) { x[i] *= 2.0; }`

const index = `{"format": 1,
"buffers": [{"name": "a", "bytes": 8, "data": "data/a.bin"}, {"name": "b", "bytes": 16}],
"commands": [
  {"shader": "shaders/double_1.wgsl", "groups": [1, 1, 1], "bindings": [{"group": 0, "binding": 0, "access": "storage", "tensor": "a", "size": 8}],
   "writes": [{"binding": 0, "tensor": "a", "size": 8, "data": "data/twice.bin"}]},
  {"copy": {"from": {"tensor": "a"}, "to": {"tensor": "b", "offset": 4}, "size": 8}},
  {"clear": {"tensor": "b", "offset": 8, "size": 4}}],
"outputs": []}`

func floats(values ...float32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // it takes any slice of numbers
	return data
}

func folderWith(index string) fstest.MapFS {
	return fstest.MapFS{
		IndexFile: {Data: []byte(index)}, "shaders/double_1.wgsl": {Data: []byte(doubler)},
		"data/a.bin": {Data: floats(1, 2)}, "data/twice.bin": {Data: floats(2, 4)}, "data/short.bin": {Data: floats(1)},
	}
}

func TestDamageIsNamed(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`"format": 1`, `"format": 2`, "format 2 is unknown"},
		{`"format": 1,`, ``, `no "format"`},
		{`"outputs": []}`, ``, "damaged"},
		{`data/a.bin`, `data/short.bin`, "has 4 bytes, and not 8"},
		{`data/a.bin`, `data/none.bin`, "data/none.bin"},
		{`data/a.bin`, `../a.bin`, "../a.bin"},
		{`shaders/double_1.wgsl`, `/shaders/double_1.wgsl`, "/shaders/double_1.wgsl"},
		{`"offset": 4}`, `"offset": 12}`, "command 2: 8 bytes at 12"},
		{`"from": {"tensor": "a"}`, `"from": {"tensor": "c"}`, `no buffer "c"`},
		{`"bytes": 16`, `"bytes": 99999999999999`, "up to 16 GiB"},
		{`"writes": [{"binding": 0`, `"writes": [{"binding": 1`, "no binding 1"},
		{`"groups": [1,`, `"groups": [-1,`, "negative"},
	} {
		if _, err := Load(folderWith(strings.Replace(index, c.from, c.to, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.to, err, c.want)
		}
	}
}

func TestContentsFollowWritesCopiesAndClears(t *testing.T) {
	folder := folderWith(index)
	r, err := Load(folder)
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string, offset, n int) ([]byte, error) { return folder[name].Data[offset : offset+n], nil }
	for before, want := range [][]byte{floats(0, 0, 0, 0), floats(0, 0, 0, 0), floats(0, 2, 4, 0), floats(0, 2, 0, 0)} {
		if got, err := r.Before(before, program.Place{Tensor: "b"}, 16, read); err != nil || !slices.Equal(got, want) {
			t.Errorf("before command %d: got %v and %v, want %v", before, got, err, want)
		}
	}
}

func TestEachPartOfAReadBackHasTheTypeOfItsWriter(t *testing.T) {
	// Without its Writes, the dispatch stands for one that wrote what was there already.
	for _, key := range []string{`"writes"`, `"other"`} {
		r, err := Load(folderWith(strings.Replace(index, `"writes"`, key, 1)))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range r.Sources(program.Place{Tensor: "b"}, 16, Shaders{}) {
			got = append(got, fmt.Sprint(s.Size, " ", s.Variable.TypeAt(s.Offset)))
		}
		if want := []string{"4 uint32", "8 float32", "4 uint32"}; !slices.Equal(got, want) {
			t.Errorf("with %s: got %v, want %v", key, got, want)
		}
	}
}

func variableOf(declaration, body string) Variable {
	code := "@group(0) @binding(0) var<storage, read_write> " + declaration + ";\n@compute @workgroup_size(1) fn main() {" + body + "}"
	return Shaders{}.Variables(&program.Command{Code: code, Bindings: []program.Binding{{Access: program.ReadWrite}}})[0]
}

func TestAShaderTellsWhatItMayReadAndWrite(t *testing.T) {
	for body, want := range map[string][2]bool{
		"x[0] = 1.0;":                     {false, true},
		"x[arrayLength(&x) - 1] = 1.0;":   {false, true},
		"x[0] += 1.0;":                    {true, true},
		"let a = x[0];":                   {true, false},
		"if x[0] == 1.0 {}":               {true, false},
		"let p = &x[0]; *p = 1.0;":        {true, true},
		"for (x[0] = 1.0; x[1] < 0.0;){}": {true, true},
	} {
		if v := variableOf("x: array<f32>", body); [2]bool{v.MayRead, v.MayWrite} != want {
			t.Errorf("%s: may read %v and write %v, want %v", body, v.MayRead, v.MayWrite, want)
		}
	}
}

func TestOnlyFloatsMayDifferAndOnlyByRounding(t *testing.T) {
	nan, near := float32(math.NaN()), math.Nextafter32(1, 2)
	for _, c := range []struct {
		declaration, body string
		got, want         []byte
		different, wrong  int
	}{
		{"x: array<f32>", "x[0] = 1;", floats(near, 1e-9, nan), floats(1, 0, -nan), 2, 0},
		{"x: array<f32>", "x[0] = 1;", floats(1.001, nan, 1), floats(1, 1, nan), 3, 3},
		{"x: array<f32>", "x[0] = 1;", floats(1, 1, 1.01, -3e38), floats(1, 1, 1, -3e38), 1, 1},
		{"x: array<u32>", "x[0] = 1;", floats(near), floats(1), 1, 1},
		{"x: array<P>; struct P { at: f32, count: u32 }", "x[0].at = 1;", floats(near, near), floats(1, 1), 2, 1},
	} {
		v := variableOf(c.declaration, c.body)
		comparison := Comparison{Variable: &v, Allowed: v.Rounding()}
		comparison.Add(0, c.got, c.want)
		if comparison.Different != c.different || comparison.Wrong != c.wrong {
			t.Errorf("%s, %v: %d differ and %d are wrong, want %d and %d", c.declaration, c.got, comparison.Different, comparison.Wrong, c.different, c.wrong)
		}
	}
	if v := variableOf("x: array<u32>", "x[0] = pack2x16float(vec2(1.0));"); v.TypeAt(0) != tensor.Float16 {
		t.Errorf("packed halves are taken as %s", v.TypeAt(0))
	}
}

func TestOnlyUnusedExtensionsAreDropped(t *testing.T) {
	code, features, dropped := ForDevice("enable f16,\nsubgroups;\n// subgroupAdd\nconst a = 1.0h;", device.Info{})
	if code != "enable f16;\n\n// subgroupAdd\nconst a = 1.0h;" || !slices.Equal(features, []string{device.ShaderF16}) || !slices.Equal(dropped, []string{"subgroups"}) {
		t.Errorf("got %q, which needs %v and lost %v", code, features, dropped)
	}
}

func TestASubgroupInputNeedsTheFeatureOnlyIfItIsRead(t *testing.T) {
	for body, needed := range map[string]int{"": 0, "_ = lanes;": 1} {
		code, features, _ := ForDevice("enable subgroups;\nfn main(@builtin(subgroup_size) lanes : u32,\n) {"+body+"}", device.Info{})
		if len(features) != needed || strings.Count(code, "subgroup_size") != needed {
			t.Errorf("got %q, which needs %v", code, features)
		}
	}
}

func TestALabelCannotLeaveTheFolder(t *testing.T) {
	for label, want := range map[string]string{"../../etc/x": "shaders/etc_x_2.wgsl", "": "shaders/shader_2.wgsl", "3×3 conv": "shaders/shader_3_3_conv_2.wgsl"} {
		if got := ShaderFile(2, label); got != want {
			t.Errorf("%q: got %s, want %s", label, got, want)
		}
	}
}
