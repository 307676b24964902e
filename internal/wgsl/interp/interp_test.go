package interp

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/wgslbench/internal/wgsl/scalar"
)

const bufferBytes = 1 << 16

// run gives each of two bindings a buffer of zeros, runs all workgroups, and returns the second buffer.
func run(code string, d Dispatch) (*Buffer, error) {
	shader, err := Compile(Source{Code: code, Name: "k.wgsl"})
	if err != nil {
		return nil, err
	}
	for i := range 2 {
		d.Bindings = append(d.Bindings, Binding{Index: i, Buffer: &Buffer{Data: make([]byte, bufferBytes)}, Size: bufferBytes})
	}
	d.Groups = [3]int{max(d.Groups[0], 1), 1, 1}
	m, err := shader.Start(d)
	for group := 0; err == nil && group < d.Groups[0]; group++ {
		err = m.Run(group)
	}
	return d.Bindings[1].Buffer, err
}

// withAssertions makes a shader of a test file. Element n of its output counts the threads for which the assert on line n held, and 1000 + n the rest.
func withAssertions(code string) string {
	lines := strings.Split(code, "\n")
	for i := range lines {
		lines[i] = strings.ReplaceAll(lines[i], "assert(", fmt.Sprintf("tally(%d, ", i+1))
	}
	return strings.Join(lines, "\n") + `
		@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;
		fn tally(line: u32, holds: bool) { atomicAdd(&counts[select(line + 1000, line, holds)], 1); }
		@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) thread: u32) { test(thread); }`
}

func checkAssertions(t *testing.T, code string, d Dispatch) {
	d.Watch = &Watch{}
	counts, err := run(withAssertions(code), d)
	if err != nil || len(d.Watch.Hazards) > 0 {
		t.Fatal(err, d.Watch.Hazards)
	}
	for i, line := range strings.Split(code, "\n") {
		held, failed := binary.LittleEndian.Uint32(counts.Data[4*(i+1):]), binary.LittleEndian.Uint32(counts.Data[4*(i+1001):])
		if strings.Contains(line, "assert(") && (held == 0 || failed > 0) {
			t.Errorf("line %d holds for %d threads, and not for %d: %s", i+1, held, failed, line)
		}
	}
}

func TestMeaning(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.wgsl")
	for _, file := range files {
		code, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range []Dispatch{{SubgroupSize: 32}, {SubgroupSize: 64}, {SubgroupSize: 4, Order: Backwards}, {SubgroupSize: 16, Order: Forwards}} {
			t.Run(fmt.Sprint(file, "/", d.SubgroupSize), func(t *testing.T) { checkAssertions(t, string(code), d) })
		}
		if strings.HasSuffix(file, "values.wgsl") {
			t.Run("constants", func(t *testing.T) {
				checkAssertions(t, strings.ReplaceAll(string(code), " var ", " const "), Dispatch{})
			})
		}
	}
}

func TestKernelsAgreeWithScalar(t *testing.T) {
	values := []uint32{0, 1, 2, 5, 31, 32, 33, 0x3c00, 0x7c00, 0xffff, math.MaxInt32, 1 << 31, math.MaxUint32, bitsOf(0.1), bitsOf(-2.5), bitsOf(7e4), 0x7f800000}
	var a, b, c []uint32
	for i := range len(values) * len(values) * len(values) {
		a, b, c = append(a, values[i%len(values)]), append(b, values[i/len(values)%len(values)]), append(c, values[i/len(values)/len(values)])
	}
	all := []opAndKind{{scalar.Select, scalar.F32}}
	for key := range kernels {
		all = append(all, key)
	}
	for op := range signless {
		all = append(all, opAndKind{op, scalar.I32}, opAndKind{op, scalar.U32})
	}
	got := make([]uint32, len(a))
	for _, key := range all {
		o := operationOf(key.op, key.kind)
		o.all(got, a, b, c)
		for i := range got {
			want := o.one(uint64(a[i]), uint64(b[i]), uint64(c[i]))
			if uint64(got[i]) != want && !(math.IsNaN(o.result.Float(want)) && math.IsNaN(o.result.Float(uint64(got[i])))) {
				t.Fatalf("%v of %#x, %#x, %#x gives %#x, not %#x", key, a[i], b[i], c[i], got[i], want)
			}
		}
	}
}

