package mrotary

import (
	"example.com/wgslbench/internal/cases/random"
	"example.com/wgslbench/internal/tensor"
	"example.com/wgslbench/internal/text/formula"
)

func drawThreePositions(d *random.Drawer) {
	B, S, rows, pairs := drawAllButPositions(d)
	first := d.IntN(pairs + 1)
	second := d.IntN(pairs - first + 1)
	if d.OneIn(2) {
		first, second = pairs-pairs/3*2, pairs/3
	}

	d.Attrs["mrope_section"] = formula.Ints([]int{first, second, pairs - first - second})
	d.Attr("mrope_layout", d.IntN(2), 0)
	d.Indices("positionIds", rows, 3, B, S)
}

func drawOnePosition(d *random.Drawer) {
	B, S, rows, _ := drawAllButPositions(d)
	d.Indices("positionIds", rows, random.Pick(d, []int{B, S}, []int{B, S}, []int{1})...)
}

func drawAllButPositions(d *random.Drawer) (B, S, rows, pairs int) {
	s := d.Sizes(random.SmallElements, random.LargeElements/2, 3, 33, 520, 130)
	B, heads, S, pairs := s[0], s[1], s[2], s[3]
	if d.Common && !d.OneIn(4) { // as in real models
		pairs = tensor.CeilDiv(pairs, 4) * 4
	}
	d.SometimesEmpty(&B, &S)
	D, rotary, numHeads := 2*pairs, random.Pick(d, 0, 0, 2*pairs), 0
	if d.OneIn(3) {
		D, rotary = D+random.Pick(d, 1, 2, 4, 8, D), 2*pairs
	}
	x := []int{B, heads, S, D}
	if d.OneIn(2) {
		x = []int{B, S, heads * D}
	}
	if len(x) == 3 || rotary > 0 {
		numHeads = heads
	}
	rows, packed := max(S, 1)+random.Pick(d, 0, 1, d.TableRows(300, 4*pairs)), 0
	if d.OneIn(5) {
		rows, packed = d.Size(rows), 1
	}
	d.Attr("interleaved", d.IntN(2), 0)
	d.Attr("rotary_embedding_dim", rotary, 0)
	d.Attr("num_heads", numHeads, 0)
	d.Attr("is_packed_batching", packed, 0)
	if d.OneIn(4) {
		d.Attrs["scale"] = formula.Num(random.Pick(d, 0, 0.5, 1.25, 0.7071, -3))
	}
	dtype := d.FloatType()
	d.Activations("x", dtype, x...)
	d.Input("cos", dtype, rows, pairs)
	d.Input("sin", dtype, rows, pairs)
	return B, S, rows, pairs
}
