package gen

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/tensor"
)

func numbers(s Spec, t tensor.DType, count int) []float64 {
	r, all := NewReader(t, count, s.Elements(t, count, nil)), make([]float64, count)
	for i := range all {
		all[i] = r.At(i)
	}
	return all
}

// Stored results name their generator's version. If this fails, raise Version.
func TestBitsOfVersion1(t *testing.T) {
	for _, c := range []struct {
		spec  Spec
		dtype tensor.DType
		want  string
	}{
		{Spec{Kind: Normal, Seed: 1, Scale: 0.2}, tensor.Float32, "c73482ea6c6a"},
		{Spec{Kind: Normal, Seed: 1, Scale: 3, Offset: 1}, tensor.Float16, "1f01af9db975"},
		{Spec{Kind: Uniform, Seed: 1 << 40, Min: -1, Max: 1}, tensor.Float32, "aa1cca3597c2"},
		{Spec{Kind: Uniform, Seed: 2, Min: 0.04, Max: 0.05}, tensor.Float16, "449183565ad0"},
		{Spec{Kind: Uniform, Seed: 3, Max: 255}, tensor.Uint8, "b42b9129c5bb"},
		{Spec{Kind: Uniform, Seed: 4, Min: -8, Max: 7}, tensor.Int4, "fdf5cf24ff63"},
		{Spec{Kind: Uniform, Seed: 5, Min: -1e12, Max: 1e12}, tensor.Int64, "52888dc41f8d"},
		{Spec{Kind: Linspace, Min: -2, Max: 3}, tensor.Float32, "dbd09f99234d"},
		{Spec{Kind: Waves, Scale: 0.5, SinStep: 0.13, CosStep: 0.07}, tensor.Float16, "549e7f184cb0"},
	} {
		sum := sha256.Sum256(c.spec.Elements(c.dtype, 4096, nil).Pack(c.dtype, 0, 4096))
		if got := fmt.Sprintf("%x", sum[:6]); got != c.want || Version != 1 {
			t.Errorf("%s %s: got %s, want %s", c.spec.Kind, c.dtype, got, c.want)
		}
	}
}

func moments(xs []float64) (mean, deviation float64) {
	var squares float64
	for _, x := range xs {
		mean, squares = mean+x/float64(len(xs)), squares+x*x/float64(len(xs))
	}
	return mean, math.Sqrt(squares - mean*mean)
}

func TestRangesAndMoments(t *testing.T) {
	const count = 100_000
	root12 := math.Sqrt(12)
	for _, dtype := range []tensor.DType{tensor.Float32, tensor.Float16, tensor.Float64} {
		for _, c := range []struct {
			spec                   Spec
			least, most, deviation float64
		}{
			{Spec{Kind: Normal, Scale: 1}, -root12, root12, 1},
			{Spec{Kind: Normal, Offset: 5, Scale: 0.5}, 5 - root12/2, 5 + root12/2, 0.5},
			{Spec{Kind: Uniform, Min: -1, Max: 1}, -1, 1, 2 / root12},
			{Spec{Kind: Uniform, Min: 0.04, Max: 0.05}, 0.04, 0.05, 0.01 / root12},
			{Spec{Kind: Uniform, Min: -3000, Max: -0.1}, -3000, -0.1, 3000 / root12},
			{Spec{Kind: Uniform, Min: -3e-5, Max: 3e-5}, -3e-5, 3e-5, 6e-5 / root12},
		} {
			xs := numbers(c.spec, dtype, count)
			mean, deviation := moments(xs)
			if slices.Min(xs) < c.least || slices.Max(xs) > c.most ||
				math.Abs(mean-(c.least+c.most)/2) > 0.02*c.deviation || math.Abs(deviation/c.deviation-1) > 0.01 {
				t.Errorf("%s %+v: from %v to %v, mean %v, deviation %v", dtype, c.spec, slices.Min(xs), slices.Max(xs), mean, deviation)
			}
		}
	}
}

func TestFloatsStayFinite(t *testing.T) {
	for _, dtype := range []tensor.DType{tensor.Float32, tensor.Float16} {
		for _, spec := range []Spec{{Kind: Normal, Scale: 1e300}, {Kind: Uniform, Min: -1e300, Max: 1e300}, {Kind: Normal}, {Kind: Uniform, Min: 1e300, Max: 1e301}} {
			if slices.ContainsFunc(numbers(spec, dtype, 1000), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
				t.Errorf("%s %+v is not finite", dtype, spec)
			}
		}
	}
}