// shaderWith has 64 threads run some statements. The line of the first is 2.
func shaderWith(statements string) string {
	return "enable subgroups; @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {\n" +
		statements + `}
		@group(0) @binding(0) var<storage> x: array<f32>;
		@group(0) @binding(1) var<storage, read_write> y: array<f32>;
		var<workgroup> tile: array<f32, 64>;
		var<workgroup> words: array<u32, 64>;
		var<workgroup> quads: array<vec4f, 64>;
		var<workgroup> wide: array<f32, 2048>;
		var<workgroup> lock: atomic<u32>;`
}

func TestHazards(t *testing.T) {
	const own, infinity = "y[group.x * 64 + i]", "let big = exp(f32(i) + 100);"
	for statements, want := range map[string]string{
		"tile[i] = 1;\n_ = tile[63 - i];":                    "race 3: thread 63 of workgroup 0 writes tile[63] at k.wgsl:2, and thread 0 of workgroup 0 reads it at k.wgsl:3, with no workgroupBarrier()",
		"_ = tile[63 - i];\ntile[i] = 1;":                    "race 3: thread 63 of workgroup 0 reads tile[0]",
		"_ = tile[0]; if (i == 0) { tile[0] = 1; }":          "race 2: thread 63 of workgroup 0 reads tile[0]",
		"tile[i] = 1; storageBarrier(); _ = tile[63 - i];":   "race 2",
		"tile[i] = 1; workgroupBarrier(); _ = tile[63 - i];": "",
		"y[i] = f32(group.x + 1);":                           "race 2: thread 0 of workgroup 0 writes y[0] at k.wgsl:2, and thread 0 of workgroup 1 writes it at k.wgsl:2; no barrier orders two workgroups",
		"_ = y[64]; storageBarrier(); " + own + " = 1;":      "race 2: thread 0 of workgroup 0 reads y[64]",
		"y[0] = 1;":                           "warning race 2",
		"tile[0] = 1; " + own + " = tile[0];": "warning race 2",
		"if (i < 2) { tile[0] = 1; } " + own + " = tile[0];":                                 "race 2",
		"tile[0] = 1; if (i == 0) { tile[0] = 2; }":                                          "race 2",
		"quads[i / 2][i % 2] = 1;":                                                           "race 2",
		"quads[i].x = 1; quads[i].y = 2;":                                                    "",
		"var a: array<f32, 4>; a[i % 5] = 1;":                                                "bounds 2: a write at index 4 of a, which has 4 elements, in thread 4 of workgroup 0",
		"let a = vec2(1.0, 2); " + own + " = a[i32(i % 2) - 1];":                             "bounds 2: a read at index -1 of",
		"tile[i] = x[16384 - i]; workgroupBarrier(); " + own + " = tile[63 - i];":            "bounds 2: a read at index 16384 of x, which has 16384 elements, in thread 0 of workgroup 0, and the value reaches the output y",
		own + " = x[i + 16380] * select(0.0, 1.0, i < 4);":                                   "warning bounds 2",
		own + " = fma(select(0.0, 1.0, i < 5), x[i + 16380], 1);":                            "bounds 2",
		own + " = tile[i + 60] * select(0.0, 1.0, i < 4);":                                   "bounds 2",
		"if (tile[i + 1] > 0) { return; }":                                                   "bounds 2",
		"_ = tile[words[i + 1]];":                                                            "warning bounds 2",
		own + " = tile[words[i + 1] % 64];":                                                  "bounds 2: a read at index 64 of words",
		own + " = tile[words[i + 1] % 64] * select(0.0, 1.0, i < 63);":                       "warning bounds 2",
		"if (i == 63) { tile[words[i + 1] % 64] = 1; }":                                      "bounds 2: a read at index 64 of words",
		own + " = select(0, tile[i + 1], i < 63);":                                           "warning bounds 2",
		"if (tile[i + 1] > 0 && i < 63) { return; }":                                         "warning bounds 2",
		own + " = f32(((words[i] >> 8) | (words[i + 1] << 24)) & 0xffffff);":                 "warning bounds 2",
		own + " = f32(((words[i] >> 8) | (words[i + 1] << 24)) & 0x1ffffff);":                "bounds 2",
		own + " = subgroupShuffleDown(x[i], 1);":                                             "subgroup 2: in subgroups of 32, subgroupShuffleDown gives thread 31 of workgroup 0 the value of lane 32",
		"if (i % 2 == 0) { " + own + " = subgroupShuffleXor(x[i], 1); }":                     "subgroup 2",
		own + " = select(0, subgroupShuffleDown(x[i], 1), i % 32 < 31);":                     "",
		own + " = f32(i32(x[i] / x[i]));":                                                    "indeterminate 2",
		own + " = select(f32(i32(x[i] / x[i])), 0, x[i] == 0);":                              "",
		own + " = pow(x[i] - 1, 2);":                                                         "indeterminate 2: WGSL leaves pow(-1, 2) open",
		infinity + own + " = 1 / (1 + big);":                                                 "warning finite-math 2: '/' works on +Inf",
		infinity + own + " = select(1 / big, 0, i < 64);":                                    "",
		"while (atomicExchange(&lock, 1) == 1) {}\natomicStore(&lock, 0);":                   "order 2: thread 1 of workgroup 0 waits for ever for lock to change",
		"var n = 0u; while (!atomicCompareExchangeWeak(&lock, n, n + 1).exchanged) { n++; }": "",
	} {
		watch := &Watch{}
		y, err := run(shaderWith(statements), Dispatch{Groups: [3]int{2}, Watch: watch})
		got := "error"
		if err == nil || errors.Is(err, ErrNeverEnds) {
			watch.Output("y", y, bufferBytes)
			got = ""
		}
		for _, h := range watch.Hazards {
			got += fmt.Sprintf("%s%s %d: %s\n", map[bool]string{true: "warning "}[h.Warning], h.Kind, h.At.Line, h.Message)
		}
		if !strings.HasPrefix(got, want) || strings.Count(got, "\n") > 1 || want == "" && got != "" {
			t.Errorf("%s\ngives %s (error %v)\nwant  %s", statements, got, err, want)
		}
	}
}

