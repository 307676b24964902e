package gen

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"example.com/wgslbench/internal/tensor"
)

func TestBlocksHaveFiniteScalesAndTheSameBytesInAnyType(t *testing.T) {
	for kind, format := range blockFormats {
		s, size := Spec{Kind: kind, Seed: 7}, 500*kind.BlockBytes()
		data := s.Elements(tensor.Uint8, size, nil).Pack(tensor.Uint8, 0, size)
		if words := s.Elements(tensor.Uint32, size/4, nil).Pack(tensor.Uint32, 0, size/4); !bytes.Equal(data, words) {
			t.Errorf("%s differs between uint8 and uint32", kind)
		}
		codes, negative := map[byte]bool{}, false
		for block := range slices.Chunk(data, kind.BlockBytes()) {
			for i := range int(format.scales) {
				scale := tensor.Float16.Decode(tensor.Float16.Get(block, i))
				negative = negative || scale < 0
				if share := math.Abs(scale) / math.Ldexp(1, int(format.exponent)); !(share >= 1 && share < 4) {
					t.Fatalf("%s has the scale %v", kind, scale)
				}
			}
			for _, code := range block[2*format.scales:] {
				codes[code] = true
			}
		}
		if len(codes) != 256 || negative != format.signed {
			t.Errorf("%s has %d different bytes; negative scales: %v", kind, len(codes), negative)
		}
	}
}

func TestDistinctRepeatsNothing(t *testing.T) {
	for _, c := range []struct{ least, most, count int }{{0, 0, 1}, {0, 1, 2}, {-5, 5, 11}, {0, 999, 1000}, {3, 1 << 30, 5000}} {
		values := numbers(Spec{Kind: Distinct, Seed: 1, Min: float64(c.least), Max: float64(c.most)}, tensor.Int64, c.count)
		if c.count > 10 && slices.IsSorted(values) {
			t.Errorf("%+v is in order", c)
		}
		slices.Sort(values)
		if len(slices.Compact(values)) != c.count || values[0] < float64(c.least) || values[c.count-1] > float64(c.most) {
			t.Errorf("%+v repeats a value or leaves its range", c)
		}
	}
}

func TestWholeNumbersInFloats(t *testing.T) {
	for _, dtype := range []tensor.DType{tensor.Float16, tensor.Float32, tensor.Float64} {
		values := numbers(Spec{Kind: Whole, Min: -2, Max: 2}, dtype, 200)
		if slices.Sort(values); !slices.Equal(slices.Compact(values), []float64{-2, -1, 0, 1, 2}) {
			t.Errorf("%s: got %v", dtype, values)
		}
	}
}

func TestEdgesOftenAgreeInOneHalf(t *testing.T) {
	a, b := Spec{Kind: Edges, Seed: 1}.Elements(tensor.Int64, 500, nil), Spec{Kind: Edges, Seed: 2}.Elements(tensor.Int64, 500, nil)
	agree, ends := map[[2]bool]int{}, 0
	for i := range 500 {
		agree[[2]bool{a(i)>>32 == b(i)>>32, uint32(a(i)) == uint32(b(i))}]++
		if int64(a(i)) == math.MinInt64 || a(i) == math.MaxInt64 {
			ends++
		}
	}
	if len(agree) != 4 || ends == 0 {
		t.Errorf("the halves agree %v times, and %d values are at the type's ends", agree, ends)
	}
}

func TestCancellingAndSparseFloats(t *testing.T) {
	const large, small = 16, 0x1p-9
	sum := 0.0
	for i, v := range numbers(Spec{Kind: Cancelling, Min: small, Max: large}, tensor.Float16, 130) {
		if sum += v; math.Abs(sum) > large+1 || i == 129 && sum != 70*small {
			t.Fatalf("the first %d add up to %v", i+1, sum)
		}
	}
	kept := slices.DeleteFunc(numbers(Spec{Kind: Normal, Scale: 1, Sparsity: 100}, tensor.Float32, 10000), func(v float64) bool { return v == 0 })
	if len(kept) < 70 || len(kept) > 130 {
		t.Errorf("%d of 10,000 are not zero", len(kept))
	}
}

func TestChanges(t *testing.T) {
	values := []float64{0, 0x1p-20, -0x1p-15, 0x1p-14, 65504}
	packed := Elements(func(i int) uint64 { return tensor.Float16.Encode(values[i]) }).Pack(tensor.Float16, 0, len(values))
	for kind, want := range map[ChangeKind][]float64{
		FlushSubnormals: {0, 0, 0, 0x1p-14, 65504},
		LiftSubnormals:  {0, 0x1p-14 + 0x1p-20, -0x1.8p-14, 0x1p-14, 65504},
	} {
		if got := numbers(Spec{Kind: Values, Packed: packed, Change: Change{Kind: kind}}, tensor.Float16, len(values)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", kind, got)
		}
	}
	thousand := Spec{Kind: Uniform, Min: 1000, Max: 1000, Change: Change{Kind: Nudge, Share: 1e-3}}
	if got := numbers(thousand, tensor.Float32, 99); slices.Contains(got, 1000) || slices.Min(got) < 999 || slices.Max(got) > 1001 {
		t.Errorf("nudged: %v", got)
	}
	for _, dtype := range []tensor.DType{tensor.Uint8, tensor.Uint32} {
		s := Any(dtype)
		s.Change.Kind = FiniteBits
		halves := Spec{Kind: Values, Packed: s.Elements(dtype, 2000, nil).Pack(dtype, 0, 2000)}
		if got := numbers(halves, tensor.Float16, 1000); !(slices.Max(got) < 2 && slices.Max(got) > 1) {
			t.Errorf("%s holds halves up to %v", dtype, slices.Max(got))
		}
	}
}