func TestIntegersIncludeBothEndsAndKeepToTheirType(t *testing.T) {
	for _, dtype := range slices.DeleteFunc(tensor.DTypes(), tensor.DType.IsFloat) {
		lo, hi := dtype.Range()
		lo, hi = max(lo, -20), min(hi, 20)
		counts := map[float64]int{}
		for _, x := range numbers(Spec{Kind: Uniform, Min: -20, Max: 20}, dtype, 41_000) {
			counts[x]++
		}
		for x := lo; x <= hi; x++ {
			if share := float64(counts[x]) * (hi - lo + 1) / 41_000; math.Abs(share-1) > 0.15 || len(counts) != int(hi-lo+1) {
				t.Fatalf("%s has the counts %v", dtype, counts)
			}
		}
	}
	narrow := Spec{Kind: Uniform, Seed: 9, Max: 50_000}
	if !slices.Equal(numbers(narrow, tensor.Int64, 500), numbers(narrow, tensor.Uint32, 500)) {
		t.Error("indices change with their type")
	}
}

func TestSeedsAndNeighboursAreUnrelated(t *testing.T) {
	const count = 50_000
	a, b := numbers(Spec{Kind: Normal, Scale: 1, Seed: 410}, tensor.Float32, 2*count), numbers(Spec{Kind: Normal, Scale: 1, Seed: 411}, tensor.Float32, 2*count)
	for name, other := range map[string][]float64{"the next seed": b, "its next element": b[1:], "the next element": a[1:], "the next row": a[4096:]} {
		correlation := 0.0
		for i := range count {
			correlation += a[i] * other[i] / count
		}
		if math.Abs(correlation) > 0.02 {
			t.Errorf("the correlation with %s is %v", name, correlation)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		spec  Spec
		dtype tensor.DType
		want  []float64
	}{
		{Spec{Kind: LinearMod, Step: 7, Mod: 10}, tensor.Uint8, []float64{0, 7, 4, 1}},
		{Spec{Kind: LinearMod, Step: 7, Mod: 10}, tensor.Float16, []float64{0, 7, 4, 1}},
		{Spec{Kind: Cycle, Packed: []byte{1, 0xff, 3}, Period: 3}, tensor.Int8, []float64{1, -1, 3, 1}},
		{Spec{Kind: Cycle, Packed: []byte{0, 0xc0}, Period: 1}, tensor.Float16, []float64{-2, -2}},
		{Spec{Kind: Values, Packed: []byte{0xf8, 0x07}}, tensor.Int4, []float64{-8, -1, 7}},
		{Spec{Kind: Linspace, Min: 1, Max: -1}, tensor.Float32, []float64{1, 0.5, 0, -0.5, -1}},
		{Spec{Kind: Linspace, Min: 3, Max: 9}, tensor.Float32, []float64{3}},
		{Spec{Kind: Waves, Offset: 1, Scale: 2, SinStep: math.Pi / 2}, tensor.Float32, []float64{3, 5, 3, 1}},
	} {
		if got := numbers(c.spec, c.dtype, len(c.want)); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.spec, got, c.want)
		}
	}
}

func TestLinearModDoesNotOverflow(t *testing.T) {
	const i = 2_000_000_011
	for _, mod := range []uint64{65521, 151_936} { // below and above what the shader can do
		got := Spec{Kind: LinearMod, Step: 65_519, Mod: mod}.Elements(tensor.Uint32, i+1, nil)(i)
		if want := i * 65_519 % mod; got != want {
			t.Errorf("mod %d: got %d, want %d", mod, got, want)
		}
	}
}

func TestSeededIsNeverAllZeros(t *testing.T) {
	for seed := range uint64(100) {
		if numbers(Any(tensor.Bool).Seeded(seed, tensor.Bool, 1), tensor.Bool, 1)[0] == 0 {
			t.Fatalf("seed %d gives only zeros", seed)
		}
	}
}

func TestReadersAndFilesLargerThanTheirCaches(t *testing.T) {
	const count, header = 40 << 20, 7
	at := func(offset int) byte { return byte(offset % 251) }
	read := func(_ string, offset, n int) []byte {
		data := make([]byte, n)
		for i := range data {
			data[i] = at(offset + i)
		}
		return data
	}
	r := NewReader(tensor.Uint8, count, Spec{Kind: File, At: header}.Elements(tensor.Uint8, count, read))
	for i := count - 1; i >= 0; i -= 1 << 16 {
		if got := r.At(i); got != float64(at(header+i)) {
			t.Fatalf("element %d is %v", i, got)
		}
	}
}