func TestCounts(t *testing.T) {
	for statement, want := range map[string]Counts{
		"_ = x[i];":           {BytesAsked: 256, BytesUsed: 256, BytesMoved: 256},
		"_ = x[i + 1];":       {BytesAsked: 256, BytesUsed: 256, BytesMoved: 320, IntegerOperations: 64},
		"_ = x[i * 8];":       {BytesAsked: 256, BytesUsed: 256, BytesMoved: 2048, IntegerOperations: 64},
		"_ = x[group.x];":     {BytesAsked: 256, BytesUsed: 8, BytesMoved: 64},
		"_ = tile[i];":        {WorkgroupAccesses: 2},
		"_ = tile[0];":        {WorkgroupAccesses: 2},
		"_ = quads[i];":       {WorkgroupAccesses: 8},
		"_ = wide[i * 32];":   {WorkgroupAccesses: 2, BankConflicts: 62, IntegerOperations: 64},
		"_ = wide[i * 2];":    {WorkgroupAccesses: 2, BankConflicts: 2, IntegerOperations: 64},
		"_ = wide[i * 31];":   {WorkgroupAccesses: 2, IntegerOperations: 64},
		"workgroupBarrier();": {Barriers: 1},
		"var v = vec2f(); if (i < 8) { v = fma(v, v, v); }": {FloatOperations: 32, IntegerOperations: 64, IdleLanes: 48},
	} {
		profile := Profile{}
		_, err := run(shaderWith(statement), Dispatch{Profile: profile})
		var got Counts
		for _, counts := range profile {
			got.Add(counts, 1)
		}
		got.Lanes = 0
		if err != nil || got != want {
			t.Errorf("%s\ngives %+v (error %v)\nwant  %+v", statement, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	doubling := "fn g0() { y[0] = 1; }"
	for i := range 40 {
		doubling += fmt.Sprintf("fn g%d() { g%d(); g%d(); }", i+1, i, i)
	}
	for code, want := range map[string]string{
		shaderWith("if (i < 3) { workgroupBarrier(); }"):                              "k.wgsl:2: only some threads",
		shaderWith("f();") + "fn f() { f(); }":                                        "f calls itself",
		shaderWith("g40();") + doubling:                                               "too large",
		shaderWith("loop {}"):                                                         errors.ErrUnsupported.Error(),
		shaderWith("_ = z[0];") + "@group(1) @binding(0) var<storage> z: array<f32>;": "nothing is bound for z",
	} {
		if testing.Short() && want == "too large" {
			continue
		}
		if _, err := run(code, Dispatch{Interrupt: afterPolls(3)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func afterPolls(n int) func() error {
	return func() error {
		n--
		if n < 0 {
			return errors.ErrUnsupported
		}
		return nil
	}
}

// Whatever the front end accepts must run without a panic.
func FuzzRun(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.wgsl")
	for _, file := range files {
		code, _ := os.ReadFile(file)
		f.Add(withAssertions(string(code)))
	}
	f.Add(shaderWith("var a = array(vec2(1, 2), vec2(3)); a[i].yx = a[0]; tile[i] = x[a[1].x]; y[i] = subgroupAdd(tile[i]);"))
	f.Fuzz(func(_ *testing.T, code string) {
		_, _ = run(code, Dispatch{Watch: &Watch{}, Profile: Profile{}, Interrupt: afterPolls(5)})
	})
}

// BenchmarkTiledProduct multiplies 64 by 64 matrices in tiles of 16 by 16, with every access watched.
func BenchmarkTiledProduct(b *testing.B) {
	const n = 64
	shader, err := Compile(Source{Code: fmt.Sprintf(`const n = %d;
		@group(0) @binding(0) var<storage> x: array<f32>;
		@group(0) @binding(1) var<storage, read_write> y: array<f32>;
		var<workgroup> left: array<array<f32, 16>, 16>;
		var<workgroup> right: array<array<f32, 16>, 16>;
		@compute @workgroup_size(16, 16)
		fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) own: vec3u) {
			var sum = 0.0;
			for (var first = 0u; first < n; first += 16) {
				left[own.y][own.x] = x[id.y * n + first + own.x];
				right[own.y][own.x] = x[(n + first + own.y) * n + id.x];
				workgroupBarrier();
				for (var k = 0u; k < 16; k++) { sum += left[own.y][k] * right[k][own.x]; }
				workgroupBarrier();
			}
			y[id.y * n + id.x] = sum;
		}`, n)})
	if err != nil {
		b.Fatal(err)
	}
	x, y := &Buffer{Data: make([]byte, 8*n*n)}, &Buffer{Data: make([]byte, 4*n*n)}
	work := int64(0)
	for b.Loop() {
		bindings := []Binding{{Buffer: x, Size: len(x.Data)}, {Index: 1, Buffer: y, Size: len(y.Data)}}
		m, err := shader.Start(Dispatch{Groups: [3]int{n / 16, n / 16, 1}, Bindings: bindings, Watch: &Watch{}})
		for group := 0; err == nil && group < n*n/256; group++ {
			err = m.Run(group)
		}
		if err != nil {
			b.Fatal(err)
		}
		work += m.Work()
	}
	b.ReportMetric(float64(b.N)*n*n*n/1e6/b.Elapsed().Seconds(), "Mmadd/s")
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(work), "ns/work")
}
