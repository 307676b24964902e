package wgsl

import "testing"

func TestWorkgroupMemory(t *testing.T) {
	const declarations = `const N = 4; alias half = f16; alias circle = array<circle, 2>;
		struct S { a: f32, b: array<vec3f, 2>, c: half, }
		var<workgroup> unused: array<f32, 100>;`
	for typ, want := range map[string]int{
		"u32": 16, "array<atomic<u32>, N * 8>": 128, "array<vec4<half>, N>": 32, "array<vec3f, N,>": 64, "array<vec2h, 1 << 4>": 64,
		"array<array<vec4<f32>, max(N, 2)>, (16 >> 1)>": 512, "array<mat2x3<f32>, 2>": 64, "array<S, N>": 256,
		"array<f32, unheard>": -1, "array<unheard, 4>": -1,
	} {
		w := Parse(declarations+"var<workgroup> v: "+typ+"; fn f() { _ = v; } @compute @workgroup_size(1) fn main() { f(); }").Workgroup("", nil)
		if w.Exact != (want > 0) || w.Exact && w.Bytes != want {
			t.Errorf("%s: got %+v, want %d", typ, w, want)
		}
	}
	if w := Parse(declarations+"var<workgroup> v: circle; @compute @workgroup_size(1) fn main() { _ = v; }").Workgroup("", nil); w.Bytes != 0 {
		t.Errorf("a type that holds itself: got %+v", w)
	}
}

func TestWorkgroupSize(t *testing.T) {
	m := Parse(`override x: u32 = 8; @id(3) override y = 1; override z = x / 2;
		@compute @workgroup_size(x, y, z) fn a() {} @compute @workgroup_size(64,) fn b() {}`)
	for want, got := range map[[3]int]Workgroup{
		{8, 1, 4}: m.Workgroup("a", nil), {4, 5, 2}: m.Workgroup("a", map[string]float64{"x": 4, "3": 5}), {64, 1, 1}: m.Workgroup("b", nil),
	} {
		if got.Size != want || !got.Exact {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}
